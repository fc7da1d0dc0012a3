#include "formats/record/linux/census.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>

#include "core/base/scan.h"
#include "formats/input/files.h"
#include "formats/read/perf/layout.h"
#include "formats/record/linux/proc.h"
#include "formats/symbols/binary.h"

struct visit {
    struct census *census;
    struct buffer *to;
    uint32_t pid;
};

/* Empties the path. */
static struct build_id build_at(struct buffer *path, uint64_t inode)
{
    struct build_id id = {0};
    struct stat status;
    if (stat(buffer_string(path), &status) == 0 && status.st_ino == inode) {
        struct binary *binary = binary_open(buffer_string(path), &(struct error){0});
        if (binary) {
            id = binary->build_id;
            binary_close(binary);
        }
    }
    buffer_cut(path, 0);
    return id;
}

/* The file at its path may be a newer one, but /proc still leads to the old. */
static struct build_id find_build(uint32_t pid, const struct mapped_area *area)
{
    struct buffer path = {0};
    buffer_printf(&path, "/proc/%" PRIu32 "/root%.*s", pid, TEXT_ARGS(area->path));
    struct build_id id = build_at(&path, area->inode);
    if (id.size == 0) {
        buffer_printf(&path, "/proc/%" PRIu32 "/exe", pid);
        id = build_at(&path, area->inode);
    }
    if (id.size == 0) {
        buffer_printf(&path, "/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64, pid, area->start, area->end);
        id = build_at(&path, area->inode);
    }
    buffer_free(&path);
    return id;
}

static struct build_id build_of(struct census *census, uint32_t pid, const struct mapped_area *area)
{
    const uint64_t key[] = {area->major, area->minor, area->inode};
    const uint32_t file = dictionary_add(&census->files, (struct text){(const char *)key, sizeof key});
    if (file == census->builds.count)
        array_push(&census->builds, find_build(pid, area));
    return census->builds.items[file];
}

/* START-END r-xp OFFSET MAJOR:MINOR INODE PATH */
static bool parse_area(struct text line, struct mapped_area *area)
{
    if (!scan_hex(&line, &area->start) || !scan_literal(&line, "-") || !scan_hex(&line, &area->end))
        return false;
    area->is_data = !text_holds(scan_word(&line), "x");
    if (!scan_hex(&line, &area->offset) || !scan_blanks(&line) || !scan_hex(&line, &area->major) ||
        !scan_literal(&line, ":") || !scan_hex(&line, &area->minor) ||
        !parse_integer(scan_word(&line), &area->inode))
        return false;
    area->path = line.length ? text_head(line, PATH_MAX - 1) : text_of("//anon");
    return true;
}

/* ncprof needs only the code. perf looks for a file's unwind tables among its other mappings. */
static bool visit_mapping(void *context, struct text line)
{
    const struct visit *visit = context;
    struct mapped_area area = {0};
    if (!parse_area(line, &area) || (area.is_data && !area.inode))
        return true;
    if (area.inode && !area.is_data)
        area.build_id = build_of(visit->census, visit->pid, &area);
    write_user_area(visit->to, visit->pid, &area);
    return true;
}

/* A first thread that has ended has no mappings, so the others are asked too. */
bool census_of_process(struct census *census, struct buffer *to, uint32_t pid)
{
    id_list threads = proc_threads(pid);
    const size_t before = to->length;
    bool is_allowed = true;
    for (uint32_t i = 0; i < threads.count && to->length == before && is_allowed; i++)
        is_allowed = proc_visit_lines(visit_mapping, &(struct visit){census, to, pid},
                                      "/proc/%" PRIu32 "/maps", threads.items[i]) ||
                     errno != EACCES;
    free(threads.items);
    return is_allowed;
}

/* ADDRESS TYPE NAME. The address is 0 where it is kept secret. */
static bool visit_kernel_symbol(void *context, struct text line)
{
    struct mapped_area area = {.end = UINT64_MAX};
    scan_hex(&line, &area.start);
    scan_word(&line);
    const struct text name = scan_word(&line);
    if (!text_is(name, "_text") && !text_is(name, "_stext"))
        return true;
    area.offset = area.start;
    area.path = text_of(text_is(name, "_text") ? KERNEL_MODULE_NAME "_text" : KERNEL_MODULE_NAME "_stext");
    if (area.start)
        write_kernel_area(context, &area);
    return false;
}

/* NAME SIZE USERS DEPENDANTS STATE ADDRESS */
static bool visit_kernel_module(void *context, struct text line)
{
    struct buffer path = {0};
    const struct text name = scan_word(&line);
    buffer_printf(&path, "[%.*s]", TEXT_ARGS(name));
    uint64_t size, start;
    const bool has_size = parse_integer(scan_word(&line), &size);
    for (int i = 0; i < 3; i++)
        scan_word(&line);
    if (has_size && scan_address(&line, &start) && start)
        write_kernel_area(context, &(struct mapped_area){start, start + size, .path = buffer_text(&path)});
    buffer_free(&path);
    return true;
}

void census_of_kernel(struct buffer *to)
{
    proc_visit_lines(visit_kernel_symbol, to, "/proc/kallsyms");
    proc_visit_lines(visit_kernel_module, to, "/proc/modules");
}

void census_free(struct census *census)
{
    dictionary_free(&census->files);
    free(census->builds.items);
}
