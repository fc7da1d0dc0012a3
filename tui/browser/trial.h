/* An Esc that may yet turn out to be the start of another key. It is acted on at once, so that it feels
 * prompt, and a snapshot is kept, so that it can be taken back. */
#ifndef NCPROF_TUI_BROWSER_TRIAL_H
#define NCPROF_TUI_BROWSER_TRIAL_H

#include "tui/browser/prompt.h"

/* All as it was before the Esc. */
struct trial {
    struct counted *scene; /* NULL unless one is open */
    struct prompt prompt;
    struct key_parser parser;
};

/* Presses Esc, unless it is bound to something that cannot be taken back. */
void trial_start(struct browser *browser);

/* Each ends the trial, if one is open, and returns whether one was. */
bool trial_keep(struct browser *browser);
bool trial_take_back(struct browser *browser);

#endif
