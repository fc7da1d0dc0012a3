/* What one kind of event has counted towards each of the builder's samples, and when. It waits here, since
 * which metrics a recording has is known only at its end. */
#ifndef NCPROF_FORMATS_READ_COMMON_SERIES_H
#define NCPROF_FORMATS_READ_COMMON_SERIES_H

#include "core/model/builder.h"

struct series_tally {
    double weight, samples;
};

/* For each sample and stretch of time, one event that has the weight of all, and one that has their number.
 */
struct thinned {
    struct track weights, counts;
    double step; /* 0 if nothing has been thinned */
};

/* A zeroed one is empty. */
struct series {
    ARRAY(struct series_tally) tallies;
    struct series_tally sum;
    struct track track;
    struct thinned thinned; /* the events that no longer are in the track */
    bool lacks_times;       /* for some of its samples, and so it keeps none */
    bool is_in_builder;     /* its tracks have gone there, */
    uint32_t first_track;   /* from this number on */
};

/* `time` may be UNKNOWN. */
void series_add(struct series *series, uint32_t sample, double weight, double time);
/* Joins the older half of the events if there are more than `most`, and so keeps their number in bounds. No
 * sample's total changes. */
void series_thin(struct series *series, uint32_t most);

struct series series_copy(const struct series *series);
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
