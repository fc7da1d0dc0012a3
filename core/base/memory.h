/* How much memory this process may have, and how much it holds. */
#ifndef NCPROF_CORE_BASE_MEMORY_H
#define NCPROF_CORE_BASE_MEMORY_H

#include <stdint.h>

/* In bytes: the machine's, or less under a ulimit or in a control group. */
uint64_t memory_available(void);

/* The most that a load may take. */
uint64_t memory_for_load(void);

/* In bytes, without the files that it has mapped, which the system can take back. */
uint64_t memory_in_use(void);

/* In bytes, as control_groups_lowest gives it. */
uint64_t memory_of_control_groups(const char *membership, const char *mount);

#endif
