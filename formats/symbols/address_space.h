/* Which module is mapped where in one process. A zeroed space is empty. */
#ifndef NCPROF_FORMATS_SYMBOLS_ADDRESS_SPACE_H
#define NCPROF_FORMATS_SYMBOLS_ADDRESS_SPACE_H

#include "core/base/alloc.h"
#include "core/model/module.h"

struct mapping {
    uint64_t start, end;
    uint64_t position; /* in the module, of `start` */
    uint32_t module;
};

struct address_space {
    ARRAY(struct mapping) mappings; /* in order, and never overlapping */
};

/* Four times what Linux allows a process by default. */
enum { MOST_MAPPINGS = 1 << 18 };

/* Like mmap, it replaces whatever it overlaps. Returns false past MOST_MAPPINGS. */
bool address_space_map(struct address_space *space, struct mapping mapping);

/* NULL if nothing is there. It holds until the space changes. */
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);

struct address_space address_space_copy(const struct address_space *space);
void address_space_free(struct address_space *space);

static inline uint64_t mapping_position(const struct mapping *mapping, uint64_t address)
{
    return mapping->position + (address - mapping->start);
}

/* For a mapping of a file. */
static inline struct code_mapping mapping_code(const struct mapping *mapping)
{
    return (struct code_mapping){mapping->start, mapping->position, mapping->end - mapping->start};
}

#endif
