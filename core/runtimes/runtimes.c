#include "core/runtimes/runtimes.h"

#include <assert.h>

#include "core/base/id_map.h"
#include "core/base/scan.h"
#include "core/text/name_parts.h"

enum { NO_ROLE = 0, LONGEST_KNOWN = 64 };

/* What a module's or file's path says of the functions in it. */
enum origin { FROM_LIBRARY = 1, FROM_SYSTEM = 2, FROM_SCRIPT = 4, FROM_GO = 8, FROM_STUBS = 16 };

struct classifier {
    struct dictionary names, prefixes; /* to roles */
    /* For a first byte and the low bits of a second, a bit for each length of a prefix that starts so,
     * and bit 0 for any whole name. */
    uint64_t lengths[256][32];
    struct id_map origins; /* from a path's address, since equal strings have equal pointers */
};

static uint64_t *lengths_for(struct classifier *classifier, struct text name)
{
    const unsigned char first = name.length > 0 ? (unsigned char)name.start[0] : 0;
    const unsigned char second = name.length > 1 ? (unsigned char)name.start[1] : 0;
    return &classifier->lengths[first][second & 31];
}

static void learn(struct classifier *classifier)
{
    for (uint32_t role = 1; role < role_count; role++) {
        for (struct text rest = text_of(roles[role].names); rest.length;) {
            struct text name = text_head(rest, text_find_byte(rest, '|'));
            rest = text_from(rest, name.length + 1);
            const bool is_prefix = scan_suffix(&name, "*");
            assert(!is_prefix || (name.length >= 2 && name.length < LONGEST_KNOWN));
            *dictionary_value(is_prefix ? &classifier->prefixes : &classifier->names, name) = role;
            *lengths_for(classifier, name) |= UINT64_C(1) << (is_prefix ? name.length : 0);
        }
    }
}

static uint32_t look_up(const struct dictionary *dictionary, struct text name)
{
    const uint32_t number = dictionary_find(dictionary, name);
    return number != NO_ID ? dictionary->entries.items[number].value : NO_ROLE;
}

static uint32_t role_of_name(struct classifier *classifier, struct text name)
{
    const uint64_t lengths = *lengths_for(classifier, name);
    if (lengths == 0)
        return NO_ROLE;
    const struct text symbol = name_without_suffix(name);
    uint32_t role = look_up(&classifier->names, symbol);
    for (size_t length = MIN_OF(symbol.length, LONGEST_KNOWN - 1); length > 0 && role == NO_ROLE; length--)
        if (lengths >> length & 1)
            role = look_up(&classifier->prefixes, text_head(symbol, length));
    return role;
}

/* A return type or a preface ends in a space, and only a template can have a bracket before that. Parsing
 * every name would add much to the load. */
static bool may_start_with_words(struct text name)
{
    const size_t space = text_find_byte(name, ' ');
    if (space == TEXT_NOT_FOUND)
        return false;
    return space < text_find_byte(name, '(') || text_find_byte(name, '<') != TEXT_NOT_FOUND;
}

/* The roles list names without a return type, and a thunk plays the part of the function behind it. */
static struct text listed_name(struct text name)
{
    if (!may_start_with_words(name))
        return name;
    const struct name_parts parts = name_parse(name);
    if (parts.return_type.length == 0 && parts.parameters.length == 0)
        return name;
    return text_from(name, (size_t)(parts.package.start - name.start));
}

static bool holds_any(const char *path, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(path, *parts))
            return true;
    return false;
}

