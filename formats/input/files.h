/* Opens the files that symbols and source come from. A stranger's profile chooses their paths, and merely
 * opening a device or a FIFO can hang or do harm, so only regular files are opened. */
#ifndef NCPROF_FORMATS_INPUT_FILES_H
#define NCPROF_FORMATS_INPUT_FILES_H

#include <sys/stat.h>

#include "core/base/alloc.h"
#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/base/text.h"

/* A descriptor for the caller to close, or -1 with a message that starts with the path. */
int file_open_regular(const char *path, struct stat *status, struct error *error);

/* Reads the start of a regular file. Returns how many bytes there were, or -1. */
ssize_t file_read_head(const char *path, char *bytes, size_t size);

/* $TMPDIR, or else /tmp. */
const char *temporary_folder(void);

/* Whether it is an ELF file, and so no profile. */
bool file_is_executable(const char *path);

typedef void line_visitor(void *context, struct text line);

/* Passes on each whole line of a regular file. Returns false if it cannot be read, or if cancelled. */
bool file_visit_lines(const char *path, line_visitor *visit, void *context, const struct progress *progress,
                      struct error *error);

/* The same for a file under /proc, until `visit` returns false. Those are small and many, so no thread reads
 * ahead. Returns false, with errno set, if it cannot be opened. */
bool proc_visit_lines(bool (*visit)(void *context, struct text line), void *context, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The names in a folder that are numbers, as those of processes and threads are under /proc. */
id_list folder_numbers(const char *path);

#endif
