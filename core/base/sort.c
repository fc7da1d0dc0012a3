#include "core/base/sort.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { FEW = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, BLOCK = 1 << 16, PREFETCH_DISTANCE = 8 };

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

static void distribute(const struct keyed *from, struct keyed *to, uint32_t count, unsigned shift,
                       struct task *task)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (uint32_t i = 0; i < count && !task->is_cancelled;) {
        const uint32_t block = MIN_OF(count - i, BLOCK);
        for (const uint32_t end = i + block; i < end; i++)
            to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
        task_goes_on(task, block);
    }
}

bool sort_keyed_in_task(struct keyed *items, uint32_t count, struct task *task)
{
    if (!task_goes_on(task, count))
        return false;
    if (count <= FEW) {
        insertion_sort(items, count);
        return true;
    }
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    struct keyed *spare = alloc(count, sizeof *spare), *from = items;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((differing >> shift) % DIGITS == 0)
            continue;
        struct keyed *to = from == items ? spare : items;
        distribute(from, to, count, shift, task);
        if (task->is_cancelled)
            break;
        from = to;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
    return !task->is_cancelled;
}

void sort_keyed(struct keyed *items, uint32_t count)
{
    sort_keyed_in_task(items, count, &(struct task){0});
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
        while (end < tie.count && tie.items[end].key == key)
            end++;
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
