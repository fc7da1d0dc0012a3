#include "core/base/cores.h"

#include <sched.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/control_groups.h"

uint64_t cores_of_control_groups(const char *membership, const char *mount)
{
    static const struct group_limit quotas[] = {
        {"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"},
        {"", "cpu.max"},
        {0},
    };
    return control_groups_lowest(membership, mount, quotas);
}

static unsigned cores_in_mask(void)
{
#ifdef CPU_COUNT
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) == 0)
        return (unsigned)CPU_COUNT(&mask);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

unsigned cores_available(void)
{
    const uint64_t quota = cores_of_control_groups(OWN_CONTROL_GROUPS, CONTROL_GROUPS_MOUNT);
    const unsigned allowed = cores_in_mask();
    return quota > 0 && quota < allowed ? (unsigned)quota : allowed;
}
