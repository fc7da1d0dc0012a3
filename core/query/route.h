/* The way that most of a function's own cost comes to it, and where that goes next. With stacks it is one
 * that really occurred. Without, each step is to the heaviest caller. */
#ifndef NCPROF_CORE_QUERY_ROUTE_H
#define NCPROF_CORE_QUERY_ROUTE_H

#include "core/query/owners.h"

enum { MOST_STOPS = 5 };

struct stop {
    uint32_t function;
    bool follows_gap; /* functions were left out before it */
};

struct route {
    /* The function comes last. If it may own, the stops are those that may, and libraries are left out. */
    struct stop stops[MOST_STOPS];
    int count;
    double share;    /* of the cost that takes just this way; UNKNOWN without stacks */
    uint32_t sample; /* one that does, or NO_ID */

    uint32_t callee; /* the library function that it spends most in, or NO_ID */
    struct cost callee_cost;
    uint32_t entrance; /* likewise, by which it comes into the category: see core/query/entrances.h */
};

/* Takes only the cost in that category, or all for CATEGORY_COUNT. If the task is cancelled, the route means
 * nothing. */
struct route route_find(const struct view *view, const struct owners *owners, uint32_t function,
                        enum category category, struct task *task);

#endif
