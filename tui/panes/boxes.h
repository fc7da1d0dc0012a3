/* Draws the flame graph's boxes. */
#ifndef NCPROF_TUI_PANES_BOXES_H
#define NCPROF_TUI_PANES_BOXES_H

#include "core/query/flame.h"
#include "tui/panes/pane.h"

/* `clues` are those of the view's functions. */
void draw_boxes(const struct pane *pane, const struct pane_context *context, const flame *boxes,
                const uint8_t *clues);

#endif
