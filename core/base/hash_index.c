#include "core/base/hash_index.h"

#include <assert.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_seed(void)
{
    static const char placed_at_random = 0;
    return (uintptr_t)&placed_at_random;
}

uint32_t hash_bytes(const void *bytes, size_t length)
{
    return (uint32_t)XXH3_64bits_withSeed(length ? bytes : "", length, hash_seed());
}

uint64_t hash_multiplier(unsigned salt)
{
    /* The golden ratio spreads runs of ids evenly, so its top half is kept. */
    return UINT64_C(0x9e3779b900000001) | hash_bytes(&salt, sizeof salt);
}

static void insert(struct hash_index *index, struct hash_slot slot)
{
    size_t at = slot.hash;
    while (index->slots[at & (index->size - 1)].id != NO_ID)
        at++;
    index->slots[at & (index->size - 1)] = slot;
}

static void grow(struct hash_index *index)
{
    const struct hash_index old = *index;
    index->size = old.size ? old.size * 2 : 64;
    index->slots = alloc(index->size, sizeof *index->slots);
    memset(index->slots, 0xff, index->size * sizeof *index->slots);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].id != NO_ID)
            insert(index, old.slots[i]);
    free(old.slots);
}

void hash_index_add(struct hash_index *index, uint32_t hash, uint32_t id)
{
    assert(id != NO_ID);
    if (++index->count * 2 > index->size)
        grow(index);
    insert(index, (struct hash_slot){hash, id});
}

void hash_index_free(struct hash_index *index)
{
    free(index->slots);
    *index = (struct hash_index){0};
}
