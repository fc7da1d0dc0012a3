/* How many cores a run kept busy. */
#ifndef NCPROF_CORE_QUERY_CORES_H
#define NCPROF_CORE_QUERY_CORES_H

#include "core/base/buffer.h"
#include "core/model/profile.h"

struct cores {
    double count; /* or UNKNOWN */
    bool is_estimate;
};

struct cores cores_of(const struct profile *profile);

/* Adds "0.7 cores". */
void cores_describe(struct buffer *to, struct cores cores);

#endif
