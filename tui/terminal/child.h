/* Runs another program and waits for it. No shell reads the words. Only one runs at a time. */
#ifndef NCPROF_TUI_TERMINAL_CHILD_H
#define NCPROF_TUI_TERMINAL_CHILD_H

#include "core/base/error.h"

/* A zeroed one has no words. It owns copies of them, and then a NULL that it does not count. */
typedef ARRAY(char *) command_words;

void command_add(command_words *command, const char *word);
void command_free(command_words *command);

/* Each returns whether it ended with status 0, and otherwise says what happened. `input` is its standard
 * input. The first lets it use the terminal for as long as it likes. The second drops what it prints, and
 * allows it only a moment. */
bool child_run(const command_words *command, int input, struct error *error);
bool child_run_briefly(const command_words *command, int input, struct error *error);

/* Asks it to end, if one is running, when the program must end at once. A signal handler may call it. */
void child_abandon(void);

#endif
