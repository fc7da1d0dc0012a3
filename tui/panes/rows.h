/* The pieces that panes draw their rows from. */
#ifndef NCPROF_TUI_PANES_ROWS_H
#define NCPROF_TUI_PANES_ROWS_H

#include "tui/panes/pane.h"

/* What it takes to draw one row. */
struct row_pen {
    const struct pane *pane;
    const struct pane_context *context;
    struct pen pen;
    unsigned style;
};

/* Has each row in view drawn, and shows the cursor. */
void draw_rows(const struct pane *pane, const struct pane_context *context,
               void (*draw_row)(struct row_pen *out, uint32_t row));

/* Draws the titles of the table's columns on the header's last row. */
void draw_table_titles(const struct pane *pane);

/* Each draws a part of a table's row. `gutter` is one column wide. */
void draw_cells(struct row_pen *out, const struct row *row, const char *gutter);
void draw_label(struct row_pen *out, const struct row *row, unsigned added_style);

/* Draws escaped text with what the search matches standing out. Returns whether anything did. */
bool draw_searched(struct row_pen *out, struct text text, unsigned added_style);

/* A `draw` for a pane that is just its table. */
void draw_table(const struct pane *pane, const struct pane_context *context);

/* A `describe` for a pane that shows the tree. */
void describe_tree(const struct pane *pane, const struct pane_context *context, struct buffer *title);

#endif
