/* Finds the id of an item that belongs to an owner, as a line does to a function. An owner's first few items
 * are on a list of its own, and only the rest are hashed. Most owners have few, and files give them together,
 * so a look-up seldom leaves the cache. The items stay in the caller's array. A zeroed index is empty. */
#ifndef NCPROF_CORE_BASE_OWNED_INDEX_H
#define NCPROF_CORE_BASE_OWNED_INDEX_H

#include "core/base/hash_index.h"
#include "core/base/ids.h"

struct owner {
    uint32_t last, count; /* of those on its list */
};

struct owned_index {
    ARRAY(struct owner) owners; /* may be short */
    id_list earlier;            /* for each item on a list but the first, the one before it */
    struct hash_index rest;
};

/* Each use of an index must give the same. */
struct owned_kind {
    uint32_t most_listed;
    uint32_t (*hash)(const void *key);
    hash_match *matches;
};

/* The matching id, or NO_ID. Inline, so that the kind's functions are too. */
static inline uint32_t owned_index_find(const struct owned_index *index, struct owned_kind kind,
                                        uint32_t owner, const void *key)
{
    const struct owner list = owner < index->owners.count ? index->owners.items[owner] : (struct owner){0};
    for (uint32_t id = list.last, left = list.count; left > 0; left--) {
        if (kind.matches(key, id))
            return id;
        id = left > 1 ? index->earlier.items[id] : NO_ID;
    }
    return list.count < kind.most_listed ? NO_ID
                                         : hash_index_find(&index->rest, kind.hash(key), kind.matches, key);
}

void owned_index_add(struct owned_index *index, struct owned_kind kind, uint32_t owner, const void *key,
                     uint32_t id);
void owned_index_free(struct owned_index *index);

#endif
