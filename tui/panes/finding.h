/* Moves a pane's cursor to what a search matches. */
#ifndef NCPROF_TUI_PANES_FINDING_H
#define NCPROF_TUI_PANES_FINDING_H

#include "tui/panes/pane.h"

/* Returns whether any row matches. */
bool pane_find(struct pane *pane, const struct view *view, const struct search *search,
               struct seeking seeking);

/* In a pane of text, what no function's name holds may still be there as it stands. `found` may be NULL. */
bool find_in_text(const struct search *search, struct text text, struct text *found);

#endif
