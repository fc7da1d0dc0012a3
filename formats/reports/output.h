/* A file that is written whole or not at all. */
#ifndef NCPROF_OUTPUT_H
#define NCPROF_OUTPUT_H

#include <stdio.h>

#include "core/util/error.h"

struct output {
    FILE *file;
    const char *path;
    char *target, *temporary; /* NULL for a device or a pipe, which is written directly */
};

/* `inputs` ends in NULL, with "-" for standard input. None of them is ever replaced. */
bool output_open(struct output *output, const char *path, const char *const *inputs, struct error *error);

/* Puts the file in place if `keep` is true and all of it was written, and returns whether it did. */
bool output_close(struct output *output, bool keep, struct error *error);

#endif
