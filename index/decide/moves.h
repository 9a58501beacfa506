/* The ways in which clusters change, each with its events and with the promises about ids:
 * the older id survives a merge; in a split the id stays with its founder; and a retired id, which leads to
 * wherever its founder is, revives when that founder leaves to stand alone. */
#ifndef CANOND_MOVES_H
#define CANOND_MOVES_H

#include "index/decide/arrivals.h"

/* Each adds an unknown string, whose arrival has been read, and returns its spelling. `id` 0 is a new one. */
uint32_t string_open(canond_dictionary *d, struct arrival *arrival, uint32_t count, canond_id id,
                     uint8_t margin);
uint32_t string_join(canond_dictionary *d, struct arrival *arrival, uint32_t count, uint32_t cluster,
                     uint8_t margin);
uint32_t string_join_form(canond_dictionary *d, struct arrival *arrival, uint32_t count, uint32_t form);
/* No rule may name it. */
void string_erase(canond_dictionary *d, uint32_t spelling);
/* Erases the workspace's `doomed` spellings, in an order that every replica agrees on. */
void strings_erase_doomed(canond_dictionary *d);

/* Returns the survivor. The side that loses its canonical form is marked with `margin`. */
uint32_t clusters_merge(canond_dictionary *d, uint32_t cluster, uint32_t other, uint8_t margin);
/* Parts the workspace's `leaving` spellings, which are some but not all of one cluster, from the rest. */
void cluster_split(canond_dictionary *d);
/* These two take the form of `spelling` out of a cluster that has other forms. */
void form_split_off(canond_dictionary *d, uint32_t spelling, uint8_t margin);
void form_move(canond_dictionary *d, uint32_t spelling, uint32_t cluster, uint8_t margin);

void form_set_margin(canond_dictionary *d, uint32_t form, uint8_t margin);

#endif
