/* Works out what each function of a profile is. It goes by evidence, the strongest first:
 *
 * 1. What the file states: that a frame is the kernel's, or a thread's state.
 * 2. Where the function is from, which picks its runtime: its source file, or else its binary. In a binary
 *    that is no runtime's own, only those are tried that some name in it is a sign of.
 * 3. Its name, looked up only in that runtime's roles and, unless it is a script's, in C's.
 *
 * The format plays no part, so a profile means the same after it has been exported or merged. */
#ifndef NCPROF_CORE_RUNTIMES_IDENTIFY_H
#define NCPROF_CORE_RUNTIMES_IDENTIFY_H

#include "core/model/profile.h"

/* Sets each function's runtime, role and home, and the clues of the labels. Some homes may be left open, for
 * core/runtimes/dependencies.h. If the task is cancelled, the profile is good only for freeing. */
void runtimes_identify(struct profile *profile, struct task *task);

#endif
