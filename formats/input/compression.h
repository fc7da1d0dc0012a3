/* Undoes gzip and zstd. Compressed data is a run of members, each of which is whole in itself. */
#ifndef NCPROF_FORMATS_INPUT_COMPRESSION_H
#define NCPROF_FORMATS_INPUT_COMPRESSION_H

#include "core/base/text.h"

enum { COMPRESSION_MARK_BYTES = 4 };

enum inflation { INFLATION_GOES_ON, INFLATION_ENDED, INFLATION_CORRUPT, INFLATION_NEEDS_TOO_MUCH };

struct room {
    char *start;
    size_t length;
};

struct compression {
    const char *name;
    const char *command; /* that writes such a file out plain */

    /* `*state` is NULL before the first member, and is used again for the next. */
    void (*begin_member)(void **state);
    /* Takes what it uses off the front of `from`, and what it fills off the front of `to`. */
    enum inflation (*inflate)(void *state, struct text *from, struct room *to);
    void (*free)(void *state);
};

/* NULL if no member starts with these bytes. */
const struct compression *compression_of(struct text mark);

#endif
