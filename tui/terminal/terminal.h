/* Takes over the terminal, and gives it back as it was. */
#ifndef NCPROF_TUI_TERMINAL_TERMINAL_H
#define NCPROF_TUI_TERMINAL_TERMINAL_H

#include <stdio.h>
#include <termios.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "tui/widgets/palette.h"

struct terminal {
    struct termios modes;
    FILE *keys; /* standard input, unless that is the profile */
    struct screen *curses;
    enum colours colours;
    bool ascii, has_mouse;
};

/* Whether there is a terminal to draw on and read keys from. */
bool terminal_is_present(void);

/* Whether its type is one that can be drawn on. If not, the error says what to do. */
bool terminal_is_capable(struct error *error);

bool terminal_open(struct terminal *terminal, struct error *error);
void terminal_close(struct terminal *terminal);

/* Gives the terminal back for a while, and takes it again. */
void terminal_lend(void);
void terminal_reclaim(const struct terminal *terminal);

/* Gives the terminal back, if it is open, when the program must end at once. It never waits for long, and a
 * signal handler may call it. */
void terminal_abandon(void);

void terminal_use_mouse(struct terminal *terminal, bool wanted);

/* Stops until the shell says to go on. The terminal's own C-z would stop the whole pipeline. */
void terminal_suspend(const struct terminal *terminal, bool with_pipeline);

/* Sets its modes again. A program earlier in the pipeline, such as gdb, may have put back those that it
 * found. */
void terminal_insist(const struct terminal *terminal);

#endif
