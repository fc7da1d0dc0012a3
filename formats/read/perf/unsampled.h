/* A thread gives its first sample only after a whole period, so one that ends sooner gives none. ncprof's
 * recorder also reads the kernel's own count, which shows how much is missing. */
#ifndef NCPROF_FORMATS_READ_PERF_UNSAMPLED_H
#define NCPROF_FORMATS_READ_PERF_UNSAMPLED_H

#include "formats/read/common/series.h"

struct sampling_gap {
    double time, size;
};

/* A zeroed one has had no reading. Its owner frees the items. */
struct unsampled {
    ARRAY(struct sampling_gap) gaps; /* rising: what a later sample has made up for is taken off */
    double counted;
};

/* Both figures are of the run so far. */
void unsampled_read(struct unsampled *unsampled, double time, double counted, double sampled);

/* Of all that was counted; or 0 if that is too little to matter. */
double unsampled_share(const struct unsampled *unsampled);

/* Fills an empty series with what is missing, under a frame that stands for it. */
void unsampled_fill(const struct unsampled *unsampled, struct builder *builder, struct series *series);

#endif
