/* The bytes of a file or pipe, with gzip or zstd undone and UTF-16 turned into UTF-8. */
#ifndef NCPROF_FORMATS_INPUT_STREAM_H
#define NCPROF_FORMATS_INPUT_STREAM_H

#include <stdint.h>

#include "core/base/error.h"

struct stream;

/* The descriptor stays the caller's. */
struct stream *stream_new(int descriptor);

/* The bytes of a regular file from `offset` on, as they are. It leaves the descriptor's position alone. */
struct stream *stream_new_at(int descriptor, uint64_t offset);

void stream_free(struct stream *stream);

/* Gives 0 bytes only at the end or after an error. `room` is at least 4. */
size_t stream_read(struct stream *stream, char *to, size_t room, struct error *error);

/* How many bytes of the file itself have been taken. */
uint64_t stream_position(const struct stream *stream);

/* Whether they have been given as they are. */
bool stream_is_plain(const struct stream *stream);

/* May be called from another thread: ends a read that is waiting on a pipe. */
void stream_interrupt(struct stream *stream);

#endif
