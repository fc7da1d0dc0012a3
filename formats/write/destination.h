/* Where a path leads, for one who is about to write there. */
#ifndef NCPROF_FORMATS_WRITE_DESTINATION_H
#define NCPROF_FORMATS_WRITE_DESTINATION_H

#include <sys/stat.h>

#include "core/base/buffer.h"

enum destination_kind {
    DESTINATION_NEW,        /* nothing is there yet */
    DESTINATION_FILE,       /* a regular file */
    DESTINATION_SPECIAL,    /* a FIFO or a device */
    DESTINATION_DESCRIPTOR, /* something that ncprof was started with, such as its standard output */
};

struct destination {
    enum destination_kind kind;
    struct buffer path; /* at the end of any symbolic links, even dangling ones */
    struct stat status; /* unless it is new */
    int descriptor;     /* for DESTINATION_DESCRIPTOR */
};

/* "-" is standard output. Returns false with errno set. Free the destination either way. */
bool destination_find(struct destination *destination, const char *path);
void destination_free(struct destination *destination);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether the path leads to that file, by any name. */
bool path_leads_to(const char *path, const struct stat *file);

#endif
