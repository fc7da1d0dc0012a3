/* The event loop. */
#ifndef NCPROF_TUI_TERMINAL_LOOP_H
#define NCPROF_TUI_TERMINAL_LOOP_H

#include "tui/browser/browser.h"

/* Browses the view, which it takes over, until the user quits, the terminal hangs up or a signal comes. */
bool browse(struct view *view, const struct settings *settings, struct error *error);

#endif
