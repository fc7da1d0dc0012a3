/* Adds up one metric of a profile. */
#ifndef NCPROF_CORE_QUERY_TALLY_H
#define NCPROF_CORE_QUERY_TALLY_H

#include "core/model/totals.h"

/* What to add up. Without stacks, all that a hidden function calls must be hidden too. */
struct selection {
    uint32_t metric;
    bool *dropped; /* for each sample; NULL drops none */
    bool *hidden;  /* for each function; NULL hides none */
};

static inline bool selection_hides(const struct selection *selection, uint32_t function)
{
    return selection->hidden && selection->hidden[function];
}

/* Returns NULL if the task is cancelled. The caller frees the totals. */
struct totals *totals_new(const struct profile *profile, const struct selection *selection,
                          struct task *task);

#endif
