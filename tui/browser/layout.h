/* Shares the screen out among the panes. */
#ifndef NCPROF_TUI_BROWSER_LAYOUT_H
#define NCPROF_TUI_BROWSER_LAYOUT_H

#include "tui/browser/browser.h"

/* The rows around the panes; -1 for one that there is no room for. */
struct chrome {
    int heading, verdict, status, prompt;
};

struct chrome layout_chrome(const struct browser *browser);

/* Gives each pane its rectangle. Call after the size, the focus or the view changes. */
void layout_panes(struct browser *browser);
void layout_resize(struct browser *browser, int width, int height);

/* Those of `pane_tabs` that take turns in this pane's place; none if it has the place to itself. */
struct range layout_tabs(const struct browser *browser, enum pane_id pane);

/* PANES if none is there. */
enum pane_id layout_pane_at(const struct browser *browser, int x, int y);

#endif
