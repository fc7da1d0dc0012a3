/* Finds an item's id from its hash. The items stay in the caller's own array. A zeroed index is empty. */
#ifndef NCPROF_CORE_BASE_HASH_INDEX_H
#define NCPROF_CORE_BASE_HASH_INDEX_H

#include "core/base/alloc.h"

struct hash_slot {
    uint32_t hash, id;
};

struct hash_index {
    struct hash_slot *slots;
    size_t size, count;
};

/* Whether item `id` is the one that `key` describes. */
typedef bool hash_match(const void *key, uint32_t id);

/* Differs from run to run, so that a file cannot be built to collide. Never let a hash decide an order. */
uint64_t hash_seed(void);
uint32_t hash_bytes(const void *bytes, size_t length);

/* For hashing a number by multiplying, and taking the top bits. It too differs from run to run. */
uint64_t hash_multiplier(unsigned salt);

/* The matching id, or NO_ID. Inline, so that `matches` is too. */
static inline uint32_t hash_index_find(const struct hash_index *index, uint32_t hash, hash_match *matches,
                                       const void *key)
{
    if (index->size == 0)
        return NO_ID;
    for (size_t at = hash;; at++) {
        const struct hash_slot slot = index->slots[at & (index->size - 1)];
        if (slot.id == NO_ID || (slot.hash == hash && matches(key, slot.id)))
            return slot.id;
    }
}

void hash_index_add(struct hash_index *index, uint32_t hash, uint32_t id);
void hash_index_free(struct hash_index *index);

#endif
