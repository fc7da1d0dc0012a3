/* What the browser asks of particular panes, beyond their operations. */
#ifndef NCPROF_TUI_PANES_PANES_H
#define NCPROF_TUI_PANES_PANES_H

#include "core/base/scan.h"
#include "tui/panes/pane.h"

typedef ARRAY(const char *) name_list;

/* Takes ACTION_SORT or ACTION_REVERSE, and goes to the first row. */
void flat_sort(struct pane *pane, struct request request);
void flat_list_orders(struct pane *pane, name_list *names);

/* Puts the cursor on the function's own row. */
void calls_go_home(struct pane *pane);

/* The file and line under the cursor. Returns false if there is none to open, with a message, or if the user
 * must agree first, with that question. */
bool source_position(struct pane *pane, const char **path, uint32_t *line);

/* Whether its rows hold the text of a file that others may not read. */
bool source_is_private(const struct pane *pane);

#endif
