/* A cluster's listed forms are those that searches find and guards check. A small cluster lists all. A large
 * one lists a form only if it states something that no listed one does, so that joining a cluster of 100,000
 * spellings costs no more than joining one of a hundred, and the guards still see every part. */
#ifndef CANOND_LISTING_H
#define CANOND_LISTING_H

#include "index/state/model.h"

#define LISTED_FREELY 12
#define LISTED_BY_WEIGHT 24 /* up to here, a form is also listed once it repeats */
#define LISTED_AFTER_MERGES 48
#define LISTED_MOST 192 /* from here, the cluster takes only forms that need no listing */

bool listing_wanted(const canond_dictionary *d, uint32_t cluster, const struct phrase *phrase);
/* After listed forms have left: lists others in their place. */
void listing_mend(canond_dictionary *d, uint32_t cluster);
/* Whether a listed form of the cluster states what this form does. */
bool listing_covers(const canond_dictionary *d, uint32_t cluster, uint32_t form);
/* After listed forms have arrived: unlists the lightest of those that are not needed. */
void listing_trim(canond_dictionary *d, uint32_t cluster);

#endif
