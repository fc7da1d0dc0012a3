#include "formats/record/linux/rings.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_RING = 8 << 20, SMALLEST_RING = 64 << 10, MOST_IN_ALL = 256 << 20, WAKINGS_PER_RING = 4 };

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* Returns 0, or the cause of its failure. */
static int add_ring(ring_list *rings, enum sampled kind, uint32_t processor, size_t size)
{
    struct perf_event_attr owner = plan_idle_event();
    owner.watermark = true;
    owner.wakeup_watermark = (uint32_t)(size / WAKINGS_PER_RING);
    const int descriptor = event_open(&owner, 0, processor);
    if (descriptor < 0)
        return errno;
    char *pages = mmap(NULL, page_bytes() + size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (pages == MAP_FAILED) {
        const int cause = errno;
        close(descriptor);
        return cause;
    }
    array_push(rings, (struct ring){descriptor, (void *)pages, pages + page_bytes(), size, kind, processor});
    return 0;
}

bool rings_open(ring_list *rings, const struct plan *plan, struct error *error)
{
    size_t size = LARGEST_RING;
    while (size * plan->processors.count * plan->count > MOST_IN_ALL && size > SMALLEST_RING)
        size /= 2;
    int cause = 0;
    for (; size >= SMALLEST_RING; size /= 2) {
        cause = 0;
        for (enum sampled kind = 0; kind < plan->count; kind++)
            for (uint32_t i = 0; i < plan->processors.count && !cause; i++)
                cause = add_ring(rings, kind, plan->processors.items[i], size);
        if (!cause)
            return true;
        rings_close(rings);
    }
    return error_set(error,
                     "cannot lock memory for the samples: %s. End other recordings, or raise ulimit -l",
                     strerror(cause));
}

void rings_close(ring_list *rings)
{
    for (uint32_t i = 0; i < rings->count; i++) {
        munmap(rings->items[i].control, page_bytes() + rings->items[i].size);
        close(rings->items[i].descriptor);
    }
    free(rings->items);
    *rings = (ring_list){0};
}

void ring_copy(const struct ring *ring, uint64_t position, size_t length, struct buffer *to)
{
    const size_t start = (size_t)(position & (ring->size - 1)), first = MIN_OF(length, ring->size - start);
    buffer_add(to, (struct text){ring->bytes + start, first});
    buffer_add(to, (struct text){ring->bytes, length - first});
}
