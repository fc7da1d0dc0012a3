/* A map from any 64-bit number, such as an address or a pair of ids, to an id. A zeroed one is empty. */
#ifndef NCPROF_CORE_BASE_ID_MAP_H
#define NCPROF_CORE_BASE_ID_MAP_H

#include "core/base/alloc.h"

struct id_slot {
    uint64_t key;
    uint32_t id; /* NO_ID in a free slot */
};

struct id_map {
    struct id_slot *slots;
    size_t size, count;
    uint64_t multiplier;
    unsigned shift;
};

static inline uint64_t id_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/* The slot that holds the key, or else the free one where it belongs. A key smaller than the map has the
 * slot of its own number, which keeps a run of ids together in the cache; so that no other key has to walk
 * through such a run, each has a stride of its own. */
static inline struct id_slot *id_map_slot(const struct id_map *map, uint64_t key)
{
    const size_t mask = map->size - 1;
    size_t at = (size_t)(key + ((key & ~(uint64_t)mask) * map->multiplier >> map->shift)) & mask;
    while (map->slots[at].key != key && map->slots[at].id != NO_ID)
        at = (at + ((size_t)(key * map->multiplier >> map->shift) | 1)) & mask;
    return &map->slots[at];
}

/* The key's id, or NO_ID. */
static inline uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
    return map->size ? id_map_slot(map, key)->id : NO_ID;
}

/* Adds or replaces. `id` must not be NO_ID. */
void id_map_set(struct id_map *map, uint64_t key, uint32_t id);
/* For a map that numbers its keys from 0 as they come: the key's number, which is the next one if it is new.
 */
static inline uint32_t id_map_number(struct id_map *map, uint64_t key)
{
    uint32_t number = id_map_get(map, key);
    if (number == NO_ID) {
        number = (uint32_t)map->count;
        id_map_set(map, key, number);
    }
    return number;
}

/* Keeps its memory. */
void id_map_clear(struct id_map *map);
struct id_map id_map_copy(const struct id_map *map);
void id_map_free(struct id_map *map);

#endif
