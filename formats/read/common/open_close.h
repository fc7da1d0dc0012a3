/* Frames that open and close over time, turned into a tree of the stacks that were open. Events at one
 * instant may come in any order. */
#ifndef NCPROF_FORMATS_READ_COMMON_OPEN_CLOSE_H
#define NCPROF_FORMATS_READ_COMMON_OPEN_CLOSE_H

#include "formats/read/common/reader.h"

struct event {
    double at;
    double end; /* of the frame that it opens; worked out here */
    uint32_t frame;
    bool opens;
};

typedef ARRAY(struct event) event_list;

/* A stack that events have opened. */
struct context {
    uint32_t parent, frame; /* NO_ID for the empty stack, which comes first */
    uint32_t depth;
    double weight; /* how long it was the whole of what was open, or UNKNOWN if it never was */
};

typedef ARRAY(struct context) context_list;

/* The events are in order of time, and are changed. Frames that are never closed last until `end`. Returns
 * false after setting the reader's error. The caller frees the contexts either way. */
bool events_nest(event_list *events, double end, context_list *contexts, struct reader *reader);

#endif
