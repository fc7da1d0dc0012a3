/* An Esc that may yet turn out to be the start of another key. It is acted on at once, so that it feels
 * prompt, and what it changed is kept, so that it can be taken back. */
#ifndef NCPROF_TUI_BROWSER_TRIAL_H
#define NCPROF_TUI_BROWSER_TRIAL_H

#include "tui/browser/prompt.h"

struct trial {
    bool is_open;

    /* As they were before it. */
    struct typist typist;
    const struct question *question;
    struct place place;
    struct list flat_list;
    struct buffer narrowing;
    bool shows_matches, has_failed;
    uint32_t completions;
};

/* Presses Esc, unless it is bound to something that cannot be taken back. */
void trial_start(struct browser *browser);

/* Each ends the trial, if one is open, and returns whether one was. */
bool trial_keep(struct browser *browser);
bool trial_take_back(struct browser *browser);

#endif
