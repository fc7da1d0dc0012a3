/* The browser's panes. To add one, give it an id here, and its rows in the tables of pane_list.c. */
#ifndef NCPROF_TUI_BROWSER_PANE_LIST_H
#define NCPROF_TUI_BROWSER_PANE_LIST_H

#include "tui/panes/pane.h"

enum pane_id {
    PANE_FLAT,
    PANE_CALLS,
    PANE_STACKS,
    PANE_FLAME,
    PANE_SOURCE,
    PANE_ASSEMBLY,
    PANE_TIMELINE,
    PANE_SUMMARY,
    PANE_LABELS,
    PANE_ABOUT,
    PANE_HELP,
    PANES
};

extern const struct pane_ops *const pane_kinds[PANES];

/* The panes that share the screen, in the order that Tab goes through them. */
enum { TABS = 7 };
extern const enum pane_id pane_tabs[TABS];

/* TABS if it has none. */
unsigned pane_tab(enum pane_id pane);

/* Whether Tab and the titles lead to it. If not, its own key tells what the profile lacks. */
bool pane_is_offered(enum pane_id pane, const struct view *view);

/* PANES if the action shows none. */
enum pane_id pane_shown_by(enum action action);

#endif
