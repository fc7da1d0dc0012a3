/* A profile that is still being recorded comes in editions. The roster gives a function the same id and index
 * in them all, so that whatever the user has done with it still holds in the next. */
#ifndef NCPROF_CORE_MODEL_ROSTER_H
#define NCPROF_CORE_MODEL_ROSTER_H

#include "core/model/profile.h"

/* A zeroed one is empty. */
struct roster {
    struct dictionary functions; /* numbered as their ids; the values are their indexes */
};

/* Renumbers the functions of a body of stacks that has just left its builder. One that it lacks is added,
 * with no frame. */
void roster_apply(struct roster *roster, struct profile *profile);

/* Keeps the indexes that the new functions have been given since. */
void roster_learn(struct roster *roster, const struct profile *profile);

void roster_free(struct roster *roster);

#endif
