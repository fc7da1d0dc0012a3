#include "formats/record/linux/counters.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool add_counter(struct counters *counters, const struct perf_event_attr *event,
                        const struct ring *ring, uint32_t tid)
{
    const int descriptor = event_open(event, tid, ring->processor);
    if (descriptor < 0)
        return false;
    array_push(&counters->descriptors[ring->kind], descriptor);
    return ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, ring->descriptor) == 0 &&
           (event->enable_on_exec || ioctl(descriptor, PERF_EVENT_IOC_ENABLE, 0) == 0);
}

int counters_attach(struct counters *counters, const struct plan *plan, const ring_list *rings, uint32_t tid)
{
    for (uint32_t i = 0; i < rings->count; i++) {
        const struct ring *ring = &rings->items[i];
        if (ring->kind < plan->count && !add_counter(counters, &plan->events[ring->kind], ring, tid))
            return errno;
    }
    return 0;
}

uint64_t counters_read(const struct counters *counters)
{
    uint64_t sum = 0, count;
    for (uint32_t i = 0; i < counters->descriptors[SAMPLED_RUNNING].count; i++)
        if (read(counters->descriptors[SAMPLED_RUNNING].items[i], &count, sizeof count) == sizeof count)
            sum += count;
    return sum;
}

/* Closing can be slow, so all are stopped first. */
void counters_close(struct counters *counters, enum sampled kind)
{
    for (uint32_t i = 0; i < counters->descriptors[kind].count; i++)
        ioctl(counters->descriptors[kind].items[i], PERF_EVENT_IOC_DISABLE, 0);
    for (uint32_t i = 0; i < counters->descriptors[kind].count; i++)
        close(counters->descriptors[kind].items[i]);
    counters->descriptors[kind].count = 0;
}

void counters_free(struct counters *counters)
{
    for (enum sampled kind = 0; kind < SAMPLED_KINDS; kind++) {
        counters_close(counters, kind);
        free(counters->descriptors[kind].items);
    }
}
