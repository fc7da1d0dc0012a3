#include "core/base/buffer.h"

#include <stdio.h>

void buffer_make_room(struct buffer *buffer, size_t length)
{
    buffer->capacity = MAX_OF(length + 1, buffer->capacity * 2 + 64);
    buffer->bytes = alloc_resize(buffer->bytes, buffer->capacity, 1);
}

void buffer_repeat(struct buffer *buffer, char byte, size_t count)
{
    memset(buffer_extend(buffer, count), byte, count);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(small, sizeof small, format, arguments);
    if (length >= (int)sizeof small)
        vsnprintf(buffer_extend(buffer, (size_t)length), (size_t)length + 1, format, again);
    else if (length > 0)
        buffer_add(buffer, (struct text){small, (size_t)length});
    va_end(again);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_splice(struct buffer *buffer, size_t offset, size_t length, struct text text)
{
    const size_t tail = buffer->length - offset - length;
    buffer_extend(buffer, text.length);
    memmove(buffer->bytes + offset + text.length, buffer->bytes + offset + length, tail);
    if (text.length)
        memcpy(buffer->bytes + offset, text.start, text.length);
    buffer_cut(buffer, offset + text.length + tail);
}

void buffer_cut(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->bytes[length] = '\0';
    }
}

void buffer_set(struct buffer *buffer, struct text text)
{
    buffer_cut(buffer, 0);
    buffer_add(buffer, text);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
