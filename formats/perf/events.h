/* Turns perf's events into metrics, alike for its recordings and its text. Each event that has samples
 * is a metric, and none is ever added to another. A lone event also gives the metric `samples`. */
#ifndef NCPROF_PERF_EVENTS_H
#define NCPROF_PERF_EVENTS_H

#include "core/model/builder.h"

struct perf_event {
    uint32_t metric;  /* NO_ID until its first sample */
    bool has_periods; /* if not, each sample weighs 1 */
    double samples;
};

/* Set `builder` and zero the rest. perf_events_finish releases what it holds. */
struct perf_events {
    struct builder *builder;
    struct dictionary names; /* numbered as `list` is */
    ARRAY(struct perf_event) list;
    ARRAY(double) hits; /* for each of the builder's samples */
};

/* Finds the event, or adds it. `name` is as perf spells it, such as "cpu-clock/freq=499/u". */
uint32_t perf_events_find(struct perf_events *events, struct text name, bool has_periods);

/* Counts one of perf's samples towards one of the builder's. */
void perf_events_count(struct perf_events *events, uint32_t event, uint32_t sample, double period);

/* Defines the metrics; the default is the first of processor time, or else the first. Call it once,
 * after an error too. Returns whether any sample was counted. */
bool perf_events_finish(struct perf_events *events);

/* The name without modifiers or terms: "cycles" for "cycles:ppp", "cycles/period=9/" and "cpu/cycles/u". */
struct text perf_event_plain_name(struct text name);

#endif
