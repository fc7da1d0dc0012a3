/* Finds and reads the source files that a profile names. A stranger's profile can name any file, so one that
 * others may not read is withheld, unless the user has pointed to it. */
#ifndef NCPROF_FORMATS_INPUT_SOURCE_FILE_H
#define NCPROF_FORMATS_INPUT_SOURCE_FILE_H

#include "core/base/buffer.h"
#include "core/base/dictionary.h"

/* A zeroed one has no lines. */
struct source_file {
    struct buffer path; /* absolute and free of links; empty if the file was not found */
    bool is_private;    /* others may not read it, or may not search a folder on its path */
    bool is_withheld;   /* it was found, and not read */
    struct buffer bytes;
    ARRAY(struct text) lines;
};

/* Offers each place where the file `name` may be, until `is_it` returns true: under each of the folders,
 * which end in NULL, by ever shorter ends of the name, and then the name as it is. */
bool source_file_search(const char *name, const char *const *folders,
                        bool (*is_it)(void *context, const char *path), void *context);

/* Takes the first place that holds a regular file, not too large to be source, and returns whether there is
 * one. A private file is read only if it really lies under one of the folders, or its path is in `agreed`. */
bool source_file_open(struct source_file *file, const char *name, const char *const *folders,
                      const struct dictionary *agreed);
void source_file_free(struct source_file *file);

#endif
