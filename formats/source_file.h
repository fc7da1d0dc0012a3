/* Finds and reads the source files that a profile names. */
#ifndef NCPROF_SOURCE_FILE_H
#define NCPROF_SOURCE_FILE_H

#include "core/util/buffer.h"

/* A zeroed one has no lines. */
struct source_file {
    struct buffer path; /* absolute; empty if the file was not found */
    struct buffer bytes;
    ARRAY(struct text) lines;
};

/* Looks for `name` under each of the folders, which end in NULL, by ever shorter ends of it, and then as it
 * is. Returns false if it is not there, is no regular file, or is too large to be source. */
bool source_file_open(struct source_file *file, const char *name, const char *const *folders);
void source_file_free(struct source_file *file);

#endif
