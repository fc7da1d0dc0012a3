/* Nests the spans of a trace into stacks, with their times. */
#ifndef NCPROF_FORMATS_READ_V8_TRACE_SPANS_H
#define NCPROF_FORMATS_READ_V8_TRACE_SPANS_H

#include "formats/read/common/reader.h"

/* Times are in nanoseconds. */
struct trace_span {
    double begin, end; /* the end is UNKNOWN in an event that only opens the span */
    uint32_t thread;   /* counted from 0 */
    uint32_t kind;     /* NO_ID in an event that closes the thread's latest open span, at `begin` */
};

/* Spans of one kind have the same function and the same label `detail`. */
struct span_kind {
    struct text name, detail;
};

struct trace_spans {
    ARRAY(struct trace_span) list;
    ARRAY(struct span_kind) kinds;
};

/* Adds the metric and its samples. `labels` has a set for each thread. Returns false on error. */
bool trace_spans_build(struct trace_spans *spans, const uint32_t *labels, struct reader *reader);

#endif
