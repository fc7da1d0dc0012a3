/* Follows threads off the processor and back. A wait begins with a sample of a context switch, which has the
 * stack. It ends with a record of the switch back, or with another thread's sample that names this one as the
 * next. Failing both, it ends when the thread is next seen, which is too late by as long as the thread has
 * run since. */
#ifndef NCPROF_FORMATS_READ_PERF_WAITS_H
#define NCPROF_FORMATS_READ_PERF_WAITS_H

#include "core/base/id_map.h"
#include "formats/read/common/series.h"

/* What a recording can say of a thread, beside its samples. */
enum switching {
    SWITCH_IN,
    SWITCH_PREEMPTED, /* it has just left the processor, and is still ready to run */
    SWITCH_EXIT,
};

/* Set `builder`, and zero the rest. */
struct waits {
    struct builder *builder;
    ARRAY(struct thread_clock) threads;
    struct id_map by_tid;
    struct id_map copies;     /* of samples, with a state among their labels */
    struct id_map label_sets; /* likewise */
    double latest;

    struct series off;
    double overstated; /* the length of the waits whose end was not recorded */
    bool has_switch_ins;

    double running;        /* time on a processor between the first and the last sign of each thread */
    struct series between; /* the same, by thread, while there is no sample to say what ran */
    bool has_running_samples;
};

struct thread_moment {
    uint32_t tid;
    double time;
};

/* `sample` is the builder's. */
void waits_begin(struct waits *waits, struct thread_moment moment, uint32_t sample);
void waits_switch(struct waits *waits, struct thread_moment moment, enum switching switching);

/* For any other sample, which shows that the thread is running. Unless switches say how long it has run since
 * the last, that is taken to be at most `interval`. */
void waits_see(struct waits *waits, struct thread_moment moment, double interval);

/* Ends the waits that go on, with the recording. */
void waits_finish(struct waits *waits);

/* Fills `running` with the time between waits, under a frame that stands for whatever ran. */
void waits_add_running(const struct waits *waits, struct series *running);

/* Once the frames have their names, takes the scheduler's own off the waits. */
void waits_prune(const struct waits *waits);

struct waits waits_copy(const struct waits *waits, struct builder *builder);
void waits_free(struct waits *waits);

#endif
