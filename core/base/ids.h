/* Ids, and lists of them. */
#ifndef NCPROF_CORE_BASE_IDS_H
#define NCPROF_CORE_BASE_IDS_H

#include "core/base/alloc.h"

/* In the place of one id, where there was more than one. */
#define SEVERAL_IDS (NO_ID - 1)

/* `sole` starts as NO_ID, and stays the id for as long as no other is offered. */
static inline void id_offer(uint32_t *sole, uint32_t id)
{
    *sole = *sole == NO_ID || *sole == id ? id : SEVERAL_IDS;
}

static inline void ids_reverse(uint32_t *ids, uint32_t count)
{
    for (uint32_t low = 0, high = count; low + 1 < high; low++, high--) {
        const uint32_t id = ids[low];
        ids[low] = ids[high - 1];
        ids[high - 1] = id;
    }
}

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
