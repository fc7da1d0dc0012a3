/* Keeps the totals that a profiler gave within the run, where clocks or recursion took them past it. */
#ifndef NCPROF_CORE_MODEL_BOUND_H
#define NCPROF_CORE_MODEL_BOUND_H

#include "core/model/builder.h"
#include "core/model/components.h"

/* Sets the metric's total to `run`, or to the sum of the selves if that is more. Then no function or arc
 * costs more than that, and no line more than its function. A function that did is marked as estimated. */
void bound_totals(struct builder *builder, uint32_t metric, double run);

/* For a profiler that adds up every level of a recursion: flags each function that is in one. */
void flag_recursions(struct builder *builder, const struct components *components);

#endif
