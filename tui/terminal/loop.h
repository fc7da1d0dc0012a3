/* The event loop: wait, act, update, draw. Acting and updating may be slow, so they show their progress
 * and can be cancelled. */
#ifndef NCPROF_TUI_TERMINAL_LOOP_H
#define NCPROF_TUI_TERMINAL_LOOP_H

#include "tui/browser/browser.h"
#include "tui/terminal/keyboard.h"

/* What brings the editions of a profile that goes on. Either of its causes may be left out. */
struct feed {
    int descriptor;  /* or NO_DESCRIPTOR */
    double deadline; /* by seconds_now, or INFINITY */
    /* Called when there are bytes, when the time has come, and after the user has acted. It may change both
     * for the next wait. */
    void (*wake)(struct feed *feed, struct browser *browser, enum wake cause);
};

/* Browses the view, which it takes over, until the user quits, the terminal hangs up or a signal comes.
 * `feed` may be NULL. */
bool browse(struct view *view, const struct settings *settings, struct feed *feed, struct error *error);

#endif
