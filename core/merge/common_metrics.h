/* Chooses the metrics of a merge or a comparison: those in which every part measures the same thing. */
#ifndef NCPROF_CORE_MERGE_COMMON_METRICS_H
#define NCPROF_CORE_MERGE_COMMON_METRICS_H

#include "core/merge/combination.h"

/* Gives them to the builder, and fills in each part's `metrics`. It is an error if `wanted` is not among them
 * or, where that is NULL, if some part's default metric is not. */
bool choose_common_metrics(struct combination *all, const char *wanted, struct error *error);

#endif
