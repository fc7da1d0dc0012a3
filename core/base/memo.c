#include "core/base/memo.h"

#include "core/base/hash_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct memo_slot memo_fingerprint(const struct memo *memo, struct text text)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(text.length ? text.start : "", text.length, hash_seed());
    if (memo->size)
        __builtin_prefetch(&memo->slots[hash.low64 & (memo->size - 1)]);
    return (struct memo_slot){hash.low64, MAX_OF((uint32_t)hash.high64, 1), NO_ID};
}

/* The slot that holds the fingerprint, or else the free one where it belongs. */
static inline struct memo_slot *slot_for(const struct memo *memo, struct memo_slot wanted)
{
    for (size_t at = (size_t)wanted.hash;; at++) {
        struct memo_slot *slot = &memo->slots[at & (memo->size - 1)];
        if ((slot->hash == wanted.hash && slot->check == wanted.check) || slot->check == 0)
            return slot;
    }
}

static void grow(struct memo *memo)
{
    const struct memo old = *memo;
    memo->size = old.size ? old.size * 2 : 64;
    memo->slots = alloc_zeroed(memo->size, sizeof *memo->slots);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].check)
            *slot_for(memo, old.slots[i]) = old.slots[i];
    free(old.slots);
}

uint32_t *memo_id_of(struct memo *memo, struct memo_slot fingerprint)
{
    if (memo->count * 8 >= memo->size * 5)
        grow(memo);
    struct memo_slot *slot = slot_for(memo, fingerprint);
    if (slot->check == 0) {
        *slot = fingerprint;
        memo->count++;
    }
    return &slot->id;
}

uint32_t memo_find(const struct memo *memo, struct text text)
{
    const struct memo_slot *slot = memo->size ? slot_for(memo, memo_fingerprint(memo, text)) : NULL;
    return slot && slot->check ? slot->id : NO_ID;
}

void memo_free(struct memo *memo)
{
    free(memo->slots);
    *memo = (struct memo){0};
}
