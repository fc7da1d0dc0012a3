#include "core/base/heap.h"

#include <assert.h>

/* Ids settle ties, so that the order does not depend on the heap's shape. */
static bool comes_before(struct keyed a, struct keyed b)
{
    return a.key != b.key ? a.key < b.key : a.id < b.id;
}

void heap_add(heap *queue, struct keyed item)
{
    uint32_t at = queue->count;
    array_push(queue, item);
    for (; at > 0 && comes_before(item, queue->items[(at - 1) / 2]); at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = item;
}

struct keyed heap_take(heap *queue)
{
    assert(queue->count > 0);
    const struct keyed first = queue->items[0], last = queue->items[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; child = 2 * at + 1) {
        if (child + 1 < queue->count && comes_before(queue->items[child + 1], queue->items[child]))
            child++;
        if (!comes_before(queue->items[child], last))
            break;
        queue->items[at] = queue->items[child];
        at = child;
    }
    queue->items[at] = last;
    return first;
}
