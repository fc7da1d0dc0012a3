/* Scrolls a pane's names or text sideways, while its figures stay. Names are shortened only while it has not
 * scrolled, so the first step shows them whole from their start, and the next ones move them. */
#ifndef NCPROF_TUI_PANES_SIDEWAYS_H
#define NCPROF_TUI_PANES_SIDEWAYS_H

#include "tui/panes/pane.h"

/* Returns false if the request is no such move. */
bool sideways_move(struct pane *pane, const struct pane_context *context, struct request request);

/* Scrolls back as far as it takes for the longest row in view to reach the edge. */
void sideways_settle(struct pane *pane, const struct pane_context *context);

/* The columns that are out of view. */
size_t sideways_skip(const struct pane *pane);

#endif
