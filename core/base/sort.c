#include "core/base/sort.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "core/base/parallel.h"

enum { FEW = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, PREFETCH_DISTANCE = 8 };

static void insertion_sort(struct keyed *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const struct keyed item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* The highest bits in which some of the keys differ, as a shift. NO_ID if they are all equal. */
static unsigned first_digit(const struct keyed *items, uint32_t count)
{
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    if (differing == 0)
        return NO_ID;
    const unsigned width = 64 - (unsigned)__builtin_clzll(differing);
    return width - MIN_OF(width, DIGIT_BITS);
}

/* Puts the items in the order of one digit, and leaves in `ends` where those of each value end. */
static void distribute(struct keyed *items, struct keyed *spare, uint32_t count, unsigned shift,
                       uint32_t ends[DIGITS])
{
    memset(ends, 0, DIGITS * sizeof *ends);
    for (uint32_t i = 0; i < count; i++)
        ends[(items[i].key >> shift) % DIGITS]++;
    for (uint32_t digit = 0, start = 0; digit < DIGITS; digit++) {
        const uint32_t length = ends[digit];
        ends[digit] = start;
        start += length;
    }
    for (uint32_t i = 0; i < count; i++)
        spare[ends[(items[i].key >> shift) % DIGITS]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
}

/* The highest digit goes first, so that the rest is sorted in runs that fit in the cache. */
static void sort_runs(struct keyed *items, struct keyed *spare, uint32_t count, struct task *task)
{
    ARRAY(struct range) runs = {0};
    array_push(&runs, (struct range){0, count});
    while (runs.count && task_goes_on(task, range_length(array_last(&runs)))) {
        const struct range run = runs.items[--runs.count];
        const unsigned shift = first_digit(items + run.begin, range_length(run));
        if (shift == NO_ID)
            continue;
        uint32_t ends[DIGITS];
        distribute(items + run.begin, spare, range_length(run), shift, ends);
        for (uint32_t digit = 0, begin = run.begin; digit < DIGITS && shift > 0; digit++) {
            const struct range part = {begin, run.begin + ends[digit]};
            if (range_length(part) > FEW)
                array_push(&runs, part);
            else
                insertion_sort(items + part.begin, range_length(part));
            begin = part.end;
        }
    }
    free(runs.items);
}

bool sort_keyed_in_task(struct keyed *items, uint32_t count, struct task *task)
{
    if (count <= FEW) {
        insertion_sort(items, count);
        return task_goes_on(task, count);
    }
    struct keyed *spare = alloc(count, sizeof *spare);
    sort_runs(items, spare, count, task);
    free(spare);
    return !task->is_cancelled;
}

void sort_keyed(struct keyed *items, uint32_t count)
{
    sort_keyed_in_task(items, count, &(struct task){0});
}

void sort_by_first_field(void *items, uint32_t count, size_t size)
{
    char *unsorted = alloc_copy(items, count, size);
    struct keyed *order = alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&order[i].key, unsorted + i * size, sizeof order[i].key);
        order[i].id = i;
    }
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, unsorted + order[i].id * size, size);
    free(order);
    free(unsorted);
}

/* Its first bytes, as a number that orders as they do. The lowest byte is 0 if the string ends among them. */
static uint64_t key_of_string(const char *string)
{
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof key; i++) {
        key = key << CHAR_BIT | (unsigned char)*string;
        string += *string != '\0';
    }
    return key;
}

/* Items whose strings are known to begin alike. */
struct tie {
    struct keyed *items;
    uint32_t count;
    size_t common_bytes;
};

typedef ARRAY(struct tie) tie_list;

/* Sorts by the next few bytes, and lists the ties that they leave. */
static void break_tie(struct tie tie, const char *const *strings, tie_list *ties, struct task *task)
{
    for (uint32_t i = 0; i < tie.count && task_goes_on(task, 1); i++) {
        __builtin_prefetch(strings[tie.items[MIN_OF(i + PREFETCH_DISTANCE, tie.count - 1)].id] +
                           tie.common_bytes);
        tie.items[i].key = key_of_string(strings[tie.items[i].id] + tie.common_bytes);
    }
    if (!sort_keyed_in_task(tie.items, tie.count, task))
        return;
    for (uint32_t begin = 0, end = 0; begin < tie.count; begin = end) {
        const uint64_t key = tie.items[begin].key;
        end = end_of_run(tie.items, tie.count, begin);
        if (end - begin > 1 && (key & UCHAR_MAX) != 0)
            array_push(ties, (struct tie){tie.items + begin, end - begin, tie.common_bytes + sizeof key});
    }
}

bool sort_by_string(struct keyed *items, uint32_t count, const char *const *strings, struct task *task)
{
    tie_list ties = {0};
    array_push(&ties, (struct tie){items, count, 0});
    while (ties.count && !task->is_cancelled)
        break_tie(ties.items[--ties.count], strings, &ties, task);
    free(ties.items);
    return !task->is_cancelled;
}

uint64_t key_descending(double figure)
{
    if (isnan(figure))
        return UINT64_MAX;
    /* The bits of a double order as its size does. Adding zero turns -0 into 0. */
    uint64_t bits;
    figure += 0.0;
    memcpy(&bits, &figure, sizeof bits);
    return figure < 0 ? bits : INT64_MAX - bits;
}

uint32_t count_below(const void *items, uint32_t count, size_t size, uint64_t key)
{
    /* Which half it is cannot be foreseen, so that is worked out with no branch. */
    uint32_t low = 0;
    while (count > 0) {
        const uint32_t half = count / 2;
        const bool is_below = *(const uint64_t *)((const char *)items + (low + half) * size) < key;
        low += is_below * (count - half);
        count = half;
    }
    return low;
}
