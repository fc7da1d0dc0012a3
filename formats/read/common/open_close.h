/* Frames that open and close over time, turned into a tree of the stacks that were open. Events at one
 * instant may come in any order. */
#ifndef NCPROF_FORMATS_READ_COMMON_OPEN_CLOSE_H
#define NCPROF_FORMATS_READ_COMMON_OPEN_CLOSE_H

#include "formats/read/common/prefix_tree.h"
#include "formats/read/common/reader.h"

struct frame_event {
    double at;
    double end; /* of the frame that it opens; worked out here */
    uint32_t frame;
    bool opens;
};

typedef ARRAY(struct frame_event) event_list;

/* The stacks that events have opened. The empty one comes first. A zeroed set has none. */
struct open_stacks {
    struct prefix_tree tree;
    ARRAY(double) weights; /* how long each was the whole of what was open, or UNKNOWN if it never was */
    struct track track;    /* when, in the events' own unit, with stacks for samples */
};

void open_stacks_free(struct open_stacks *stacks);

/* The events are in order of time, and are changed. Frames that are never closed last until `end`. Returns
 * false after setting the reader's error. The caller frees the stacks either way. */
bool events_nest(event_list *events, double end, struct open_stacks *stacks, struct reader *reader);

#endif
