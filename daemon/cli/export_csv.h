/* The rows of an export as CSV. Users' text is guarded against spreadsheets, and reading takes the guard off.
 */
#ifndef CANOND_CLI_EXPORT_CSV_H
#define CANOND_CLI_EXPORT_CSV_H

#include "connectors/files/table.h"
#include "daemon/client/item.h"

void export_csv_append_header(struct buffer *out);
void export_csv_append(struct buffer *out, const struct item *item);

/* Whether a line of the text is the header, even as a spreadsheet saves it again. */
bool export_csv_has_header(canond_bytes text);
/* Makes the export's columns the layout's extras. */
void export_csv_layout(struct table_layout *layout);
/* `cells` are one row's extras, from which the item borrows its text. */
bool export_csv_read(const canond_bytes *cells, struct item *item, canond_error *error);

#endif
