/* Copies lists of ids. */
#ifndef NCPROF_CORE_BASE_IDS_H
#define NCPROF_CORE_BASE_IDS_H

#include <string.h>

#include "core/base/alloc.h"

/* The caller frees the items. */
static inline id_list ids_copy(const id_list *ids)
{
    id_list copy = {0};
    if (ids->count) {
        array_reserve(&copy, ids->count);
        memcpy(copy.items, ids->items, ids->count * sizeof *ids->items);
        copy.count = ids->count;
    }
    return copy;
}

#endif
