#include "formats/symbols/lines.h"

#include "core/base/id_map.h"

struct found_line {
    const char *file;
    uint32_t line, binary;
};

struct indexed_binary {
    char *path;
    struct stat status;
    struct build_id build_id;
    struct range addresses;
    bool is_searched;
};

struct line_index {
    ARRAY(struct indexed_binary) binaries;
    ARRAY(uint64_t) addresses;
    ARRAY(struct found_line) lines; /* one for each address */
    struct dictionary modules;      /* numbered as `frames` is */
    ARRAY(struct id_map) frames;    /* from a frame's address to a position in `addresses` */
    struct dictionary files;
    uint32_t first; /* of the addresses being searched */
};

static void keep_line(void *context, uint32_t which, const char *name, struct source_place place)
{
    (void)name;
    struct line_index *index = context;
    const uint32_t file = dictionary_add(&index->files, place.file);
    index->lines.items[index->first + which].file = dictionary_key(&index->files, file).start;
    index->lines.items[index->first + which].line = place.line;
}

/* The program may well have been rebuilt while its profile was on the screen. */
static bool is_unchanged(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtime == b->st_mtime;
}

static void search(struct line_index *index, struct indexed_binary *indexed)
{
    indexed->is_searched = true;
    index->first = indexed->addresses.begin;
    const struct address_query query = {index->addresses.items + index->first,
                                        indexed->addresses.end - index->first, keep_line, index};
    struct binary *binary = binary_open(indexed->path, &(struct error){0});
    if (binary && is_unchanged(&binary->status, &indexed->status) &&
        memcmp(&binary->build_id, &indexed->build_id, sizeof binary->build_id) == 0)
        binary_find_lines(binary, &query);
    binary_close(binary);
}

static bool find(void *context, const char *module, uint64_t address, const char **file, uint32_t *line)
{
    struct line_index *index = context;
    const uint32_t number = dictionary_find(&index->modules, text_of(module));
    const uint32_t at = number == NO_ID ? NO_ID : id_map_get(&index->frames.items[number], address);
    if (at == NO_ID)
        return false;
    const struct found_line *found = &index->lines.items[at];
    if (!index->binaries.items[found->binary].is_searched)
        search(index, &index->binaries.items[found->binary]);
    if (found->line == 0)
        return false;
    *file = found->file;
    *line = found->line;
    return true;
}

static void destroy(void *context)
{
    struct line_index *index = context;
    for (uint32_t i = 0; i < index->binaries.count; i++)
        free(index->binaries.items[i].path);
    for (uint32_t i = 0; i < index->frames.count; i++)
        id_map_free(&index->frames.items[i]);
    free(index->binaries.items);
    free(index->addresses.items);
    free(index->lines.items);
    free(index->frames.items);
    dictionary_free(&index->modules);
    dictionary_free(&index->files);
    free(index);
}

struct line_index *line_index_new(struct builder *builder)
{
    struct line_index *index = alloc_zeroed(1, sizeof *index);
    builder_line_finder(builder, (struct line_finder){find, destroy, index});
    return index;
}

void line_index_add_binary(struct line_index *index, const char *path, const struct binary *binary)
{
    const struct range none = {index->addresses.count, index->addresses.count};
    array_push(&index->binaries,
               (struct indexed_binary){alloc_string(path), binary->status, binary->build_id, none});
}

bool line_index_add(struct line_index *index, const struct frame_spec *frame, uint64_t address)
{
    const uint32_t module = dictionary_add(&index->modules, frame->function.module);
    if (module == index->frames.count)
        array_push(&index->frames, (struct id_map){0});
    const uint32_t known = id_map_get(&index->frames.items[module], frame->address);
    const uint32_t binary = index->binaries.count - 1;
    if (known != NO_ID)
        return index->lines.items[known].binary == binary && index->addresses.items[known] == address;
    id_map_set(&index->frames.items[module], frame->address, index->addresses.count);
    array_push(&index->addresses, address);
    array_push(&index->lines, (struct found_line){.binary = binary});
    array_last(&index->binaries).addresses.end = index->addresses.count;
    return true;
}
