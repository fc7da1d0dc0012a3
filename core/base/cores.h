/* How many processor cores this process may use. */
#ifndef NCPROF_CORE_BASE_CORES_H
#define NCPROF_CORE_BASE_CORES_H

#include <stdint.h>

/* The machine's, or fewer under an affinity mask or a control group's quota. At least one. */
unsigned cores_available(void);

/* The quota in whole cores, as control_groups_lowest gives it. */
uint64_t cores_of_control_groups(const char *membership, const char *mount);

#endif
