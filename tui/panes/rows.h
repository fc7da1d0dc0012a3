/* The pieces that panes draw their rows from. */
#ifndef NCPROF_TUI_PANES_ROWS_H
#define NCPROF_TUI_PANES_ROWS_H

#include "core/present/captions.h"
#include "tui/panes/pane.h"

/* What it takes to draw one row. */
struct row_pen {
    const struct pane *pane;
    const struct pane_context *context;
    struct pen pen;
    unsigned style; /* flags only */
    bool is_at_cursor;
    const struct caption *caption; /* in a pane that lists functions */
};

/* Has each row in view drawn, and shows the cursor. */
void draw_rows(const struct pane *pane, const struct pane_context *context,
               void (*draw_row)(struct row_pen *out, uint32_t row));

/* Draws the titles of the table's columns on the header's last row. */
void draw_table_titles(const struct pane *pane);

/* A row starts with a gutter of one column, in which the pane may put a mark, and then any figures. What is
 * drawn after either of these scrolls sideways. The bar has the colour of that function, which may be NO_ID.
 */
void draw_gutter(struct row_pen *out);
void draw_cells(struct row_pen *out, const struct row *row, uint32_t function, const char *mark);

void draw_caption(struct row_pen *out, unsigned added_style);

/* Draws escaped text with what the search matches standing out. Returns whether anything did. */
bool draw_searched(struct row_pen *out, struct text text, unsigned added_style);

/* A `draw` for a pane that is just its table. */
void draw_table(const struct pane *pane, const struct pane_context *context);

/* A `describe` for a pane that shows the tree. */
void describe_tree(const struct pane *pane, const struct pane_context *context, struct buffer *title);

/* The colour of a function's bar or box, where its samples are in that category. */
unsigned function_colour(const struct view *view, uint32_t function, enum category category);

#endif
