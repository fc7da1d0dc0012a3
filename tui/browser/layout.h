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

/* The panes that take turns in this one's place: `first` and those after it, up to the source pane. */
enum pane_id layout_first_tab(const struct browser *browser, enum pane_id pane);

/* Moves the focus and the cursor to a point of the screen. Returns false if no row is there. */
bool layout_point(struct browser *browser, int x, int y, bool moves_cursor);

#endif
