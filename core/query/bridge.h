/* Hides functions in a body of arcs. A hidden callee that leads to nothing in view is simply added to its
 * caller. But libraries call back:
 *
 *     report ─ 60 ─┐                        report: self + 15,  ─ 45 ─┐
 *                  ├─ (sort) ─ 60 ─ compare                           ├─ compare
 *     index ── 20 ─┘   self 20              index:  self + 5,   ─ 15 ─┘
 *
 * Arcs cannot say on whose behalf `sort` called `compare`. So its own cost and its arcs are shared out among
 * its callers, in proportion to what they spent in it, and what comes of that is marked as a guess. */
#ifndef NCPROF_CORE_QUERY_BRIDGE_H
#define NCPROF_CORE_QUERY_BRIDGE_H

#include "core/query/tally.h"

enum bridged { ONLY_SELVES, SELVES_AND_ARCS };

/* `totals` has every function's own figures, and the arcs between those in view if it is to get arcs. This
 * adds the rest. */
void bridge_hidden(struct totals *totals, const struct profile *profile, const struct selection *selection,
                   enum bridged wanted, struct task *task);

#endif
