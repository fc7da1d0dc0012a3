#include "formats/symbols/container.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/scan.h"
#include "formats/input/files.h"

struct code_search {
    uint64_t address;
    bool is_found;
};

/* START-END r-xp ... */
static bool read_mapping(void *context, struct text line)
{
    struct code_search *search = context;
    uint64_t start, end;
    if (scan_hex(&line, &start) && scan_literal(&line, "-") && scan_hex(&line, &end) &&
        text_holds(scan_word(&line), "x"))
        search->is_found |= search->address >= start && search->address < end;
    return !search->is_found;
}

/* The line lists the process's ids from the outermost namespace in. */
static bool read_own_pid(void *context, struct text line)
{
    uint32_t *pid = context;
    if (!scan_literal(&line, "NSpid:"))
        return true;
    for (uint64_t number; scan_blanks(&line) && scan_integer(&line, &number);)
        *pid = (uint32_t)number;
    return false;
}

static bool leads_to_same(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* A service with a private /tmp has the same root, and other mounts. */
static bool sees_other_files(uint32_t pid, const char *root)
{
    char mounts[48];
    snprintf(mounts, sizeof mounts, "/proc/%" PRIu32 "/ns/mnt", pid);
    return stat(root, &(struct stat){0}) == 0 &&
           !(leads_to_same(root, "/") && leads_to_same(mounts, "/proc/self/ns/mnt"));
}

struct container container_of(uint32_t pid, uint64_t address)
{
    const struct container none = {.own_pid = pid};
    struct container container = none;
    snprintf(container.root, sizeof container.root, "/proc/%" PRIu32 "/root", pid);
    if (!sees_other_files(pid, container.root))
        return none;
    struct code_search search = {address};
    proc_visit_lines(read_mapping, &search, "/proc/%" PRIu32 "/maps", pid);
    proc_visit_lines(read_own_pid, &container.own_pid, "/proc/%" PRIu32 "/status", pid);
    return search.is_found ? container : none;
}

struct text container_root_in(const char *path)
{
    const struct text whole = text_of(path);
    struct text rest = whole;
    uint64_t pid;
    const bool has_root =
        scan_literal(&rest, "/proc/") && scan_integer(&rest, &pid) && scan_literal(&rest, "/root");
    return text_head(whole, has_root ? whole.length - rest.length : 0);
}

char *container_resolve(const char *path)
{
    char *resolved = container_root_in(path).length ? NULL : realpath(path, NULL);
    return resolved ? resolved : alloc_string(path);
}
