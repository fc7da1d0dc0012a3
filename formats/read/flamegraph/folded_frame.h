/* What profilers put into the text of a folded frame beside its name: marks, source positions and threads. */
#ifndef NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_FRAME_H
#define NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_FRAME_H

#include "core/model/builder.h"
#include "core/model/threads.h"

#define FOLDED_KERNEL_MARK "_[k]"

/* Its texts are parts of the one given. */
struct frame_spec folded_frame(struct text text);

/* Whether the text, at the root of a stack, starts a process or a thread. */
bool folded_is_label(struct text text);

/* Takes those off the stack. Returns whether there were any. */
bool folded_scan_thread(struct text *stack, struct thread_spec *thread);

#endif
