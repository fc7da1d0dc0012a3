/* A string that grows. A zeroed one is empty; buffer_free releases its bytes. */
#ifndef NCPROF_CORE_BASE_BUFFER_H
#define NCPROF_CORE_BASE_BUFFER_H

#include <stdarg.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

struct buffer {
    char *bytes;
    size_t length, capacity;
};

void buffer_make_room(struct buffer *buffer, size_t length);

/* Lengthens the buffer by `extra` bytes, which the caller fills, and returns where they start. */
static inline char *buffer_extend(struct buffer *buffer, size_t extra)
{
    const size_t start = buffer->length, length = start + extra;
    if (!buffer->bytes || length >= buffer->capacity)
        buffer_make_room(buffer, length);
    buffer->bytes[length] = '\0';
    buffer->length = length;
    return buffer->bytes + start;
}

static inline void buffer_add(struct buffer *buffer, struct text text)
{
    if (text.length)
        memcpy(buffer_extend(buffer, text.length), text.start, text.length);
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

void buffer_repeat(struct buffer *buffer, char byte, size_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Replaces `length` bytes at `offset` with `text`, which must not lie in the buffer. */
void buffer_splice(struct buffer *buffer, size_t offset, size_t length, struct text text);

/* Keeps only the first `length` bytes. */
void buffer_cut(struct buffer *buffer, size_t length);
void buffer_set(struct buffer *buffer, struct text text);
void buffer_free(struct buffer *buffer);

/* Both hold until the buffer next changes. */
static inline const char *buffer_string(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer_string(buffer), buffer->length};
}

#endif
