#include "formats/read/pprof/wire.h"

static inline bool scan_varint(struct text *bytes, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < bytes->length && i < 10; i++) {
        const unsigned char byte = (unsigned char)bytes->start[i];
        *value |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            *bytes = text_from(*bytes, i + 1);
            return true;
        }
    }
    return false;
}

bool wire_scan_header(struct text *bytes, struct wire_field *field)
{
    uint64_t tag;
    if (!scan_varint(bytes, &tag) || tag >> 3 == 0)
        return false;
    *field = (struct wire_field){.number = tag >> 3};
    switch (tag & 7) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        field->is_varint = true;
        return scan_varint(bytes, &field->value);
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        field->is_message = true;
        return scan_varint(bytes, &field->payload);
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        field->payload = 8;
        return true;
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        field->payload = 4;
        return true;
    default:
        return false;
    }
}

/* Where a number ends cannot be foreseen, so the loop has no branch on it: each byte writes the number so
 * far, and a last byte moves on to the next. */
static bool unpack(number_list *numbers, struct text packed)
{
    array_reserve(numbers, (uint64_t)numbers->count + packed.length);
    uint64_t *to = numbers->items + numbers->count, number = 0;
    unsigned shift = 0, all_shifts = 0;
    for (size_t i = 0; i < packed.length; i++) {
        const unsigned char byte = (unsigned char)packed.start[i];
        const uint64_t goes_on = byte >> 7;
        all_shifts |= shift;
        *to = number | (uint64_t)(byte & 0x7f) << shift % 64;
        number = *to * goes_on;
        shift = (shift + 7) * (unsigned)goes_on;
        to += !goes_on;
    }
    numbers->count = (uint32_t)(to - numbers->items);
    return shift == 0 && all_shifts < 64;
}

/* A repeated number may come packed or by itself, and in any number of fields. */
static bool add_numbers(number_list *numbers, struct wire_field field, struct text payload)
{
    if (field.is_varint)
        array_push(numbers, field.value);
    return field.is_varint || (field.is_message && unpack(numbers, payload));
}

static bool add_to_sample(struct wire_sample *sample, struct wire_field field, struct text payload)
{
    enum { LOCATIONS = 1, VALUES = 2, LABEL = 3 };
    switch (field.number) {
    case LOCATIONS:
        return add_numbers(&sample->locations, field, payload);
    case VALUES:
        return add_numbers(&sample->values, field, payload);
    case LABEL:
        array_push(&sample->labels, payload);
        return field.is_message;
    default:
        return true;
    }
}

bool wire_decode_sample(struct wire_sample *sample, struct text bytes)
{
    sample->locations.count = sample->values.count = sample->labels.count = 0;
    for (struct wire_field field; bytes.length; bytes = text_from(bytes, (size_t)field.payload))
        if (!wire_scan_header(&bytes, &field) || field.payload > bytes.length ||
            !add_to_sample(sample, field, text_head(bytes, (size_t)field.payload)))
            return false;
    return true;
}

void wire_sample_free(struct wire_sample *sample)
{
    free(sample->locations.items);
    free(sample->values.items);
    free(sample->labels.items);
}

static void *arena_take(void *context, size_t size)
{
    struct wire_arena *arena = context;
    size = (size + 7) & ~(size_t)7;
    if (!arena->bytes || size > arena->size - arena->used) {
        array_push(&arena->outgrown, arena->bytes);
        arena->size = 2 * arena->size + size + 4096;
        arena->bytes = alloc(arena->size, 1);
        arena->used = 0;
    }
    arena->used += size;
    return arena->bytes + arena->used - size;
}

static void arena_keep(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

static void arena_empty(struct wire_arena *arena)
{
    while (arena->outgrown.count)
        free(arena->outgrown.items[--arena->outgrown.count]);
    arena->used = 0;
}

const void *wire_decode(struct wire_arena *arena, const ProtobufCMessageDescriptor *type, struct text bytes)
{
    arena_empty(arena);
    ProtobufCAllocator allocator = {arena_take, arena_keep, arena};
    return protobuf_c_message_unpack(type, &allocator, bytes.length, (const uint8_t *)bytes.start);
}

void wire_arena_free(struct wire_arena *arena)
{
    arena_empty(arena);
    free(arena->outgrown.items);
    free(arena->bytes);
}
