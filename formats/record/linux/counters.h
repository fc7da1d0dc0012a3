/* The open events: each of the plan's, on each thread that was there at the start, for each processor. Later
 * threads and processes inherit them. */
#ifndef NCPROF_FORMATS_RECORD_LINUX_COUNTERS_H
#define NCPROF_FORMATS_RECORD_LINUX_COUNTERS_H

#include "formats/record/linux/rings.h"

/* A zeroed one has none. */
struct counters {
    ARRAY(int) descriptors[SAMPLED_KINDS];
};

/* Returns 0, or the cause of its failure. */
int counters_attach(struct counters *counters, const struct plan *plan, const ring_list *rings, uint32_t tid);

/* The time or cycles of all the threads so far, sampled or not. */
uint64_t counters_read(const struct counters *counters);

/* Stops sampling that kind, in every thread. */
void counters_close(struct counters *counters, enum sampled kind);
void counters_free(struct counters *counters);

#endif
