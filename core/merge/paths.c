#include "core/merge/paths.h"

#include "core/base/buffer.h"
#include "core/base/scan.h"

static bool is_separator(char byte)
{
    return byte == '/' || byte == '\\';
}

/* Takes the last name off a path. What remains is its folder, which ends in a separator or is empty. */
static struct text take_name(struct text *path)
{
    size_t end = path->length;
    while (end > 0 && is_separator(path->start[end - 1]))
        end--;
    size_t begin = end;
    while (begin > 0 && !is_separator(path->start[begin - 1]))
        begin--;
    const struct text name = text_from(text_head(*path, end), begin);
    path->length = begin;
    return name;
}

static struct text folder_of(struct text path)
{
    take_name(&path);
    return path;
}

static void add_ends(struct paths *paths, struct path *path)
{
    struct text rest = text_of(path->text);
    struct buffer key = {0};
    uint32_t end = NO_ID;
    path->first_end = paths->ends.count;
    for (struct text name = take_name(&rest); name.length && path->length < LONGEST_END;
         name = take_name(&rest)) {
        buffer_set(&key, (struct text){(const char *)&end, sizeof end});
        buffer_add(&key, name);
        end = dictionary_add(&paths->end_keys, buffer_text(&key));
        array_push(&paths->ends, end);
        path->length++;
    }
    buffer_free(&key);
}

uint32_t paths_add(struct paths *paths, const char *text)
{
    if (!*text)
        return NO_ID;
    const uint32_t id = dictionary_add(&paths->texts, text_of(text));
    if (id == paths->list.count) {
        array_push(&paths->list, (struct path){dictionary_key(&paths->texts, id).start, .least_end = 1,
                                               .last_owner = NO_ID});
        add_ends(paths, &paths->list.items[id]);
    }
    struct path *path = &paths->list.items[id];
    if (path->last_owner != paths->profiles) {
        path->last_owner = paths->profiles;
        path->profiles++;
        array_push(&paths->current, id);
    }
    return id;
}

/* Such as <string> and [kernel.kallsyms]. */
static bool is_no_file(const struct path *path)
{
    return path->text[0] == '<' || path->text[0] == '[';
}

/* The top of a file system, a drive or a URL's scheme: what lies under it need not belong together. */
static bool is_top(struct text folder)
{
    const bool is_relative = folder.length == 0;
    const struct text name = take_name(&folder);
    return !is_relative && (name.length == 0 || text_ends(name, ":"));
}

enum { HOLDS_A_FILE = 1, HOLDS_ONE_FOLDER = 2, HOLDS_TWO_FOLDERS = 4 };

static uint32_t *contents_of(struct dictionary *folders, struct text folder)
{
    uint32_t *contents = dictionary_value(folders, folder);
    if (*contents == NO_ID)
        *contents = 0;
    return contents;
}

/* Only folders that hold files count as being held. */
static void count_file(struct dictionary *folders, struct text folder)
{
    uint32_t *contents = contents_of(folders, folder);
    const bool is_new = !(*contents & HOLDS_A_FILE);
    *contents |= HOLDS_A_FILE;
    if (is_new && folder.length && !is_top(folder)) {
        uint32_t *parent = contents_of(folders, folder_of(folder));
        *parent |= *parent & HOLDS_ONE_FOLDER ? HOLDS_TWO_FOLDERS : HOLDS_ONE_FOLDER;
    }
}

static bool is_of_the_program(const struct dictionary *folders, struct text folder)
{
    const uint32_t id = dictionary_find(folders, folder);
    return id != NO_ID && folders->entries.items[id].value & (HOLDS_A_FILE | HOLDS_TWO_FOLDERS);
}

static bool holds_digit(struct text name)
{
    for (size_t i = 0; i < name.length; i++)
        if (is_digit(name.start[i]))
            return true;
    return false;
}

static bool holds_version(struct text name)
{
    for (size_t i = 2; i < name.length; i++)
        if (is_digit(name.start[i - 2]) && name.start[i - 1] == '.' && is_digit(name.start[i]))
            return true;
    return false;
}

/* Whether what lies under a folder of this name moves by itself, as a dependency does when it is upgraded.
 * A file's own folder can have a number that is no version: api/v2/, s3/. */
static bool moves_by_itself(struct text name, bool holds_the_file)
{
    return text_ends(name, "-packages") || text_is(name, "node_modules") || text_is(name, "vendor") ||
           (holds_the_file ? holds_version(name) : holds_digit(name));
}

/* Such a file is named by its folder, unless that is a numbered release. */
static bool stands_for_folder(struct text path)
{
    const struct text name = take_name(&path), folder = take_name(&path);
    return (text_is(name, "__init__.py") || text_is(name, "mod.rs")) && folder.length && !holds_digit(folder);
}

/* Climbs to the outermost folder that is of the program. The end stops short of any that moves by itself. */
static uint32_t find_least_end(const struct dictionary *folders, const struct path *path)
{
    struct text folder = folder_of(text_of(path->text));
    uint32_t least = stands_for_folder(text_of(path->text)) ? 2 : 1, fixed = 1;
    for (uint32_t length = 2; length <= path->length && !is_top(folder); length++) {
        const struct text name = take_name(&folder);
        if (fixed == length - 1 && !moves_by_itself(name, length == 2))
            fixed = length;
        if (!is_top(folder) && is_of_the_program(folders, folder))
            least = MAX_OF(least, fixed);
    }
    return least;
}

void paths_end_profile(struct paths *paths)
{
    struct dictionary folders = {0};
    bool has_folders = false;
    for (uint32_t i = 0; i < paths->current.count; i++) {
        const struct path *path = &paths->list.items[paths->current.items[i]];
        const struct text folder = folder_of(text_of(path->text));
        has_folders |= folder.length > 0;
        if (!is_no_file(path))
            count_file(&folders, folder);
    }
    for (uint32_t i = 0; i < paths->current.count; i++) {
        struct path *path = &paths->list.items[paths->current.items[i]];
        const uint32_t least = find_least_end(&folders, path);
        path->least_end = MAX_OF(path->least_end, least);
        path->is_bare |= !has_folders;
    }
    dictionary_free(&folders);
    paths->current.count = 0;
    paths->profiles++;
}

void paths_free(struct paths *paths)
{
    free(paths->list.items);
    free(paths->ends.items);
    free(paths->current.items);
    dictionary_free(&paths->texts);
    dictionary_free(&paths->end_keys);
}
