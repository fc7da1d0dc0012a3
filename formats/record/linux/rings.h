/* The buffers that the kernel writes records to, one for each event on each processor, so that a flood of
 * switches costs no other samples. Each belongs to an idle event on ncprof itself, so that it outlasts any of
 * the threads that are sampled. */
#ifndef NCPROF_FORMATS_RECORD_LINUX_RINGS_H
#define NCPROF_FORMATS_RECORD_LINUX_RINGS_H

#include "formats/record/linux/plan.h"

struct ring {
    int descriptor;
    struct perf_event_mmap_page *control; /* the first page of its mapping */
    const char *bytes;
    size_t size; /* a power of two */
    enum sampled kind;
    uint32_t processor;
};

typedef ARRAY(struct ring) ring_list;

/* They are as large as the user may lock. */
bool rings_open(ring_list *rings, const struct plan *plan, struct error *error);
void rings_close(ring_list *rings);

/* Positions only grow. The records from the tail up to the head are yet to be read. */
static inline uint64_t ring_tail(const struct ring *ring)
{
    return ring->control->data_tail;
}

static inline uint64_t ring_head(const struct ring *ring)
{
    return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static inline void ring_release(const struct ring *ring, uint64_t tail)
{
    __atomic_store_n(&ring->control->data_tail, tail, __ATOMIC_RELEASE);
}

/* Records are made of whole words, so no word runs over the end of the buffer. */
static inline uint64_t ring_word(const struct ring *ring, uint64_t position)
{
    uint64_t word;
    memcpy(&word, ring->bytes + (position & (ring->size - 1)), sizeof word);
    return word;
}

void ring_copy(const struct ring *ring, uint64_t position, size_t length, struct buffer *to);

#endif
