#include "core/util/id_map.h"

#include <string.h>

#include "core/util/hash_index.h"

static void grow(struct id_map *map)
{
    const struct id_map old = *map;
    map->size = old.size ? old.size * 2 : 16;
    map->shift = old.size ? old.shift - 1 : 60;
    /* The golden ratio spreads runs of ids evenly. Its low half is scrambled anew in each run, so
     * that a file cannot choose large keys that collide. */
    map->multiplier = UINT64_C(0x9e3779b900000001) | hash_bytes(&map->size, sizeof map->size);
    map->slots = alloc(map->size, sizeof *map->slots);
    memset(map->slots, 0xff, map->size * sizeof *map->slots);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].id != NO_ID)
            *id_map_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void id_map_set(struct id_map *map, uint64_t key, uint32_t id)
{
    if (map->count * 2 >= map->size)
        grow(map);
    struct id_slot *slot = id_map_slot(map, key);
    map->count += slot->id == NO_ID;
    *slot = (struct id_slot){key, id};
}

void id_map_free(struct id_map *map)
{
    free(map->slots);
    *map = (struct id_map){0};
}
