/* The metrics and units that several formats share. */
#ifndef NCPROF_METRICS_H
#define NCPROF_METRICS_H

#include "core/model/builder.h"

/* A metric with its kind and explanation filled in, if its name is a well-known one. */
struct metric_spec metric_named(struct text name, struct text unit);

/* "nanoseconds" for any unit of time and "bytes" for any of size, with what to multiply values by.
 * Their names match in any case. Any other unit stays as it is. */
struct text unit_standardise(struct text unit, double *scale);

#endif
