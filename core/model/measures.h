/* What a metric measures, as far as that decides whether it may be added to another or compared with it.
 * Names do not decide it: perf's cpu-clock is pprof's cpu, while Go has one name for two kinds of delay. */
#ifndef NCPROF_CORE_MODEL_MEASURES_H
#define NCPROF_CORE_MODEL_MEASURES_H

#include "core/model/profile.h"

/* The name of the metric of waits that a recording can have beside its CPU time. */
#define METRIC_NAME_OFF_CPU "off-cpu"

/* Values for a metric's `measures`. Any other phrase will do as well, where one reader alone needs it. */
#define MEASURES_CPU_TIME "CPU time"
#define MEASURES_WALL_TIME "time by the clock"
#define MEASURES_INSTRUCTIONS "instructions executed"
#define MEASURES_THREADS "threads"
#define MEASURES_GOROUTINES "goroutines"
#define MEASURES_LOCK_HOLDERS "waits for locks by who held them (a mutex profile)"
#define MEASURES_WAITERS "waits by who waited (a block profile)"

/* Fills in `measures` where the reader did not and the profile shows it, and the profile's `sampling`. */
void measures_infer(struct profile *profile);

/* Whether what is known of one rules out the other. */
bool measures_conflict(const struct metric *a, const struct metric *b);

/* Whether the metric could be of anything in its unit, as the weights of folded stacks can. */
bool measure_is_unstated(const struct metric *metric);

/* Whether it counts what was there at some moments, and so says nothing of time. */
bool measure_is_census(const struct metric *metric);

/* What one of the metric's `samples` is called. */
static inline const char *observation_word(const struct metric *metric)
{
    return metric->kind == METRIC_DELAY ? "wait" : "sample";
}

/* A phrase to follow "measures", or "" if the metric's name is all that is known. */
const char *measure_in_words(const struct metric *metric);

/* Whether both profiles are known to have been sampled at different rates. */
bool sampling_differs(const struct profile *a, const struct profile *b);

#endif
