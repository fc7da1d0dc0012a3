/* What the trail's files share. Private to the trail. */
#ifndef NCPROF_CORE_QUERY_TRAIL_COURSE_H
#define NCPROF_CORE_QUERY_TRAIL_COURSE_H

#include "core/query/view.h"

enum { OFF_TRAIL = 0 };

/* A trail as it was made, step by step, and the way that it is now being walked. */
struct course {
    const struct view *view;
    enum direction way;
    uint32_t last; /* the function at that end */
    uint32_t length;
    uint32_t *ranks;       /* of each function: counted from 1 as they came onto the trail, or OFF_TRAIL */
    enum direction *sides; /* for each rank after the first, the end that it was added to */
};

/* The best so far of the functions that a step might lead to. */
struct choice {
    uint32_t function; /* NO_ID until there is one */
    struct cost cost, calls;
};

/* Some cost beats an unknown one, which beats none. Then the larger wins, then more calls, then the index. */
void choice_consider(struct choice *best, const struct view *view, struct choice rival);

/* Each gives the step past the end of the course, or NO_ID. It is to a function on the course only if the
 * walk has to end there. */
uint32_t step_by_arcs(const struct course *course, struct task *task);

/* It starts zeroed, and serves one step after another while the course grows by each. */
struct stack_walk {
    ARRAY(struct turn_off) turn_offs; /* those of one sample are next to each other */
    uint32_t *candidate_of;           /* for each function; NULL until the stacks are read */
};

uint32_t step_by_stacks(struct stack_walk *walk, const struct course *course, struct task *task);
void stack_walk_free(struct stack_walk *walk);

#endif
