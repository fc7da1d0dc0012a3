/* Finds the figures that rest on sharing a callee's cost among its callers by their counts of calls, which
 * takes every call to cost the same. A cycle counts as one function.
 *
 *     main ─┬─ cheap ─┬─ work
 *           └─ dear ──┘
 *
 * How much of `work` belongs to `cheap` and to `dear` is a guess, and so are their totals and all four arcs.
 * The total of `main` is exact, since it gets all of `work` whatever the guess. In general, a total is exact
 * if every way to each shared callee below it leads through it, that is, if it dominates them. A callee that
 * costs nothing does not count.
 *
 * Only functions with FUNCTION_SHARED_OUT count as shared. One that is in no cycle and also has
 * FUNCTION_TOTAL_ESTIMATED has callees that the file leaves out, and any of those may be shared. */
#ifndef NCPROF_CORE_QUERY_SHARING_H
#define NCPROF_CORE_QUERY_SHARING_H

#include "core/query/tally.h"

/* Each holds the SIDE_BIT of the sides on which it is so. */
struct sharing {
    uint8_t shared; /* it has a cost, and several callers to share that */
    uint8_t total;  /* its total rests on such shares */
    uint8_t self;   /* so does its self, which has taken on the cost of hidden callees */
};

/* One for each function, for the caller to free; or NULL if the profile shares nothing out, or the task
 * is cancelled. */
struct sharing *sharing_find(const struct profile *profile, const struct selection *selection,
                             struct task *task);

#endif
