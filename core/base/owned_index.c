#include "core/base/owned_index.h"

void owned_index_add(struct owned_index *index, struct owned_kind kind, uint32_t owner, const void *key,
                     uint32_t id)
{
    while (index->owners.count <= owner)
        array_push(&index->owners, (struct owner){0});
    struct owner *list = &index->owners.items[owner];
    if (list->count == kind.most_listed) {
        hash_index_add(&index->rest, kind.hash(key), id);
        return;
    }
    if (list->count > 0)
        *ids_at(&index->earlier, id) = list->last;
    *list = (struct owner){id, list->count + 1};
}

void owned_index_free(struct owned_index *index)
{
    free(index->owners.items);
    free(index->earlier.items);
    hash_index_free(&index->rest);
}
