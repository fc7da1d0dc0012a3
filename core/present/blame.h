/* Who is behind each category's cost. */
#ifndef NCPROF_CORE_PRESENT_BLAME_H
#define NCPROF_CORE_PRESENT_BLAME_H

#include "core/query/owners.h"

enum { MOST_BLAMED = 3 };

struct culprit {       /* NOLINT(clang-analyzer-optin.performance.Padding): there are only a few dozen */
    uint32_t function; /* NO_ID past the last */
    struct cost cost;
    bool is_estimate;
};

struct category_blame {
    struct culprit entries[MOST_BLAMED]; /* the calls by which stacks come into the category */
    struct culprit owners[MOST_BLAMED];  /* the user's own functions nearest to the cost */
};

/* The owners for CATEGORY_PROGRAM are different: they are the libraries' functions that own what no code of
 * the user's leads to, less what a runtime does in the background. */
struct blame {
    struct category_blame categories[CATEGORY_COUNT];
    struct cost in_kernel; /* whatever category it is in */
};

/* If the task is cancelled, it blames nobody. */
void blame_find(struct blame *blame, const struct view *view, const struct owners *owners, struct task *task);

/* Puts the rival in its place among the best so far, if it has one. A change that is noise has none. */
void culprits_consider(struct culprit *best, int count, struct culprit rival, const struct view *view);
void culprits_clear(struct culprit *best, int count);

#endif
