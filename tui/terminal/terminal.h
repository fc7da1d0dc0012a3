/* Takes over the terminal, and gives it back as it was. */
#ifndef NCPROF_TERMINAL_H
#define NCPROF_TERMINAL_H

#include <stdio.h>

#include "core/util/error.h"
#include "core/util/text.h"

struct terminal {
    FILE *keys; /* standard input, unless that is the profile */
    struct screen *curses;
    bool ascii, has_colour, has_mouse;
};

/* Whether there is a terminal to draw on and read keys from. */
bool terminal_is_present(void);

/* Whether its type is one that can be drawn on. If not, the error says what to do. */
bool terminal_is_capable(struct error *error);

bool terminal_open(struct terminal *terminal, struct error *error);
void terminal_close(struct terminal *terminal);

/* Gives the terminal back, if it is taken, when the program must end at once. */
void terminal_abandon(void);

void terminal_use_mouse(struct terminal *terminal, bool wanted);
void terminal_suspend(void);

/* Puts the text on the clipboard of the machine that the user sits at. */
void terminal_copy(struct text text);

/* Runs $VISUAL or $EDITOR. `path` is absolute, so that it cannot pass for an option. */
bool terminal_edit(const struct terminal *terminal, const char *path, uint32_t line, struct error *error);

#endif
