/* Go's profiles keep only so many frames of a stack, and do not say where they have dropped the rest. A stack
 * was cut if it is as deep as Go allows, and its outermost function has callers in other stacks. */
#ifndef NCPROF_CORE_RUNTIMES_GO_DEPTH_H
#define NCPROF_CORE_RUNTIMES_GO_DEPTH_H

#include "core/base/task.h"
#include "core/model/profile.h"

/* The profile must have its totals. */
void go_note_cut_stacks(struct profile *profile, struct task *task);

#endif
