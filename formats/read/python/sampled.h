/* The pstats file of Python's sampling profiler. An entry is a line of a function, with the samples that end
 * there and those that pass through it. A caller's count is how often that line stood above this one on a
 * stack, which a recursion repeats. */
#ifndef NCPROF_FORMATS_READ_PYTHON_SAMPLED_H
#define NCPROF_FORMATS_READ_PYTHON_SAMPLED_H

#include "formats/read/python/stats.h"

bool stats_are_sampled(const struct stats *stats);

/* Adds the functions, lines and arcs, and their metric, which it returns. */
uint32_t sampled_build(const struct stats *stats, struct builder *builder);

#endif
