/* The metrics and units that several formats share. */
#ifndef NCPROF_FORMATS_READ_COMMON_METRICS_H
#define NCPROF_FORMATS_READ_COMMON_METRICS_H

#include "core/model/builder.h"

/* A metric with its kind and explanation filled in, if its name is a well-known one. */
struct metric_spec metric_named(struct text name, enum unit unit);

/* inuse_space, for a profiler that follows the heap and gives it at its largest. */
struct metric_spec metric_at_peak(void);

/* Nanoseconds for any unit of time and bytes for any of size, with what to multiply values by. Their names
 * match in any case. */
enum unit unit_standardise(struct text unit, double *scale);

#endif
