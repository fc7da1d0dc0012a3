/* From the command line's files to the first view, with progress on the terminal. */
#ifndef NCPROF_TUI_CLI_OPENING_H
#define NCPROF_TUI_CLI_OPENING_H

#include "tui/cli/config.h"
#include "tui/cli/options.h"
#include "tui/terminal/meter.h"

/* Progress as one line on standard error. The terminal stays in its usual mode meanwhile, so C-c and C-z
 * reach the whole pipeline, and ssh at its other end can still ask for a password. */
struct progress_line {
    struct progress progress;
    struct meter meter;
    const char *subject;
    bool is_wanted, is_showing;
};

/* It must not move afterwards. */
void progress_line_start(struct progress_line *line);
void progress_line_clear(struct progress_line *line);

/* Loads, merges and compares. Returns NULL on error. */
struct profile *open_profile(const struct options *options, struct progress_line *line, struct error *error);

/* The last of those steps. It takes over `after`, which may be NULL, as may the store. */
struct profile *compare_with_bases(struct profile *after, const struct options *options,
                                   struct binary_store *binaries, struct progress_line *line,
                                   struct error *error);

/* Overrules what was taken for the user's code, by --mine or else by the config file. That is for all of a
 * user's projects, so it counts only where it matches something. */
bool choose_mine(struct profile *profile, const struct options *options, const struct config *config,
                 const struct progress *progress, struct error *error);

/* Returns NULL on error. */
struct view *open_view(const struct profile *profile, const struct options *options,
                       const struct progress *progress, struct error *error);

#endif
