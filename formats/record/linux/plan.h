/* Which events to sample, found by asking the kernel what it has and allows. */
#ifndef NCPROF_FORMATS_RECORD_LINUX_PLAN_H
#define NCPROF_FORMATS_RECORD_LINUX_PLAN_H

#include <linux/perf_event.h>

#include "formats/record/recorder.h"

enum sampled { SAMPLED_RUNNING, SAMPLED_SWITCHES, SAMPLED_KINDS };

struct plan {
    struct perf_event_attr events[SAMPLED_KINDS];
    unsigned count; /* without the right to sample the kernel, there are no switches */
    id_list processors;
    struct buffer shortfall;
};

/* Free the plan either way. */
bool plan_make(struct plan *plan, const struct recorder_options *options, struct error *error);
void plan_free(struct plan *plan);

/* Copies as much of the stack as buffers of that size have room for. */
void plan_fit_stacks(struct plan *plan, size_t ring_bytes);

/* As perf spells it. */
const char *plan_event_name(const struct plan *plan, enum sampled kind);

/* An event that counts nothing, and needs no more rights than any other. */
struct perf_event_attr plan_idle_event(void);

/* A descriptor, or -1 with errno set. The thread 0 is the caller. */
int event_open(const struct perf_event_attr *event, uint32_t tid, uint32_t processor);

/* Says why an event could not be opened on that process, and returns false. */
bool event_explain_refusal(int cause, uint32_t pid, struct error *error);

#endif
