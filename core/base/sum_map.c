#include "core/base/sum_map.h"

#include <assert.h>
#include <string.h>

#include "core/base/hash_index.h"
#include "core/base/sort.h"

enum { FIRST_BITS = 6, PREFETCH_DISTANCE = 16 };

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
    for (unsigned i = 0; i < SUMS_IN_WAITING; i++)
        map->waiting[i].key = NO_KEY;
}

static inline size_t first_place(const struct sum_map *map, uint64_t key)
{
    return (size_t)((key * map->multiplier) >> map->shift);
}

/* The slot that holds the key, or else the free one where it belongs. */
static inline struct sum_slot *slot_for(const struct sum_map *map, uint64_t key)
{
    size_t at = first_place(map, key);
    while (map->slots[at].key != key && map->slots[at].key != NO_KEY)
        at = (at + 1) & (map->size - 1);
    return &map->slots[at];
}

static void grow(struct sum_map *map)
{
    struct sum_slot *old = map->slots;
    const size_t old_size = map->size;
    make_slots(map, 64 - map->shift + 1);
    for (size_t i = 0; i < old_size; i++)
        if (old[i].key != NO_KEY)
            *slot_for(map, old[i].key) = old[i];
    free(old);
}

/* Does the oldest addition, and lets another wait in its place. */
static inline void turn_ring(struct sum_map *map, struct sum_slot newest)
{
    const struct sum_slot due = map->waiting[map->oldest];
    map->waiting[map->oldest] = newest;
    map->oldest = (map->oldest + 1) % SUMS_IN_WAITING;
    if (due.key == NO_KEY)
        return;
    struct sum_slot *slot = slot_for(map, due.key);
    if (slot->key == due.key) {
        slot->sum += due.sum;
        return;
    }
    *slot = due;
    if (++map->count * 8 > map->size * 5)
        grow(map);
}

void sum_map_add(struct sum_map *map, uint64_t key, double value)
{
    assert(key != NO_KEY);
    __builtin_prefetch(&map->slots[first_place(map, key)], 1);
    turn_ring(map, (struct sum_slot){key, value});
}

/* Returns how many entries it then has. */
static size_t finish_adding(struct sum_map *map)
{
    for (unsigned i = 0; i < SUMS_IN_WAITING; i++)
        turn_ring(map, (struct sum_slot){NO_KEY});
    return map->count + map->appended.count;
}

bool sum_maps_drain(struct sum_map *maps, size_t count, void (*take)(void *context, struct sum_slot entry),
                    void *context, struct task *task)
{
    size_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += finish_adding(&maps[i]);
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
    for (uint32_t i = 0; i < order.count && task_goes_on(task, 1); i++) {
        __builtin_prefetch(&sums.items[order.items[MIN_OF(i + PREFETCH_DISTANCE, order.count - 1)].id]);
        take(context, (struct sum_slot){order.items[i].key, sums.items[order.items[i].id]});
    }
    free(order.items);
    free(sums.items);
    return !task->is_cancelled;
}
