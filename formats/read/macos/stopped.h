/* spindump marks the samples of a thread that was running or runnable, so the others get the state "not
 * running". Old versions mark nothing, and which kind a report is shows only at its end. */
#ifndef NCPROF_FORMATS_READ_MACOS_STOPPED_H
#define NCPROF_FORMATS_READ_MACOS_STOPPED_H

#include "core/model/builder.h"

struct stopped_thread {
    uint32_t labels, reserved; /* the thread's own set, and the one for its rows without a mark */
};

/* It starts zeroed. */
struct stopped {
    ARRAY(struct stopped_thread) threads;
    bool in_thread, has_marks;
};

void stopped_begin_thread(struct stopped *stopped, struct builder *builder, uint32_t labels);
void stopped_end_thread(struct stopped *stopped);

/* The label set for a row's own cost, or NO_LABELS for the thread's. */
uint32_t stopped_labels(struct stopped *stopped, struct text row);

/* Defines the sets, and frees it. */
void stopped_finish(struct stopped *stopped, struct builder *builder);

#endif
