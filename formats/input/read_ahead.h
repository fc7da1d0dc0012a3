/* Reads and inflates on a second thread, a few blocks ahead of the parser. */
#ifndef NCPROF_FORMATS_INPUT_READ_AHEAD_H
#define NCPROF_FORMATS_INPUT_READ_AHEAD_H

#include <stdint.h>

#include "formats/input/stream.h"

enum { BLOCK_BYTES = 256 * 1024 };

struct block {
    size_t length;
    uint64_t position; /* in the file itself, after this block */
    bool is_plain;     /* see stream_is_plain */
    bool is_last;
    struct error error; /* why it is the last, unless the file simply ended */
    char bytes[BLOCK_BYTES];
};

struct read_ahead;

/* Takes over the stream. */
struct read_ahead *read_ahead_new(struct stream *stream, bool may_block);
void read_ahead_free(struct read_ahead *ahead);

/* From now on it reads far ahead, since what writes the stream loses samples if it has to wait. */
void read_ahead_keep_up(struct read_ahead *ahead);

bool read_ahead_is_ready(struct read_ahead *ahead);

/* The next block, or NULL if it has not come within a blink. Release it before taking another. */
const struct block *read_ahead_take(struct read_ahead *ahead);
void read_ahead_release(struct read_ahead *ahead);

#endif
