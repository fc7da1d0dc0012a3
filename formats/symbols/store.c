#include "formats/symbols/store.h"

#include <assert.h>
#include <pthread.h>

#include "core/base/id_map.h"
#include "core/base/sort.h"
#include "formats/symbols/code_map.h"
#include "formats/symbols/container.h"

struct binary_store {
    struct code_store interface; /* first, so that a pointer to it is one to the whole */
    pthread_mutex_t lock;
    ARRAY(struct binary *) binaries;
    struct dictionary paths; /* with links resolved, to the latest of `binaries` from each */
    struct binary *vdso;
    struct dictionary source_files;
    struct id_map map_numbers; /* from binaries to positions in `maps` */
    ARRAY(struct code_map *) maps;
};

struct line_search {
    struct binary_store *store;
    const struct keyed *asked; /* by address; the ids are positions in `lines` */
    struct frame_line *lines;
};

static void keep_line(void *context, uint32_t which, struct file_line found)
{
    const struct line_search *search = context;
    struct dictionary *files = &search->store->source_files;
    search->lines[search->asked[which].id] =
        (struct frame_line){dictionary_keep(files, found.file).start, found.line};
}

static bool look_up_lines(const struct module *module, const uint64_t *offsets, uint32_t count,
                          struct frame_line *lines, const struct progress *progress)
{
    if (!binary_is_intact(module->binary))
        return true;
    struct keyed *asked = alloc(count, sizeof *asked);
    uint32_t in_code = 0;
    for (uint32_t i = 0; i < count; i++)
        if (binary_address_of_offset(module->binary, offsets[i], &asked[in_code].key))
            asked[in_code++].id = i;
    sort_keyed(asked, in_code);
    uint64_t *addresses = alloc(in_code, sizeof *addresses);
    for (uint32_t i = 0; i < in_code; i++)
        addresses[i] = asked[i].key;
    struct line_search search = {(struct binary_store *)module->store, asked, lines};
    const struct address_query query = {addresses, in_code, keep_line, &search, progress};
    const bool is_done = binary_find_lines(module->binary, &query);
    free(addresses);
    free(asked);
    return is_done;
}

static bool decode(const struct module *module, const struct code_request *request, struct code *code,
                   struct task *task, struct error *error)
{
    struct binary_store *store = (struct binary_store *)module->store;
    if (!binary_is_intact(module->binary))
        return error_set(error, "%s has been written over since the profile was opened.", module->path);
    const uint32_t number = id_map_number(&store->map_numbers, (uintptr_t)module->binary);
    if (number == store->maps.count)
        array_push(&store->maps, code_map_new(module->binary));
    return code_map_read(store->maps.items[number], request, code, task, error);
}

static bool find_lines(const struct module *module, const uint64_t *offsets, uint32_t count,
                       struct frame_line *lines, const struct progress *progress)
{
    binary_store_lock((struct binary_store *)module->store);
    const bool is_done = look_up_lines(module, offsets, count, lines, progress);
    binary_store_unlock((struct binary_store *)module->store);
    return is_done;
}

static bool read_code(const struct module *module, const struct code_request *request, struct code *code,
                      struct task *task, struct error *error)
{
    binary_store_lock((struct binary_store *)module->store);
    const bool is_done = decode(module, request, code, task, error);
    binary_store_unlock((struct binary_store *)module->store);
    return is_done;
}

static void destroy(struct code_store *interface)
{
    struct binary_store *store = (struct binary_store *)interface;
    for (uint32_t i = 0; i < store->binaries.count; i++)
        binary_close(store->binaries.items[i]);
    binary_close(store->vdso);
    for (uint32_t i = 0; i < store->maps.count; i++)
        code_map_free(store->maps.items[i]);
    free(store->maps.items);
    id_map_free(&store->map_numbers);
    free(store->binaries.items);
    dictionary_free(&store->paths);
    dictionary_free(&store->source_files);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

struct binary_store *binary_store_hold(struct binary_store *store)
{
    if (!store) {
        store = alloc_zeroed(1, sizeof *store);
        store->interface = (struct code_store){find_lines, read_code, destroy};
        pthread_mutex_init(&store->lock, NULL);
    }
    code_store_hold(&store->interface);
    return store;
}

void binary_store_release(struct binary_store *store)
{
    code_store_release(&store->interface);
}

void binary_store_lock(struct binary_store *store)
{
    pthread_mutex_lock(&store->lock);
}

void binary_store_unlock(struct binary_store *store)
{
    pthread_mutex_unlock(&store->lock);
}

static bool is_still_at(const struct binary *binary, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == binary->status.st_dev &&
           status.st_ino == binary->status.st_ino && binary_is_intact(binary);
}

struct binary *binary_store_open(struct binary_store *store, const char *path, struct error *error)
{
    char *resolved = container_resolve(path);
    uint32_t *latest = dictionary_value(&store->paths, text_of(resolved));
    free(resolved);
    if (*latest != NO_ID && is_still_at(store->binaries.items[*latest], path))
        return store->binaries.items[*latest];
    struct binary *binary = binary_open(path, error);
    if (binary) {
        *latest = store->binaries.count;
        array_push(&store->binaries, binary);
    }
    return binary;
}

struct binary *binary_store_vdso(struct binary_store *store)
{
    if (!store->vdso)
        store->vdso = binary_open_vdso();
    return store->vdso;
}

void binary_store_attach(struct binary_store *store, struct binary *binary, struct module_spec *module)
{
    assert(binary);
    module->store = &store->interface;
    module->binary = binary;
}
