/* Reads the limits that Linux's control groups put on this process. Elsewhere there are none. */
#ifndef NCPROF_CORE_BASE_CONTROL_GROUPS_H
#define NCPROF_CORE_BASE_CONTROL_GROUPS_H

#include <stdint.h>

#include "core/base/text.h"

#define OWN_CONTROL_GROUPS "/proc/self/cgroup"
#define CONTROL_GROUPS_MOUNT "/sys/fs/cgroup"

/* Where a group keeps a limit. With a period, the limit is the number of those, rounded up. */
struct group_limit {
    const char *controller;  /* in version 1 of control groups; "" for version 2 */
    const char *file;        /* holds the limit, and perhaps then its period */
    const char *period_file; /* or NULL */
};

/* The lowest of the limits on the groups that `membership` lists, and on those above them. `mount` is where
 * the groups are, and `limits` ends in one without a file. UINT64_MAX if there is none. */
uint64_t control_groups_lowest(const char *membership, const char *mount, const struct group_limit *limits);

/* A file that the kernel gives in one read, in `room`. Empty if it is not there. */
struct text read_kernel_file(const char *path, char *room, size_t size);

#endif
