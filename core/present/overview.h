/* The small chart of the whole run. It follows no filter, so it is made once for a metric. */
#ifndef NCPROF_CORE_PRESENT_OVERVIEW_H
#define NCPROF_CORE_PRESENT_OVERVIEW_H

#include "core/query/chart.h"

enum { OVERVIEW_COLUMNS = 24 };

struct overview {
    uint32_t metric;
    uint8_t *samples; /* from chart_sort_samples, which the timeline needs too */
    struct chart chart;
};

/* The metric must have times. If the task is cancelled, the result means nothing. */
struct overview *overview_new(const struct profile *profile, uint32_t metric, struct task *task);
void overview_free(struct overview *overview);

#endif
