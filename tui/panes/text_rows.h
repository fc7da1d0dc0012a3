/* Rows that are only text, for the help and the like. One that does not start with a blank is a heading. */
#ifndef NCPROF_TUI_PANES_TEXT_ROWS_H
#define NCPROF_TUI_PANES_TEXT_ROWS_H

#include "tui/panes/pane.h"

typedef ARRAY(struct buffer) text_rows;

/* What goes into it must be escaped. The pointer holds until the next is added. */
struct buffer *text_rows_add(text_rows *rows);

/* Takes over the rows. */
void pane_set_text_rows(struct pane *pane, text_rows rows);

/* Operations for such a pane. */
struct text text_rows_at(const struct pane *pane, uint32_t row);
bool text_rows_is_heading(const struct pane *pane, uint32_t row);
void text_rows_draw(const struct pane *pane, const struct pane_context *context);

#endif
