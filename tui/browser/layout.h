/* Shares the screen out among the panes. There are up to four places, and panes that share one take turns in
 * it:
 *
 *     list  │
 *     ──────┤ side
 *     calls │
 *     ──────┴─────
 *     bottom
 */
#ifndef NCPROF_TUI_BROWSER_LAYOUT_H
#define NCPROF_TUI_BROWSER_LAYOUT_H

#include "tui/browser/browser.h"

/* The rows around the panes; -1 for one that there is no room for. */
struct chrome {
    int heading, verdict, status, prompt;
};

struct chrome layout_chrome(const struct browser *browser);

/* Gives each pane its rectangle. Call after the size, the focus, the arrangement or the view changes. */
void layout_panes(struct browser *browser);
void layout_resize(struct browser *browser, int width, int height);

/* Where the pane is, or would be if it were shown. */
enum place layout_place(const struct browser *browser, enum pane_id pane);

/* The pane whose turn it is there, or PANES. The place may be closed. */
enum pane_id layout_pane_in(const struct browser *browser, enum place place);

/* PANES if none is there. */
enum pane_id layout_pane_at(const struct browser *browser, int x, int y);

#endif
