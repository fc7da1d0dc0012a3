/* Runs the built program, and other commands, through the shell. In a command, `ncprof` is the program under
 * test, $EXAMPLES and $DATA are the folders of profiles, and the current folder is the test's scratch one. */
#ifndef NCPROF_TESTS_SUPPORT_PROCESS_H
#define NCPROF_TESTS_SUPPORT_PROCESS_H

#include "tests/support/support.h"

struct outcome {
    int status; /* as a shell gives it */
    const char *out, *err;
};

/* Gives the test the environment above, and none of the user's own settings. Calls after the first do
 * nothing. */
void prepare_environment(void);

struct outcome run_shell(const char *format, ...) PRINTF_LIKE(1, 2);

void sleep_briefly(void);

/* How many brief sleeps to wait for something that must happen, even on a busy machine. */
enum { PATIENCE = 3000 };

#endif
