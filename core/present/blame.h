/* Who is behind each category's cost. */
#ifndef NCPROF_CORE_PRESENT_BLAME_H
#define NCPROF_CORE_PRESENT_BLAME_H

#include "core/query/view.h"
#include "core/runtimes/knowledge.h"

enum { MOST_BLAMED = 3 };

struct culprit {
    uint32_t function; /* NO_ID past the last */
    struct cost cost;
    bool is_estimate;
};

struct category_blame {
    struct culprit entries[MOST_BLAMED]; /* the calls by which stacks come into the category */
    struct culprit owners[MOST_BLAMED];  /* the user's own functions nearest to the cost */
    enum runtime runtime;                /* whose work most of it is */
};

struct blame {
    struct category_blame categories[CATEGORY_COUNT];
    struct cost in_kernel; /* whatever category it is in */
};

/* If cancelled, it returns false and blames nobody. */
bool blame_find(struct blame *blame, const struct view *view);

#endif
