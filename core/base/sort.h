/* Sorts ids by a number, in linear time. */
#ifndef NCPROF_CORE_BASE_SORT_H
#define NCPROF_CORE_BASE_SORT_H

#include "core/base/alloc.h"

struct keyed {
    uint64_t key;
    uint32_t id;
};

/* Smallest key first. Equal keys keep their order. */
void sort_keyed(struct keyed *items, uint32_t count);

/* A key that puts larger figures first, and unknown ones last. */
uint64_t key_descending(double figure);

#endif
