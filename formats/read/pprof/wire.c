#include "formats/read/pprof/wire.h"

static bool scan_varint(struct text *bytes, uint64_t *value)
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