static unsigned origin_of(struct classifier *classifier, const char *path)
{
    static const char *const script_endings[] = {".py",  ".js", ".mjs", ".cjs",  ".ts", ".scm",
                                                 ".php", ".rb", ".hs",  ".java", ".lua"};
    uint32_t origin = id_map_get(&classifier->origins, (uintptr_t)path);
    if (origin != NO_ID)
        return origin;
    origin = 0;
    if (holds_any(path, system_paths))
        origin = FROM_SYSTEM | FROM_LIBRARY;
    else if (holds_any(path, library_paths))
        origin = FROM_LIBRARY;
    for (size_t i = 0; i < COUNT_OF(script_endings); i++)
        if (text_ends(text_of(path), script_endings[i]))
            origin |= FROM_SCRIPT;
    if (text_ends(text_of(path), ".go"))
        origin |= FROM_GO;
    if (strstr(path, system_call_library))
        origin |= FROM_STUBS;
    id_map_set(&classifier->origins, (uintptr_t)path, origin);
    return origin;
}

static bool may_play(const struct function *function, unsigned origin, enum runtime runtime)
{
    const bool is_kernel = function->flags & FUNCTION_KERNEL;
    switch (runtime) {
    case RUNTIME_KERNEL:
        return is_kernel;
    case RUNTIME_SYSTEM:
        return !is_kernel && origin & FROM_SYSTEM && !(origin & FROM_SCRIPT);
    case RUNTIME_C:
        return !(origin & (FROM_SCRIPT | FROM_GO));
    case RUNTIME_GO:
        return !(origin & FROM_SCRIPT);
    case RUNTIME_GUILE:
        return !*function->file || origin & FROM_LIBRARY;
    case RUNTIME_JVM:
        /* Java's names have a package, and the JVM's own are in its library. */
        if (name_parse(text_of(function->name)).package.length)
            return true;
        return !(origin & FROM_SCRIPT) && (!*function->module || origin & FROM_LIBRARY);
    case RUNTIME_GHC:
        return !*function->file || text_holds(text_of(function->file), ".hs") || function->file[0] == '<' ||
               text_ends(text_of(function->file), ".c");
    default:
        return !(origin & FROM_SCRIPT) || origin & FROM_LIBRARY;
    }
}

static void classify(struct classifier *classifier, struct function *function)
{
    const unsigned origin = origin_of(classifier, function->module) | origin_of(classifier, function->file);
    uint32_t role = role_of_name(classifier, listed_name(text_of(function->name)));
    if (role != NO_ROLE && !may_play(function, origin, roles[role].runtime))
        role = NO_ROLE;
    if (role == NO_ROLE && origin & FROM_STUBS)
        role = role_of_name(classifier, text_of("syscall"));
    function->role = (uint16_t)role;
    if (role != NO_ROLE || origin & FROM_LIBRARY || function->flags & FUNCTION_KERNEL)
        function->flags |= FUNCTION_LIBRARY;
}

void runtimes_classify(struct profile *profile)
{
    struct classifier *classifier = alloc_zeroed(1, sizeof *classifier);
    learn(classifier);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        classify(classifier, &profile->functions.items[i]);
    dictionary_free(&classifier->names);
    dictionary_free(&classifier->prefixes);
    id_map_free(&classifier->origins);
    free(classifier);
}

static bool applies(const struct role *role, enum metric_kind kind)
{
    /* Memory belongs to whoever asked for it, not to the allocator that it all passes through. */
    if (kind == METRIC_MEMORY)
        return role->category == CATEGORY_PROFILER;
    if (role->category == CATEGORY_WAITING)
        return kind != METRIC_CPU || role->trait == TRAIT_IDLE;
    if (role->trait == TRAIT_STUB)
        return kind == METRIC_WALL;
    return role->category != CATEGORY_PROGRAM;
}

static enum category category_of(const struct function *function, enum metric_kind kind)
{
    if (applies(&roles[function->role], kind))
        return roles[function->role].category;
    return function->flags & FUNCTION_KERNEL ? CATEGORY_KERNEL : CATEGORY_PROGRAM;
}

uint8_t *runtimes_categories(const struct profile *profile, uint32_t metric)
{
    uint8_t *categories = alloc(profile->functions.count, 1);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        categories[i] =
            (uint8_t)category_of(profile_function(profile, i), profile->metrics.items[metric].kind);
    return categories;
}
