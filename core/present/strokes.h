/* Turns the cells of a chart into characters. */
#ifndef NCPROF_CORE_PRESENT_STROKES_H
#define NCPROF_CORE_PRESENT_STROKES_H

#include "core/base/buffer.h"
#include "core/query/chart.h"

/* A row of cells, drawn so many rows high. */
struct plot {
    const struct chart_cell *cells;
    bool waiting_is_flat; /* it has no height, where the metric counts it beside the work */
    bool shows_only_selected;
    double scale; /* the weight that fills it */
    int rows;
    bool ascii;
};

struct stroke {
    const char *glyph;
    enum category category; /* that most of it stands for */
    bool is_selected;       /* most of it is */
};

/* One row high, and scaled to the highest of its cells. */
struct plot plot_of(const struct profile *profile, uint32_t metric, const struct chart *chart, uint32_t lane,
                    bool ascii);

/* Rows count from the bottom, which is where the selected part lies. */
struct stroke plot_stroke(const struct plot *plot, uint32_t column, int row);

/* Adds what a weight in a column of that step comes to: "0.9 cores", "6.5 threads", or else the amount. */
void add_activity(struct buffer *to, const struct profile *profile, uint32_t id, double weight, double step);

#endif
