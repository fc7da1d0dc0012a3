#include "formats/record/linux/proc.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "formats/input/files.h"

enum { PATH_BYTES = 96 };

static bool add_first_line(void *context, struct text line)
{
    buffer_add(context, line);
    return false;
}

long proc_kernel_setting(const char *name, long otherwise)
{
    struct buffer line = {0};
    proc_visit_lines(add_first_line, &line, "/proc/sys/kernel/%s", name);
    const long value = line.length ? strtol(buffer_string(&line), NULL, 10) : otherwise;
    buffer_free(&line);
    return value;
}

struct status_query {
    const char *key;
    uint64_t number;
};

static bool seek_key(void *context, struct text line)
{
    struct status_query *query = context;
    return !(scan_literal(&line, query->key) && scan_literal(&line, ":") &&
             parse_integer(scan_word(&line), &query->number));
}

uint32_t proc_status_number(uint32_t tid, const char *key)
{
    struct status_query query = {key, NO_ID};
    proc_visit_lines(seek_key, &query, "/proc/%u/status", (unsigned)tid);
    return (uint32_t)query.number;
}

void proc_add_name(struct buffer *to, uint32_t tid)
{
    proc_visit_lines(add_first_line, to, "/proc/%u/comm", (unsigned)tid);
}

id_list proc_threads(uint32_t pid)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%u/task", (unsigned)pid);
    return folder_numbers(path);
}

/* Not every kernel lists a thread's children, so each process is asked for its parent. */
id_list proc_family(uint32_t pid)
{
    id_list all = folder_numbers("/proc"), family = {0};
    uint32_t *parents = alloc_ids(all.count);
    for (uint32_t i = 0; i < all.count; i++)
        if (all.items[i] != pid && all.items[i] != (uint32_t)getpid())
            parents[i] = proc_status_number(all.items[i], "PPid");
    array_push(&family, pid);
    for (uint32_t member = 0; member < family.count; member++)
        for (uint32_t i = 0; i < all.count; i++)
            if (parents[i] == family.items[member])
                array_push(&family, all.items[i]);
    free(parents);
    free(all.items);
    return family;
}

int proc_open_state(uint32_t pid)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%u/stat", (unsigned)pid);
    return open(path, O_RDONLY | O_CLOEXEC);
}

/* PID (NAME) STATE, and 17 fields later the number of threads. The first thread is a zombie from its own end
 * until that of the last. */
bool proc_has_ended(int state)
{
    enum { FIELDS_BEFORE_THREADS = 16 };
    char bytes[1024];
    const ssize_t length = pread(state, bytes, sizeof bytes, 0);
    struct text line = {bytes, (size_t)MAX_OF(length, 0)}, fields;
    if (!scan_after_last(&line, ")", &fields))
        return true;
    const bool is_zombie = text_is(scan_word(&fields), "Z");
    for (int i = 0; i < FIELDS_BEFORE_THREADS; i++)
        scan_word(&fields);
    return is_zombie && text_is(scan_word(&fields), "1");
}
