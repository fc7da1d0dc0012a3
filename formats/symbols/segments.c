/* Between a binary's addresses and offsets in its file. */
#include "formats/symbols/binary.h"

static const struct loaded_segment *code_at_offset(const struct binary *binary, uint64_t offset)
{
    for (uint32_t i = 0; i < binary->segments.count; i++) {
        const struct loaded_segment *segment = &binary->segments.items[i];
        if (segment->is_code && offset - segment->offset < segment->memory_size)
            return segment;
    }
    return NULL;
}

uint64_t binary_code_from(const struct binary *binary, uint64_t offset)
{
    const struct loaded_segment *segment = code_at_offset(binary, offset);
    return segment && offset - segment->offset < segment->file_size
               ? segment->file_size - (offset - segment->offset)
               : 0;
}

bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    const struct loaded_segment *segment = code_at_offset(binary, offset);
    if (segment)
        *address = segment->address + (offset - segment->offset);
    return segment != NULL;
}

bool binary_offset_of_address(const struct binary *binary, uint64_t address, uint64_t *offset)
{
    for (uint32_t i = 0; i < binary->segments.count; i++) {
        const struct loaded_segment *segment = &binary->segments.items[i];
        if (segment->is_code && address - segment->address < segment->memory_size) {
            *offset = segment->offset + (address - segment->address);
            return true;
        }
    }
    return false;
}

struct code_mapping binary_code_mapping(const struct binary *binary)
{
    for (uint32_t i = 0; i < binary->segments.count; i++) {
        const struct loaded_segment *segment = &binary->segments.items[i];
        const uint64_t before = segment->offset % PAGE_BYTES;
        if (segment->is_code)
            return (struct code_mapping){segment->address - before, segment->offset - before,
                                         before + segment->memory_size};
    }
    return (struct code_mapping){0};
}
