#include "core/base/sort.h"

#include <math.h>
#include <string.h>

enum { FEW = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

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

static void distribute(const struct keyed *from, struct keyed *to, uint32_t count, unsigned shift)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void sort_keyed(struct keyed *items, uint32_t count)
{
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    struct keyed *spare = alloc(count, sizeof *spare), *from = items;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((differing >> shift) % DIGITS) {
            struct keyed *to = from == items ? spare : items;
            distribute(from, to, count, shift);
            from = to;
        }
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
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
