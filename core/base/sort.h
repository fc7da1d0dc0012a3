/* Sorts ids by a number or a string, in linear time. */
#ifndef NCPROF_CORE_BASE_SORT_H
#define NCPROF_CORE_BASE_SORT_H

#include "core/base/alloc.h"
#include "core/base/task.h"

struct keyed {
    uint64_t key;
    uint32_t id;
};

typedef ARRAY(struct keyed) keyed_list;

/* Where the run of equal keys that starts at `begin` ends. */
static inline uint32_t end_of_run(const struct keyed *items, uint32_t count, uint32_t begin)
{
    uint32_t end = begin + 1;
    while (end < count && items[end].key == items[begin].key)
        end++;
    return end;
}

/* Smallest key first. Equal keys keep their order. */
void sort_keyed(struct keyed *items, uint32_t count);

/* The same for items of any size, each of which starts with its key. */
void sort_by_first_field(void *items, uint32_t count, size_t size);

/* Each of these returns false if the task is cancelled, and then leaves the items in any order. */
bool sort_keyed_in_task(struct keyed *items, uint32_t count, struct task *task);

/* By `strings[id]`, in the order of strcmp. Equal strings keep their order. It overwrites the keys. */
bool sort_by_string(struct keyed *items, uint32_t count, const char *const *strings, struct task *task);

/* A key that puts larger figures first, and unknown ones last. */
uint64_t key_descending(double figure);

static inline uint64_t key_ascending(double figure)
{
    return key_descending(-figure);
}

/* Of `count` items of `size` bytes, each starting with a uint64_t by which they are sorted, how many
 * start with less than `key`. */
uint32_t count_below(const void *items, uint32_t count, size_t size, uint64_t key);

#endif
