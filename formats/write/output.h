/* Writes to the place that the user names. A regular file gets all or nothing. A stream (a descriptor that
 * ncprof was started with, a FIFO or a device) is written as it stands.
 *
 * `inputs` ends in NULL, with "-" for standard input. None of them is ever written to. */
#ifndef NCPROF_FORMATS_WRITE_OUTPUT_H
#define NCPROF_FORMATS_WRITE_OUTPUT_H

#include <stdio.h>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "formats/write/draft.h"

struct output {
    FILE *file;
    const char *path;
    bool is_stream;
    struct destination destination;
    struct draft draft; /* unless it is a stream */
};

/* As in the shell, a FIFO keeps it waiting for a reader. */
bool output_open(struct output *output, const char *path, const char *const *inputs, struct error *error);

/* Puts the file in place if `keep` is true and all of it was written, and returns whether it did. */
bool output_close(struct output *output, bool keep, struct error *error);

struct saving {
    struct text text;
    bool is_private; /* nobody but the user may be able to read it afterwards */
    const char *const *inputs;
    const struct progress *progress;
};

/* Writes a text from the browser, so never to a terminal, and gives up on a stream that is not being read. */
bool output_save(const char *path, const struct saving *saving, struct error *error);

#endif
