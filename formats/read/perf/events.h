/* Turns perf's events into metrics, alike for its recordings and its text. Each event that has samples
 * is a metric. Where a processor has several kinds of core, perf opens an event once for each kind, and
 * the sum of those parts is a metric too. Nothing else is added together. A lone event, whole or in
 * parts, also gives the metric `samples`. */
#ifndef NCPROF_FORMATS_READ_PERF_EVENTS_H
#define NCPROF_FORMATS_READ_PERF_EVENTS_H

#include "formats/read/common/reader.h"

/* What an event has counted towards one of the builder's samples. */
struct perf_tally {
    double weight, samples;
};

/* Its figures wait here, since a recording names its events only at its end. */
struct perf_event {
    bool has_periods; /* if not, each sample weighs 1 */
    double samples;
    ARRAY(struct perf_tally) tallies;
};

/* Set `reader` and zero the rest. perf_events_finish releases what it holds. */
struct perf_events {
    struct reader *reader;
    struct dictionary names; /* numbered as `list` is */
    ARRAY(struct perf_event) list;
    uint32_t sampled; /* how many of them have samples */
};

/* Finds the event, or adds it. `name` is as perf spells it, such as "cpu-clock/freq=499/u". */
uint32_t perf_events_find(struct perf_events *events, struct text name, bool has_periods);

/* Counts one of perf's samples towards one of the builder's. Too many events set the reader's error. */
void perf_events_count(struct perf_events *events, uint32_t event, uint32_t sample, double period);

/* Defines the metrics; the default is the first of processor time, or else the first. Call it once,
 * after an error too. Returns whether any sample was counted. */
bool perf_events_finish(struct perf_events *events);

#endif
