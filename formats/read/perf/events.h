/* Turns perf's events into metrics, alike for its recordings and its text. Each event that has samples
 * is a metric. Where a processor has several kinds of core, perf opens an event once for each kind, and
 * the sum of those parts is a metric too. Nothing else is added together. A lone event, whole or in
 * parts, also gives the metric `samples`. */
#ifndef NCPROF_FORMATS_READ_PERF_EVENTS_H
#define NCPROF_FORMATS_READ_PERF_EVENTS_H

#include "formats/read/common/reader.h"
#include "formats/read/perf/unsampled.h"
#include "formats/read/perf/waits.h"

/* What an event's samples say of time. */
enum event_role {
    EVENT_OTHER,
    EVENT_CLOCK,  /* each stands for as much CPU time as its period */
    EVENT_CYCLES, /* each stands for some */
    EVENT_SWITCH, /* the thread leaves the processor */
    EVENT_WAIT,   /* the thread has been off it for the period */
};

struct perf_event {
    bool has_periods; /* if not, each sample weighs 1 */
    enum event_role role;
    double interval; /* of CPU time between samples, if a frequency was asked for; or else 0 */
    struct series series;
};

struct perf_count {
    uint32_t event, sample; /* the latter is the builder's */
    double period;
    struct thread_moment moment;
};

struct perf_events {
    struct reader *reader;
    struct builder *builder; /* the reader's, or that of an edition */
    struct dictionary names; /* numbered as `list` is */
    ARRAY(struct perf_event) list;
    uint32_t sampled; /* how many of them have samples */
    struct waits waits;
    uint32_t switches;     /* the event that the waits come from, or NO_ID */
    bool skips_switches;   /* it was sampled only at some */
    bool gave_up_switches; /* or only for a while */

    /* Only in a recording by ncprof, whose events count even with no samples. */
    struct span own_run;
    struct unsampled unsampled; /* of its first event */
    struct series missing;      /* the same, once it is being finished */
};

static inline bool perf_events_are_own(const struct perf_events *events)
{
    return events->own_run.begin > 0;
}

struct perf_events perf_events_new(struct reader *reader);
/* One that can be finished into that builder, which is a builder_copy of the reader's. */
struct perf_events perf_events_copy(const struct perf_events *events, struct builder *builder);
void perf_events_free(struct perf_events *events);

enum event_role perf_event_role(struct text name);

/* Finds the event, or adds it. `name` is as perf spells it, such as "cpu-clock/freq=499/u". */
uint32_t perf_events_find(struct perf_events *events, struct text name, bool has_periods);

/* Counts one of perf's samples towards one of the builder's. Too many events set the reader's error. */
void perf_events_count(struct perf_events *events, struct perf_count count);

/* Defines the metrics; the default is the first of processor time, or else the first. Call it once. Returns
 * whether any sample was counted. */
bool perf_events_finish(struct perf_events *events);

/* Whether the samples of time or cycles leave out the kernel. */
bool perf_events_are_of_user_code(const struct perf_events *events);

/* For perf_events_finish: adds the metrics off-cpu and wall if there are waits, and says how busy the run
 * was. */
void perf_events_add_waits(struct perf_events *events);

#endif
