/* The pieces that panes draw their rows from. */
#ifndef NCPROF_TUI_PANES_ROWS_H
#define NCPROF_TUI_PANES_ROWS_H

#include "tui/panes/pane.h"

/* Sizes the table's columns for the rows in view, and draws their titles on the rectangle's last row. */
void draw_table_titles(struct pane *pane, struct rect rect);

/* Each draws a part of a table's row. `gutter` is one column wide. */
void draw_cells(const struct pane *pane, struct pen *pen, const struct row *row, const char *gutter,
                unsigned style);
void draw_label(const struct pane *pane, struct pen *pen, const struct row *row, unsigned style);

/* Draws escaped text with what the search matches standing out. Returns whether anything did. */
bool draw_searched(const struct pane *pane, struct pen *pen, struct text text, unsigned style);

/* A `draw_row` for a pane whose rows are just its table's. */
void draw_table_row(struct pane *pane, struct pen *pen, uint32_t row, unsigned style);

#endif
