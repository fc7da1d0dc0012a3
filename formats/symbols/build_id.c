#include "formats/symbols/build_id.h"

#include <unistd.h>

#include "core/base/scan.h"

struct build_id build_id_of(struct text bytes)
{
    struct build_id id = {0};
    bool is_zero = true;
    for (; id.size < MIN_OF(bytes.length, BUILD_ID_BYTES); id.size++) {
        id.bytes[id.size] = (uint8_t)bytes.start[id.size];
        is_zero &= id.bytes[id.size] == 0;
    }
    return is_zero ? (struct build_id){0} : id;
}

struct build_id build_id_parse(struct text digits)
{
    struct build_id id = {0};
    for (; digits.length; digits = text_from(digits, 2)) {
        uint64_t byte;
        if (digits.length < 2 || !parse_hex(text_head(digits, 2), &byte))
            return (struct build_id){0};
        if (id.size < BUILD_ID_BYTES)
            id.bytes[id.size++] = (uint8_t)byte;
    }
    return id;
}

void build_id_print(const struct build_id *id, struct buffer *digits)
{
    for (unsigned i = 0; i < id->size; i++)
        buffer_printf(digits, "%02x", id->bytes[i]);
}

bool build_id_same(const struct build_id *a, const struct build_id *b)
{
    return a->size && b->size && memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

static void add_link(const struct build_id *id, struct buffer *path)
{
    buffer_printf(path, "/.build-id/%02x/", id->bytes[0]);
    for (unsigned i = 1; i < id->size; i++)
        buffer_printf(path, "%02x", id->bytes[i]);
}

void build_id_debug_path(const struct build_id *id, struct buffer *path)
{
    buffer_set(path, text_of(DEBUG_FOLDER));
    add_link(id, path);
    buffer_add_string(path, ".debug");
}

void build_id_cache_path(const struct build_id *id, const char *name, struct buffer *path)
{
    const char *folder = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    buffer_cut(path, 0);
    if (folder)
        buffer_add_string(path, folder);
    else
        buffer_printf(path, "%s/.debug", home ? home : "");
    add_link(id, path);
    buffer_printf(path, "/%s", name);
}

/* The folder in which older clients kept their cache is used as long as it exists. */
static void add_debuginfod_folder(struct buffer *path)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    buffer_printf(path, "%s/.debuginfod_client_cache", home ? home : "");
    if (access(buffer_string(path), F_OK) == 0)
        return;
    buffer_cut(path, 0);
    if (caches && *caches)
        buffer_printf(path, "%s/debuginfod_client", caches);
    else
        buffer_printf(path, "%s/.cache/debuginfod_client", home ? home : "");
}

void build_id_debuginfod_path(const struct build_id *id, const char *name, struct buffer *path)
{
    const char *folder = getenv("DEBUGINFOD_CACHE_PATH");
    buffer_set(path, text_of(folder ? folder : ""));
    if (path->length == 0)
        add_debuginfod_folder(path);
    buffer_add_string(path, "/");
    build_id_print(id, path);
    buffer_printf(path, "/%s", name);
}
