/* A walk from function to heaviest caller or callee. Taking each function's own heaviest neighbour
 * would invent paths, so where there are stacks each step looks only at those that hold the whole trail.
 * Recursion is passed over, so a walk ends at a root, or at a function with cost of its own. A query that is
 * cancelled gives NO_ID, and leaves the trail as it was. */
#ifndef NCPROF_CORE_QUERY_TRAIL_H
#define NCPROF_CORE_QUERY_TRAIL_H

#include "core/query/view.h"

/* A zeroed trail is empty. */
struct trail {
    id_list functions;           /* outermost caller first */
    id_list taken;               /* the same as they were added, less any that closes an end */
    bool is_closed[DIRECTIONS];  /* the stacks end in a recursion there, so the last function is a repeat */
    uint32_t at;                 /* where the walk stands */
    uint32_t beyond[DIRECTIONS]; /* where a step past that end leads, once that is known */
    bool knows_beyond[DIRECTIONS];
};

/* Starts anew from one function, or from none with NO_ID. */
void trail_start(struct trail *trail, uint32_t function);

/* Keeps the walk for the view of a later edition, if that lists all of it, and returns whether it does. */
bool trail_carry_over(struct trail *trail, const struct view *view);

/* Where a step would lead: back along the trail, or past its end. NO_ID if nowhere. */
uint32_t trail_next(struct trail *trail, const struct view *view, enum direction way);

/* The same without a query, and so NO_ID at an end until trail_next has been asked. */
uint32_t trail_known_next(const struct trail *trail, enum direction way);

/* Takes up to `count` steps, which together read the stacks about once. Returns where they end, or NO_ID if
 * there was none to take. */
uint32_t trail_walk(struct trail *trail, const struct view *view, enum direction way, uint32_t count);

static inline uint32_t trail_step(struct trail *trail, const struct view *view, enum direction way)
{
    return trail_walk(trail, view, way, 1);
}

/* Whether recursion was passed over just before the nth function, so that the one before does not call it. */
bool trail_has_gap(const struct trail *trail, const struct view *view, uint32_t nth);

struct trail trail_copy(const struct trail *trail);
void trail_free(struct trail *trail);

#endif
