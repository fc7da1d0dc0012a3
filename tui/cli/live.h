/* A profile whose samples may still be coming: from a process, a command, or a pipe. It keeps the browser up
 * to date, and stops the recording when the user asks. */
#ifndef NCPROF_TUI_CLI_LIVE_H
#define NCPROF_TUI_CLI_LIVE_H

#include "tui/cli/opening.h"
#include "tui/terminal/loop.h"

struct live;

bool live_is_wanted(const struct options *options);

/* The options and the config must outlast it. Returns NULL on error. */
struct live *live_start(const struct options *options, const struct config *config, struct error *error);

/* Waits for the first profile to show, which for a report is the last. Returns NULL on error. */
struct profile *live_await(struct live *live, struct progress_line *line, struct error *error);

/* NULL if that was the last. */
struct feed *live_feed(struct live *live);

/* Stops and frees it, unless it is NULL. Fails if the recording could not all be saved. */
bool live_end(struct live *live, struct error *error);

#endif
