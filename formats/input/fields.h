/* Takes numbers of either byte order off the front of a binary record. Reading past the end gives zeros
 * and sets `is_short`, so that a record needs one check, after its last field. */
#ifndef NCPROF_FORMATS_INPUT_FIELDS_H
#define NCPROF_FORMATS_INPUT_FIELDS_H

#include <stdint.h>

#include "core/base/text.h"

struct fields {
    struct text rest;
    bool is_big_endian;
    bool is_short;
};

static inline struct text field_bytes(struct fields *fields, uint64_t count)
{
    if (count > fields->rest.length) {
        fields->is_short = true;
        fields->rest.length = 0;
        return text_of("");
    }
    const struct text bytes = text_head(fields->rest, (size_t)count);
    fields->rest = text_from(fields->rest, (size_t)count);
    return bytes;
}

/* `size` is at most 8. */
static inline uint64_t field_number(struct fields *fields, unsigned size)
{
    const struct text bytes = field_bytes(fields, size);
    uint8_t b[8] = {0};
    if (bytes.length == size)
        memcpy(b, bytes.start, size);
    /* Compilers turn these two forms, unlike a loop, into one load. */
    if (fields->is_big_endian)
        return ((uint64_t)b[0] << 56 | (uint64_t)b[1] << 48 | (uint64_t)b[2] << 40 | (uint64_t)b[3] << 32 |
                (uint64_t)b[4] << 24 | (uint64_t)b[5] << 16 | (uint64_t)b[6] << 8 | b[7]) >>
               (64 - 8 * size);
    return (uint64_t)b[7] << 56 | (uint64_t)b[6] << 48 | (uint64_t)b[5] << 40 | (uint64_t)b[4] << 32 |
           (uint64_t)b[3] << 24 | (uint64_t)b[2] << 16 | (uint64_t)b[1] << 8 | b[0];
}

static inline uint16_t field_u16(struct fields *fields)
{
    return (uint16_t)field_number(fields, 2);
}

static inline uint32_t field_u32(struct fields *fields)
{
    return (uint32_t)field_number(fields, 4);
}

static inline uint64_t field_u64(struct fields *fields)
{
    return field_number(fields, 8);
}

/* Takes `count` items of a few bytes each, to be read by themselves. */
static inline struct fields fields_take_items(struct fields *fields, uint64_t count, size_t size)
{
    const uint64_t bytes = count <= fields->rest.length ? count * size : UINT64_MAX;
    return (struct fields){field_bytes(fields, bytes), fields->is_big_endian};
}

/* Takes `size` bytes, and gives those before the first NUL. */
static inline struct text field_string(struct fields *fields, uint64_t size)
{
    const struct text bytes = field_bytes(fields, size);
    return text_head(bytes, text_find_byte(bytes, '\0'));
}

#endif
