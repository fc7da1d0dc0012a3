/* Loads from a pipe on a thread of its own, and hands over editions of the profile while the pipe is open. An
 * edition is made only when the last has been taken, so a view that stands still costs nothing. */
#ifndef NCPROF_TUI_CLI_LOADER_H
#define NCPROF_TUI_CLI_LOADER_H

#include "formats/load/load.h"

struct loader_source {
    const char *path; /* or NULL, and then: */
    int descriptor;
    const char *title;
    double first_edition; /* in seconds from the start; INFINITY for none at all */
};

struct loader_state {
    const char *doing; /* for progress, with */
    double fraction;
    bool is_live; /* samples have been seen to come as they are taken */
    bool is_over; /* the last edition has been made, or the load has failed */
};

struct loader;

/* A descriptor is that of ncprof's own recorder. Returns NULL on error. */
struct loader *loader_start(struct loader_source source, const struct load_options *options,
                            struct error *error);

/* It can be read whenever there is news since the last look. */
int loader_descriptor(const struct loader *loader);

/* If there is a newer edition than `*edition`, which may be NULL, it takes its place. The caller frees it. */
struct loader_state loader_look(struct loader *loader, struct profile **edition);

/* Says that the edition has been shown, so another is wanted in time. */
void loader_want_more(struct loader *loader);

/* Ends the input at that time, by seconds_now, unless it ends sooner. */
void loader_stop_at(struct loader *loader, double time);

/* Why there is no last edition, once it is over. */
const struct error *loader_error(const struct loader *loader);

/* Cancels what is left. */
void loader_free(struct loader *loader);

#endif
