/* What each category cost in each column of time, for the whole run and for some lanes. */
#ifndef NCPROF_CORE_QUERY_CHART_H
#define NCPROF_CORE_QUERY_CHART_H

#include "core/model/category.h"
#include "core/query/axis.h"
#include "core/query/lanes.h"

/* What a chart needs to know of a sample is one byte: its category, and these. */
enum { SAMPLE_CATEGORY = 0x0f, SAMPLE_IS_SELECTED = 0x10, SAMPLE_IS_LEFT_OUT = 0x20 };

/* Those bytes, with nothing selected, for the caller to free. If the task is cancelled, they mean nothing. */
uint8_t *chart_sort_samples(const struct profile *profile, uint32_t metric, struct task *task);

enum chart_part { SELECTED_PART, OTHER_PART, CHART_PARTS };

struct chart_cell {
    double of[CHART_PARTS][CATEGORY_COUNT];
};

struct chart {
    struct axis axis;
    struct range lanes;  /* that it has, beside the whole run and */
    uint32_t other_lane; /* this one, which may be NO_ID */
    struct chart_cell *cells;
};

struct charting {
    const struct profile *profile;
    uint32_t metric;
    const uint8_t *samples;
    const struct lanes *lanes; /* NULL for only the whole run */
};

/* Gives it its cells, which the caller frees. */
void chart_fill(struct chart *chart, const struct charting *from, struct task *task);

/* The cells of a lane that it has. */
const struct chart_cell *chart_row(const struct chart *chart, uint32_t lane);

double chart_part_total(const struct chart_cell *cell, enum chart_part part);

static inline double chart_cell_total(const struct chart_cell *cell)
{
    return chart_part_total(cell, SELECTED_PART) + chart_part_total(cell, OTHER_PART);
}

#endif
