/* What the two halves of the timeline pane share: timeline.c moves in it, and timeline_drawing.c draws it. */
#ifndef NCPROF_TUI_PANES_TIMELINE_H
#define NCPROF_TUI_PANES_TIMELINE_H

#include "core/query/timeline.h"
#include "tui/panes/pane.h"

/* Under the tall chart: the selection's own row, the axis, and the stack at the cursor. */
enum { ROWS_UNDER_CHART = 3 };

/* Its places are times, which outlast any zoom, width or filter. */
struct timeline_pane {
    struct pane pane;
    double cursor, left;
    int zoom; /* each level halves the step */
    bool has_mark, is_dragging;
    struct span anchor, marked;
};

/* Each part is made anew only when what it comes from changes. */
struct timeline_rows {
    struct counted *timeline;
    uint32_t selected;
    struct counted *samples; /* from timeline_select */
    struct counted *chart;

    int label_columns;
    int thickness; /* of a column, on the screen */
    struct timeline_spot spot;
    id_list hottest;
    uint32_t subject; /* of that stack, among the view's functions; or NO_ID */
};

/* The timeline of a metric without times has only these, all zero. */
static inline const struct timeline_rows *timeline_rows(const struct pane *pane)
{
    return pane_rows(pane);
}

static inline const struct timeline *timeline_of(const struct pane *pane)
{
    return counted_thing(timeline_rows(pane)->timeline);
}

static inline const struct chart *timeline_chart(const struct pane *pane)
{
    return counted_thing(timeline_rows(pane)->chart);
}

void timeline_draw(const struct pane *pane, const struct pane_context *context);
void timeline_write(const struct pane *pane, struct buffer *to);

#endif
