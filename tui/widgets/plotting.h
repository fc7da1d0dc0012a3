/* Draws a row of a chart. */
#ifndef NCPROF_TUI_WIDGETS_PLOTTING_H
#define NCPROF_TUI_WIDGETS_PLOTTING_H

#include "core/present/strokes.h"
#include "tui/widgets/pen.h"

struct plotting {
    struct axis axis;
    int thickness;      /* of a column, on the screen */
    struct span picked; /* it has the cursor's ground */
    struct span bright; /* what is neither in this nor selected is dim */
};

#define NO_TIME ((struct span){0, 0})

void draw_plot_row(struct pen *pen, const struct plot *plot, int row, const struct plotting *how);

static inline bool spans_meet(struct span a, struct span b)
{
    return a.begin < b.end && b.begin < a.end;
}

#endif
