/* A cluster's listed forms are those that searches find and guards check. A small cluster lists all. A large
 * one lists a form only if it states something that no listed one does, so that joining a cluster of 100,000
 * spellings costs no more than joining one of a hundred, and the guards still see every part. */
#ifndef CANOND_LISTING_H
#define CANOND_LISTING_H

#include "index/state/model.h"

#define LISTED_FREELY 12
#define LISTED_BY_WEIGHT 24 /* up to here, a form is also listed once it repeats */
#define LISTED_MOST 512     /* from here, the cluster takes only forms that need no listing */

bool listing_wanted(const canond_dictionary *d, uint32_t cluster, const struct phrase *phrase);
/* After listed forms have left: lists others in their place. */
void listing_mend(canond_dictionary *d, uint32_t cluster);

#endif
