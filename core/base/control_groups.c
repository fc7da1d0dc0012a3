#include "core/base/control_groups.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/scan.h"

enum { NUMBERS_BYTES = 64 };

struct text read_kernel_file(const char *path, char *room, size_t size)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return text_of("");
    const ssize_t length = read(descriptor, room, size);
    close(descriptor);
    return (struct text){room, length > 0 ? (size_t)length : 0};
}

static struct text read_in_folder(const char *folder, const char *file, char room[NUMBERS_BYTES])
{
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, file);
    const struct text contents = read_kernel_file(buffer_string(&path), room, NUMBERS_BYTES);
    buffer_free(&path);
    return contents;
}

/* No limit is written as "max" or -1. */
static uint64_t limit_in_folder(const char *folder, const struct group_limit *limit)
{
    char room[NUMBERS_BYTES];
    uint64_t amount, period;
    struct text rest = read_in_folder(folder, limit->file, room);
    if (!scan_integer(&rest, &amount))
        return UINT64_MAX;
    if (limit->period_file)
        rest = read_in_folder(folder, limit->period_file, room);
    scan_blanks(&rest);
    if (!scan_integer(&rest, &period) || period == 0)
        return limit->period_file ? UINT64_MAX : amount;
    return amount / period + (amount % period != 0);
}

/* A group is bound by those above it too. In a container only the topmost of the folders may exist. */
static uint64_t lowest_on_path(const char *mount, struct text group, const struct group_limit *limit)
{
    uint64_t lowest = UINT64_MAX;
    struct buffer folder = {0};
    struct text child;
    scan_suffix(&group, "/");
    do {
        buffer_cut(&folder, 0);
        buffer_printf(&folder, "%s/%s%.*s", mount, limit->controller, TEXT_ARGS(group));
        const uint64_t found = limit_in_folder(buffer_string(&folder), limit);
        lowest = MIN_OF(lowest, found);
    } while (scan_after_last(&group, "/", &child));
    buffer_free(&folder);
    return lowest;
}

static bool lists_controller(struct text controllers, const char *wanted)
{
    for (struct text first; scan_until(&controllers, ",", &first);)
        if (text_is(first, wanted))
            return true;
    return text_is(controllers, wanted);
}

uint64_t control_groups_lowest(const char *membership, const char *mount, const struct group_limit *limits)
{
    char room[8192];
    struct text rest = read_kernel_file(membership, room, sizeof room);
    uint64_t lowest = UINT64_MAX;
    /* Each line is ID:CONTROLLERS:GROUP. */
    for (struct text line, id, controllers; scan_until(&rest, "\n", &line);) {
        if (!scan_until(&line, ":", &id) || !scan_until(&line, ":", &controllers))
            continue;
        for (const struct group_limit *limit = limits; limit->file; limit++) {
            if (lists_controller(controllers, limit->controller)) {
                const uint64_t found = lowest_on_path(mount, line, limit);
                lowest = MIN_OF(lowest, found);
            }
        }
    }
    return lowest;
}
