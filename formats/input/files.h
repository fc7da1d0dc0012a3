/* Opens the files that symbols and source come from. A stranger's profile chooses their paths, and merely
 * opening a device or a FIFO can hang or do harm, so only regular files are opened. */
#ifndef NCPROF_FORMATS_INPUT_FILES_H
#define NCPROF_FORMATS_INPUT_FILES_H

#include <sys/stat.h>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/base/text.h"

/* A descriptor for the caller to close, or -1 with a message that starts with the path. */
int file_open_regular(const char *path, struct stat *status, struct error *error);

/* $TMPDIR, or else /tmp. */
const char *temporary_folder(void);

/* Whether it is an ELF file, and so no profile. */
bool file_is_executable(const char *path);

typedef void line_visitor(void *context, struct text line);

/* Passes on each whole line of a regular file. Returns false if it cannot be read, or if cancelled. */
bool file_visit_lines(const char *path, line_visitor *visit, void *context, const struct progress *progress,
                      struct error *error);

#endif
