/* Works out totals as gprof does, for a profile that has only selves and counts of calls. Each cycle is
 * joined into one node. Then, callees first, a node's total is its self plus the arcs that leave it, and
 * an arc takes the share of its callee's node that its calls are of all those from outside that node. */
#ifndef NCPROF_CORE_MODEL_PROPAGATE_H
#define NCPROF_CORE_MODEL_PROPAGATE_H

#include "core/model/builder.h"

/* From FUNCTION_SELF and the arcs' calls, sets FUNCTION_TOTAL, ARC_TOTAL and ARC_SELF in every metric, on
 * the AFTER side, and adds the cycles. Arcs within a cycle, or from a function to itself, get no cost.
 * Callees that have several callers get FUNCTION_SHARED_OUT. The functions' own calls are left as they are.
 * It sets `totals_from_calls`, which says that several such profiles are merged by adding selves and calls
 * and propagating again. */
void propagate_totals(struct builder *builder);

#endif
