#include "core/base/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/control_groups.h"
#include "core/base/limits.h"
#include "core/base/scan.h"

uint64_t memory_of_control_groups(const char *membership, const char *mount)
{
    static const struct group_limit limits[] = {
        {"memory", "memory.limit_in_bytes"},
        {"", "memory.max"},  /* where it is killed */
        {"", "memory.high"}, /* where it is throttled */
        {0},
    };
    return control_groups_lowest(membership, mount, limits);
}

static uint64_t lowest_ulimit(void)
{
    struct rlimit space = {RLIM_INFINITY}, data = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    const rlim_t lowest = MIN_OF(space.rlim_cur, data.rlim_cur);
    return lowest == RLIM_INFINITY ? UINT64_MAX : lowest;
}

uint64_t memory_available(void)
{
    /* Reading a dozen of the kernel's files for each load would take longer than a small one does. */
    static _Atomic uint64_t of_groups;
    if (of_groups == 0)
        of_groups = memory_of_control_groups(OWN_CONTROL_GROUPS, CONTROL_GROUPS_MOUNT);
    uint64_t bytes = of_groups;
    const long pages = sysconf(_SC_PHYS_PAGES);
    if (pages > 0)
        bytes = MIN_OF(bytes, (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE));
    const uint64_t ulimit = lowest_ulimit();
    return MIN_OF(bytes, ulimit);
}

uint64_t memory_for_load(void)
{
    return memory_available() / LIMIT_MEMORY_DIVISOR;
}

#ifdef __APPLE__
uint64_t memory_in_use(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss;
}
#else
/* Not getrusage, whose peak survives exec, and so may be that of whatever started us. */
uint64_t memory_in_use(void)
{
    char room[128];
    struct text pages = read_kernel_file("/proc/self/statm", room, sizeof room);
    uint64_t resident, of_files;
    scan_word(&pages);
    if (!parse_integer(scan_word(&pages), &resident) || !parse_integer(scan_word(&pages), &of_files))
        return 0;
    return (resident - MIN_OF(of_files, resident)) * (uint64_t)sysconf(_SC_PAGESIZE);
}
#endif
