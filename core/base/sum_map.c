#include "core/base/sum_map.h"

#include <assert.h>
#include <string.h>

#include "core/base/hash_index.h"
#include "core/base/sort.h"

enum { FIRST_BITS = 6 };

static void make_slots(struct sum_map *map, unsigned bits)
{
    map->size = (size_t)1 << bits;
    map->shift = 64 - bits;
    map->slots = alloc(map->size, sizeof *map->slots);
    memset(map->slots, 0xff, map->size * sizeof *map->slots);
}

void sum_map_init(struct sum_map *map)
{
    /* With one multiplier at every size, growing reads and writes the slots in order, and so is brief. */
    *map = (struct sum_map){.multiplier = hash_multiplier(FIRST_BITS)};
    make_slots(map, FIRST_BITS);
}

struct sum_slot *sum_map_insert(struct sum_map *map, uint64_t key)
{
    assert(key != NO_KEY);
    if (++map->count * 8 > map->size * 5) {
        const struct sum_map old = *map;
        make_slots(map, 64 - old.shift + 1);
        for (size_t i = 0; i < old.size; i++)
            if (old.slots[i].key != NO_KEY)
                *sum_map_slot(map, old.slots[i].key) = old.slots[i];
        free(old.slots);
    }
    struct sum_slot *slot = sum_map_slot(map, key);
    *slot = (struct sum_slot){.key = key, .sum = 0};
    return slot;
}

bool sum_maps_drain(struct sum_map *maps, size_t count, void (*take)(void *context, struct sum_slot entry),
                    void *context, struct task *task)
{
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += maps[i].count + maps[i].appended.count;
    keyed_list order = {0};
    ARRAY(double) sums = {0};
    array_reserve(&order, entries);
    array_reserve(&sums, entries);
    for (struct sum_map *map = maps; map < maps + count; map++) {
        for (size_t i = 0; i < map->size + map->appended.count && task_goes_on(task, 1); i++) {
            const struct sum_slot entry = i < map->size ? map->slots[i] : map->appended.items[i - map->size];
            if (entry.key != NO_KEY) {
                array_push(&order, (struct keyed){entry.key, sums.count});
                array_push(&sums, entry.sum);
            }
        }
        free(map->slots);
        free(map->appended.items);
    }
    sort_keyed_in_task(order.items, order.count, task);
    for (uint32_t i = 0; i < order.count && task_goes_on(task, 1); i++)
        take(context, (struct sum_slot){order.items[i].key, sums.items[order.items[i].id]});
    free(order.items);
    free(sums.items);
    return !task->is_cancelled;
}
