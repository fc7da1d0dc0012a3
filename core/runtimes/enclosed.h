/* Folded stacks often have only names, so the kernel's and the C library's inner functions look like the
 * user's. But the kernel, an allocator, a lock, a collector and a compiler call nothing of the user's. So a
 * function that stacks reach only by way of one of those is a part of it. */
#ifndef NCPROF_CORE_RUNTIMES_ENCLOSED_H
#define NCPROF_CORE_RUNTIMES_ENCLOSED_H

#include "core/model/profile.h"

/* Moves each such function that has no file or binary to the home of what encloses it. The profile must have
 * its totals. */
void enclosed_move_home(struct profile *profile, struct task *task);

#endif
