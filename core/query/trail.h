/* A walk from function to heaviest caller or callee. Taking each function's own heaviest neighbour
 * would invent paths, so where there are stacks each step looks only at those that hold the whole trail. */
#ifndef NCPROF_CORE_QUERY_TRAIL_H
#define NCPROF_CORE_QUERY_TRAIL_H

#include "core/query/view.h"

/* A zeroed trail is empty. */
struct trail {
    id_list functions; /* outermost caller first */
    uint32_t at;       /* where the walk stands */
    uint32_t beyond[DIRECTIONS];
    bool knows_beyond[DIRECTIONS];
};

/* Starts anew from one function, or from none with NO_ID. */
void trail_start(struct trail *trail, uint32_t function);

/* Where a step would lead: back along the trail, or to a function that is not on it. NO_ID if nowhere. */
uint32_t trail_next(struct trail *trail, const struct view *view, enum direction way);

/* Takes that step, and returns the same. */
uint32_t trail_step(struct trail *trail, const struct view *view, enum direction way);

void trail_free(struct trail *trail);

#endif
