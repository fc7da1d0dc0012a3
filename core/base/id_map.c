#include "core/base/id_map.h"

#include <assert.h>
#include <string.h>

#include "core/base/hash_index.h"

static void grow(struct id_map *map)
{
    const struct id_map old = *map;
    map->size = old.size ? old.size * 2 : 16;
    map->shift = old.size ? old.shift - 1 : 60;
    map->multiplier = hash_multiplier(map->shift);
    map->slots = alloc(map->size, sizeof *map->slots);
    memset(map->slots, 0xff, map->size * sizeof *map->slots);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].id != NO_ID)
            *id_map_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void id_map_set(struct id_map *map, uint64_t key, uint32_t id)
{
    assert(id != NO_ID);
    if (map->count * 2 >= map->size)
        grow(map);
    struct id_slot *slot = id_map_slot(map, key);
    map->count += slot->id == NO_ID;
    *slot = (struct id_slot){key, id};
}

void id_map_clear(struct id_map *map)
{
    if (map->count)
        memset(map->slots, 0xff, map->size * sizeof *map->slots);
    map->count = 0;
}

void id_map_free(struct id_map *map)
{
    free(map->slots);
    *map = (struct id_map){0};
}

struct id_map id_map_copy(const struct id_map *map)
{
    struct id_map copy = *map;
    copy.slots = alloc_copy(map->slots, map->size, sizeof *map->slots);
    return copy;
}
