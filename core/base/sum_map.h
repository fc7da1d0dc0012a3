/* Sums by a 64-bit key. The sum is kept beside its key, so adding touches one cache line. */
#ifndef NCPROF_CORE_BASE_SUM_MAP_H
#define NCPROF_CORE_BASE_SUM_MAP_H

#include "core/base/alloc.h"
#include "core/base/task.h"

/* The one key that cannot be used. */
#define NO_KEY UINT64_MAX

struct sum_slot {
    uint64_t key;
    double sum;
};

enum { SUMS_IN_WAITING = 16 };

struct sum_map {
    struct sum_slot *slots;
    size_t size, count;
    uint64_t multiplier;
    ARRAY(struct sum_slot) appended;
    /* The last few additions wait in a ring while their slots are fetched from memory. */
    struct sum_slot waiting[SUMS_IN_WAITING];
    unsigned oldest;
    unsigned shift; /* of a key times the multiplier, to give its slot */
};

void sum_map_init(struct sum_map *map);

void sum_map_add(struct sum_map *map, uint64_t key, double value);

/* Adds an entry without looking for its key, which may then be there more than once. */
static inline void sum_map_append(struct sum_map *map, uint64_t key, double value)
{
    array_push(&map->appended, (struct sum_slot){key, value});
}

/* Uses up the maps, and hands over every entry of each, by key. Returns false if the task is cancelled;
 * the maps are freed even so. */
bool sum_maps_drain(struct sum_map *maps, size_t count, void (*take)(void *context, struct sum_slot entry),
                    void *context, struct task *task);

#endif
