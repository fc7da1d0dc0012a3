/* A queue that gives the smallest key first. A zeroed one is empty, and its owner frees the items. */
#ifndef NCPROF_CORE_BASE_HEAP_H
#define NCPROF_CORE_BASE_HEAP_H

#include "core/base/sort.h"

typedef ARRAY(struct keyed) heap;

void heap_add(heap *queue, struct keyed item);

/* It must not be empty. */
struct keyed heap_take(heap *queue);

#endif
