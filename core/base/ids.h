/* Lists of ids. */
#ifndef NCPROF_CORE_BASE_IDS_H
#define NCPROF_CORE_BASE_IDS_H

#include "core/base/alloc.h"

/* The caller frees the items. */
static inline id_list ids_copy(const id_list *ids)
{
    id_list copy = *ids;
    array_unshare(&copy);
    return copy;
}

/* The place of that item, until the list next grows. It is lengthened with NO_ID to have one. */
static inline uint32_t *ids_at(id_list *ids, uint32_t position)
{
    while (ids->count <= position)
        array_push(ids, NO_ID);
    return &ids->items[position];
}

#endif
