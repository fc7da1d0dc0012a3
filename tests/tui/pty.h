/* Runs a shell command on a bare pseudo-terminal, to see its bytes and the terminal's modes. */
#ifndef NCPROF_TESTS_TUI_PTY_H
#define NCPROF_TESTS_TUI_PTY_H

#include <termios.h>

#include "tests/support/process.h"

#define CALC "ncprof \"$EXAMPLES/calc.gprof.txt\""
#define LEAVES_SCREEN "\x1b[?1049l"
#define PASTE_ON "\x1b[?2004h"
#define PASTE_OFF "\x1b[?2004l"

struct pty {
    int master;
    pid_t child;
    struct termios modes; /* before it ran */
    struct buffer seen;
};

struct pty *pty_start(const char *command);
void pty_resize(const struct pty *pty, unsigned width, unsigned height);
void pty_send(const struct pty *pty, const char *keys);

/* Takes what comes within a brief wait, and returns how much that was. */
size_t pty_listen(struct pty *pty, int milliseconds);

/* Waits for the text, and forgets all up to its end. */
void pty_await(struct pty *pty, const char *text);

/* Waits for the command to end, and returns its status as a shell gives it. */
int pty_finish(struct pty *pty);

void expect_modes_as_before(const struct pty *pty);

#endif
