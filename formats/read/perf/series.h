/* What one of perf's events, or anything like one, has counted towards each of the builder's samples, and
 * when. It waits here, since a recording names its events only at its end. */
#ifndef NCPROF_FORMATS_READ_PERF_SERIES_H
#define NCPROF_FORMATS_READ_PERF_SERIES_H

#include "core/model/builder.h"

struct perf_tally {
    double weight, samples;
};

/* A zeroed one is empty. */
struct series {
    ARRAY(struct perf_tally) tallies;
    struct perf_tally sum;
    struct track track;
    bool lacks_times;      /* for some of its samples, and so it keeps none */
    bool is_in_builder;    /* the track has gone there, */
    uint32_t track_number; /* under this number */
};

/* `time` may be UNKNOWN. */
void series_add(struct series *series, uint32_t sample, double weight, double time);
void series_free(struct series *series);

/* It gives a metric `scale` times each weight, and `each` for each sample. */
struct term {
    struct series *series;
    double scale, each;
};

/* Adds a metric that is the sum of the terms. It has times if they all have. */
uint32_t series_add_metric(struct builder *builder, struct metric_spec spec, const struct term *terms,
                           uint32_t count);

#endif
