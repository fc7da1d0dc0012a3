#include "core/base/memory.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/limits.h"
#include "core/base/scan.h"

/* The kernel gives each of these files in one read. Empty if it is not there. */
static struct text read_small_file(const char *path, char *room, size_t size)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return text_of("");
    const ssize_t length = read(descriptor, room, size);
    close(descriptor);
    return (struct text){room, length > 0 ? (size_t)length : 0};
}

/* A group is bound by those above it too. In a container only the topmost of the folders may exist. */
static uint64_t lowest_limit(const char *mount, const char *controller, struct text group, const char *file)
{
    uint64_t lowest = UINT64_MAX;
    struct buffer path = {0};
    struct text child;
    scan_suffix(&group, "/");
    do {
        char room[32];
        uint64_t limit;
        buffer_cut(&path, 0);
        buffer_printf(&path, "%s%s%.*s/%s", mount, controller, TEXT_ARGS(group), file);
        struct text contents = read_small_file(buffer_string(&path), room, sizeof room);
        if (scan_integer(&contents, &limit))
            lowest = MIN_OF(lowest, limit);
    } while (scan_after_last(&group, "/", &child));
    buffer_free(&path);
    return lowest;
}

/* The line is ID:CONTROLLERS:GROUP. Version 2 of control groups names no controllers. */
static uint64_t limit_of_group(struct text line, const char *mount)
{
    struct text id, controllers;
    if (!scan_until(&line, ":", &id) || !scan_until(&line, ":", &controllers))
        return UINT64_MAX;
    if (text_is(controllers, "memory"))
        return lowest_limit(mount, "/memory", line, "memory.limit_in_bytes");
    if (controllers.length)
        return UINT64_MAX;
    const uint64_t killed_at = lowest_limit(mount, "", line, "memory.max");
    const uint64_t throttled_at = lowest_limit(mount, "", line, "memory.high");
    return MIN_OF(killed_at, throttled_at);
}

uint64_t memory_of_control_groups(const char *membership, const char *mount)
{
    char room[8192];
    struct text rest = read_small_file(membership, room, sizeof room);
    uint64_t lowest = UINT64_MAX;
    for (struct text line; scan_until(&rest, "\n", &line);) {
        const uint64_t limit = limit_of_group(line, mount);
        lowest = MIN_OF(lowest, limit);
    }
    return lowest;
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
    uint64_t bytes = memory_of_control_groups("/proc/self/cgroup", "/sys/fs/cgroup");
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
    struct text pages = read_small_file("/proc/self/statm", room, sizeof room);
    uint64_t resident, of_files;
    scan_word(&pages);
    if (!parse_integer(scan_word(&pages), &resident) || !parse_integer(scan_word(&pages), &of_files))
        return 0;
    return (resident - MIN_OF(of_files, resident)) * (uint64_t)sysconf(_SC_PAGESIZE);
}
#endif
