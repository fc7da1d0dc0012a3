/* Settles the homes that nothing in their names or paths has shown to be the user's or a library's, by how
 * they are called. They are taken a family at a time, such as all of com.acme. A family is the user's if
 *
 * - it holds the entry point, or any other code of the user's;
 * - the user's code calls a private package of it; or
 * - threads and frameworks mostly come to it first, and it neither calls nor is called by the entry point's.
 *
 * Any other is a dependency. */
#ifndef NCPROF_CORE_RUNTIMES_DEPENDENCIES_H
#define NCPROF_CORE_RUNTIMES_DEPENDENCIES_H

#include "core/model/profile.h"

/* The profile must have its totals. Afterwards no home is open, and each function has FUNCTION_LIBRARY
 * unless it is the user's. If the task is cancelled, the profile is good only for freeing. */
void dependencies_settle(struct profile *profile, struct task *task);

#endif
