/* Draws the browser. Every paint draws everything, and curses sends only what changed. */
#ifndef NCPROF_TUI_SCREEN_SCREEN_H
#define NCPROF_TUI_SCREEN_SCREEN_H

#include "tui/browser/browser.h"

/* The browser must have been updated since it last changed. Returns the column of the prompt's cursor, or -1
 * if no prompt is open. */
int screen_draw(const struct browser *browser);

/* The rows around the panes, from bars.c. */
void draw_heading(const struct browser *browser, struct pen *pen);
void draw_verdict(const struct browser *browser, struct pen *pen);
void draw_status(const struct browser *browser, struct pen *pen);
int draw_last_row(const struct browser *browser, struct pen *pen);

#endif
