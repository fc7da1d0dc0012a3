/* Starts the command of --run, and holds it back until the recording is ready. No shell reads the words, and
 * the command is never signalled: if ncprof ends first, it runs on. */
#ifndef NCPROF_TUI_CLI_LAUNCH_H
#define NCPROF_TUI_CLI_LAUNCH_H

#include <sys/types.h>

#include "core/base/buffer.h"
#include "core/base/error.h"

struct launch {
    const char *name;
    pid_t pid; /* 0 once its status has been collected */
    int status;
    int gate; /* a socket: a byte lets the command go, and the cause of a failure comes back */
};

/* Call it before any thread is started. With `spares_output`, what the command prints goes to standard error.
 */
bool launch_prepare(struct launch *launch, char *const *words, bool spares_output, struct error *error);

/* One of these must follow. */
bool launch_release(struct launch *launch, struct error *error);
void launch_abandon(struct launch *launch);

bool launch_has_ended(struct launch *launch);

/* Adds a sentence, unless the command has ended well. */
void launch_describe(struct launch *launch, struct buffer *to);

#endif
