/* A sample's owner is the innermost function on its stack that is the user's and has a name. So a function's
 * own cost is its self, and that of the libraries that it calls. Where a stack has none of the user's, the
 * owner is the outermost function of a dependency, or else the leaf. */
#ifndef NCPROF_CORE_QUERY_OWNERS_H
#define NCPROF_CORE_QUERY_OWNERS_H

#include "core/query/view.h"

struct owners {
    struct cost *costs;   /* each function's own */
    bool *guessed;        /* for each, whether that is an estimate; NULL with stacks */
    uint32_t *of_samples; /* NO_ID for one that is dropped, or has no frame in view; NULL without stacks */
    bool *may_own;        /* for each function: it is in view, the user's, and has a name */
    bool any_may_own;
    bool libraries_cost; /* some self is a library's, so that own costs are more than selves */
};

/* If the task is cancelled, the result is good only for owners_free. */
struct owners *owners_find(const struct view *view, struct task *task);
void owners_free(struct owners *owners);

/* The view's selection, with all hidden that may not own. The caller frees `hidden`. */
struct selection owners_selection(const struct view *view, const struct owners *owners);

#endif
