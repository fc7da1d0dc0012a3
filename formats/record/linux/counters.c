#include "formats/record/linux/counters.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int add_counter(struct counters *counters, const struct plan *plan, enum sampled kind, int descriptor,
                       const struct ring *ring)
{
    uint64_t id;
    if (descriptor < 0)
        return errno;
    array_push(&counters->descriptors[kind], descriptor);
    if (ioctl(descriptor, PERF_EVENT_IOC_ID, &id) != 0 ||
        ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, ring->descriptor) != 0)
        return errno;
    id_map_set(&counters->kinds, id, kind);
    return plan->events[kind].enable_on_exec || ioctl(descriptor, PERF_EVENT_IOC_ENABLE, 0) == 0 ? 0 : errno;
}

int counters_attach(struct counters *counters, const struct plan *plan, const ring_list *rings, uint32_t tid)
{
    int cause = 0;
    for (enum sampled kind = 0; kind < plan->count; kind++)
        for (uint32_t i = 0; i < rings->count && !cause; i++)
            cause = add_counter(counters, plan, kind,
                                event_open(&plan->events[kind], tid, plan->processors.items[i]),
                                &rings->items[i]);
    return cause;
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
    id_map_free(&counters->kinds);
}
