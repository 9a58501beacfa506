#include "daemon/explain/drawing.h"

#include <inttypes.h>
#include <stdlib.h>

#include "connectors/buffer.h"
#include "connectors/error.h"
#include "daemon/client/json.h"
#include "daemon/service/terminal.h"

#define MOST_VALUES 100000
#define TICK_EVERY 16
#define MARGIN "         " /* as wide as a row's label and the axis */

struct graph {
    int64_t sizes[CANOND_GRAPH_LEVELS + 1];
    int border;
};

static void print_quoted(FILE *stream, canond_bytes text)
{
    (void)fputc('"', stream);
    terminal_print(stream, text);
    (void)fputc('"', stream);
}

static void draw_answer(FILE *stream, const struct json *explanation)
{
    const struct json *answer = json_member(explanation, "answer");
    (void)fputs("String     ", stream);
    print_quoted(stream, json_string(explanation, "input"));
    if (json_string(explanation, "scope").size) {
        (void)fputs(" in scope ", stream);
        print_quoted(stream, json_string(explanation, "scope"));
    }
    (void)fputs(json_flag(explanation, "known") ? " (in the dictionary)\n" : " (never seen)\n", stream);

    (void)fputs("Words     ", stream);
    for (const struct json *word = json_first(json_member(explanation, "words")); word;
         word = json_next(word)) {
        (void)fputc(' ', stream);
        terminal_print(stream, json_string(word, "text"));
        (void)fputs(" [", stream);
        terminal_print(stream, json_string(word, "role"));
        (void)fputc(']', stream);
    }

    (void)fputs("\nCanonical  ", stream);
    if (json_string(answer, "cluster").size) {
        print_quoted(stream, json_string(answer, "canonical"));
        (void)fputs(" (cluster ", stream);
        terminal_print(stream, json_string(answer, "cluster"));
        (void)fputs(", match ", stream);
        terminal_print(stream, json_string(answer, "match"));
        (void)fprintf(stream, ", confidence %.2f)", json_real(answer, "confidence"));
    } else {
        (void)fputs("none", stream);
    }
    const char *lead = "\nDiffers in ";
    for (const struct json *part = json_first(json_member(answer, "differs")); part; part = json_next(part)) {
        (void)fputs(lead, stream);
        terminal_print(stream, part->text);
        lead = ", ";
    }
    (void)fputs("\nWhy        ", stream);
    terminal_print(stream, json_string(explanation, "summary"));
    (void)fputc('\n', stream);
}

static void draw_row(FILE *stream, const struct graph *graph, int64_t size)
{
    (void)fprintf(stream, "%7" PRId64 " |", size);
    for (int overlap = 0; overlap <= CANOND_GRAPH_LEVELS; overlap++) {
        if (graph->sizes[overlap] >= size)
            (void)fputc(overlap < graph->border ? '.' : '#', stream);
        else if (overlap <= graph->border)
            (void)fputc(overlap == graph->border ? '|' : ' ', stream);
    }
    (void)fputc('\n', stream);
}

/* One row for each size that the graph takes. */
static void draw_graph(FILE *stream, const struct graph *graph)
{
    (void)fputs("\nProximity graph: the string itself, plus the clusters with this overlap or more\n",
                stream);
    for (int overlap = 0; overlap <= CANOND_GRAPH_LEVELS; overlap++)
        if (overlap == 0 || graph->sizes[overlap] != graph->sizes[overlap - 1])
            draw_row(stream, graph, graph->sizes[overlap]);

    (void)fputs("        +", stream);
    for (int overlap = 0; overlap <= CANOND_GRAPH_LEVELS; overlap++)
        (void)fputc(overlap == graph->border ? '^' : '-', stream);
    (void)fputs("\noverlap  ", stream);
    for (int overlap = 0; overlap < CANOND_GRAPH_LEVELS; overlap += TICK_EVERY)
        (void)fprintf(stream, "%-*d", TICK_EVERY, overlap);
    (void)fprintf(stream, "%d\n" MARGIN "^ border at %d: # is inside, . is outside\n", CANOND_GRAPH_LEVELS,
                  graph->border);
}

static void draw_neighbour(FILE *stream, const struct json *neighbour)
{
    static const char indent[] = "\n                  ";
    canond_bytes verdict = json_string(neighbour, "verdict");
    (void)fprintf(stream, "%7" PRId64 "  ", json_integer(neighbour, "overlap"));
    terminal_print(stream, verdict);
    (void)fputs(bytes_are(verdict, "chosen") ? "   " : "  ", stream);
    print_quoted(stream, json_string(neighbour, "canonical"));
    (void)fputs(" (cluster ", stream);
    terminal_print(stream, json_string(neighbour, "cluster"));
    (void)fputc(')', stream);
    if (!bytes_equal(json_string(neighbour, "nearest"), json_string(neighbour, "canonical"))) {
        (void)fprintf(stream, "%snearest spelling ", indent);
        print_quoted(stream, json_string(neighbour, "nearest"));
    }
    if (json_string(neighbour, "reason").size) {
        (void)fputs(indent, stream);
        terminal_print(stream, json_string(neighbour, "reason"));
    }
    (void)fputc('\n', stream);
}

static void draw_neighbours(FILE *stream, const struct json *neighbours)
{
    (void)fputs(json_first(neighbours) ? "\nNearest clusters, with their overlap\n"
                                       : "\nNo cluster is near.\n",
                stream);
    for (const struct json *neighbour = json_first(neighbours); neighbour; neighbour = json_next(neighbour))
        draw_neighbour(stream, neighbour);
}

static bool read_graph(const struct json *object, struct graph *graph)
{
    const struct json *size = json_first(json_member(object, "sizes"));
    for (int overlap = 0; overlap <= CANOND_GRAPH_LEVELS; overlap++, size = json_next(size)) {
        if (!size || size->type != JSON_NUMBER)
            return false;
        graph->sizes[overlap] = strtoll(size->text.data, NULL, 10);
    }
    graph->border = (int)json_integer(object, "border");
    return true;
}

bool explanation_draw(FILE *stream, canond_bytes json, canond_error *error)
{
    struct json_document document;
    if (!json_parse(json, MOST_VALUES, &document, error))
        return false;
    struct graph graph;
    bool drawable = read_graph(json_member(document.root, "graph"), &graph);
    if (drawable) {
        draw_answer(stream, document.root);
        draw_graph(stream, &graph);
        draw_neighbours(stream, json_member(document.root, "neighbours"));
    }
    json_free(&document);
    return drawable || error_set(error, "the explanation has no proximity graph");
}
