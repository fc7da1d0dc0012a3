#include "core/merge/match.h"

#include "core/base/id_map.h"
#include "core/base/sort.h"
#include "core/merge/namesakes.h"
#include "core/model/totals.h"

/* How many functions are dealt with between reports of progress. */
enum { REPORT_EVERY = 4096 };

/* Where a function is, as numbers. */
struct whereabouts {
    uint32_t part, module, file;
};

struct matching {
    const struct combination *all;
    struct matches *matches;
    struct whereabouts *entries; /* for each function */
    keyed_list by_name;
    struct dictionary names, formats;
    uint32_t *part_formats;

    struct paths files, module_paths;
    ARRAY(struct namesake) modules; /* each path of each part; an entry's `module` is one of these */
    uint32_t *module_sizes;         /* for each that leads a group, in how many parts it is */
};

static uint32_t add_module(struct matching *matching, struct id_map *seen, uint32_t part, const char *text)
{
    const uint32_t path = paths_add(&matching->module_paths, text);
    if (path == NO_ID)
        return NO_ID;
    if (id_map_get(seen, path) == NO_ID) {
        id_map_set(seen, path, matching->modules.count);
        array_push(&matching->modules,
                   (struct namesake){part, {.file = path, .module = NO_ID, .module_path = ""}});
    }
    return id_map_get(seen, path);
}

static void add_part(struct matching *matching, uint32_t part)
{
    const struct profile *profile = matching->all->parts[part].profile;
    struct id_map modules = {0};
    matching->part_formats[part] = dictionary_add(&matching->formats, text_of(profile->format));
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = profile_function(profile, i);
        const uint32_t number = matching->matches->starts[part] + i;
        matching->matches->functions[number] = function;
        matching->matches->leaders[number] = number;
        if (function->flags & FUNCTION_CYCLE)
            continue;
        matching->entries[number] =
            (struct whereabouts){part, add_module(matching, &modules, part, function->module),
                                 paths_add(&matching->files, stated_file(function))};
        array_push(&matching->by_name,
                   (struct keyed){dictionary_add(&matching->names, text_of(function->name)), number});
    }
    paths_end_profile(&matching->files);
    paths_end_profile(&matching->module_paths);
    id_map_free(&modules);
}

/* Modules are paired by their paths as the functions of one name are by their files. */
static void match_modules(struct matching *matching)
{
    struct pairing *pairing = pairing_new(&matching->module_paths, matching->all->is_comparison);
    group_namesakes(pairing, matching->modules.items, matching->modules.count);
    pairing_free(pairing);
    matching->module_sizes = alloc_zeroed(matching->modules.count, sizeof *matching->module_sizes);
    for (uint32_t i = 0; i < matching->modules.count; i++)
        matching->module_sizes[matching->modules.items[i].leader]++;
}

/* gprof tells static functions of one name apart only by numbers, which change from one listing to the next.
 * But it lists all of their callers. */
static uint32_t fingerprint_callers(const struct profile *profile, uint32_t function)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < totals_arc_count(profile->totals, function, CALLERS); i++) {
        const char *name =
            profile_function(profile, totals_arc(profile->totals, function, CALLERS, i)->caller)->name;
        sum += hash_bytes(name, strlen(name));
    }
    return sum;
}

static struct namesake describe_function(const struct matching *matching, uint32_t number, bool has_twins)
{
    const struct whereabouts *entry = &matching->entries[number];
    const struct function *function = matching->matches->functions[number];
    const struct profile *profile = matching->all->parts[entry->part].profile;
    struct traits traits = {
        .file = entry->file,
        .module = NO_ID,
        .module_path = function->module,
        .line = function->line,
        .tag = function->tag,
        .format = matching->part_formats[entry->part],
        .is_kernel = function->flags & FUNCTION_KERNEL,
        .is_address = function->flags & FUNCTION_UNNAMED,
        .names_package = text_ends(text_of(function->file), ".go") && strchr(function->name, '.'),
    };
    if (entry->module != NO_ID) {
        traits.module = matching->modules.items[entry->module].leader;
        traits.module_is_in_all = matching->module_sizes[traits.module] == matching->all->count;
    }
    if (has_twins && profile->body == BODY_ARCS && function->line == 0)
        traits.callers = fingerprint_callers(profile, number - matching->matches->starts[entry->part]);
    return (struct namesake){entry->part, traits};
}

/* Whether some part has the name twice. Those of one part come together. */
static bool has_twins(const struct matching *matching, const struct keyed *named, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (matching->entries[named[i - 1].id].part == matching->entries[named[i].id].part)
            return true;
    return false;
}

static void match_name(const struct matching *matching, struct pairing *pairing, const struct keyed *named,
                       uint32_t count)
{
    if (matching->entries[named[0].id].part == matching->entries[named[count - 1].id].part)
        return;
    const bool twins = has_twins(matching, named, count);
    struct namesake *namesakes = alloc(count, sizeof *namesakes);
    for (uint32_t i = 0; i < count; i++)
        namesakes[i] = describe_function(matching, named[i].id, twins);
    group_namesakes(pairing, namesakes, count);
    for (uint32_t i = 0; i < count; i++)
        matching->matches->leaders[named[i].id] = named[namesakes[i].leader].id;
    free(namesakes);
}

static bool match_names(const struct matching *matching)
{
    const struct keyed *named = matching->by_name.items;
    const uint32_t count = matching->by_name.count;
    struct pairing *pairing = pairing_new(&matching->files, matching->all->is_comparison);
    bool goes_on = true;
    for (uint32_t begin = 0, end = 0; begin < count && goes_on; begin = end) {
        end = end_of_run(named, count, begin);
        match_name(matching, pairing, named + begin, end - begin);
        if (begin / REPORT_EVERY != end / REPORT_EVERY)
            goes_on = combination_goes_on(matching->all, UNKNOWN);
    }
    pairing_free(pairing);
    return goes_on;
}

/* Cycles are numbered anew in each run, so they are known by their members. */
static void match_cycles(const struct combination *all, struct matches *matches)
{
    const uint32_t count = matches->starts[all->count];
    uint32_t *cycles = alloc_ids(count); /* for each leader, the cycle that it was first seen in */
    uint32_t *takers = alloc_ids(count); /* for each cycle, the last part to have one that is the same */
    for (uint32_t part = 0; part < all->count; part++) {
        const uint32_t begin = matches->starts[part], end = matches->starts[part + 1];
        for (uint32_t i = begin; i < end; i++) {
            if (matches->functions[i]->cycle == NO_ID)
                continue;
            const uint32_t ours = begin + matches->functions[i]->cycle, theirs = cycles[matches->leaders[i]];
            if (theirs != NO_ID && matches->leaders[ours] == ours && takers[theirs] != part) {
                matches->leaders[ours] = theirs;
                takers[theirs] = part;
            }
        }
        for (uint32_t i = begin; i < end; i++)
            if (matches->functions[i]->cycle != NO_ID && cycles[matches->leaders[i]] == NO_ID)
                cycles[matches->leaders[i]] = matches->leaders[begin + matches->functions[i]->cycle];
    }
    free(cycles);
    free(takers);
}

static void matching_free(struct matching *matching)
{
    free(matching->entries);
    free(matching->by_name.items);
    free(matching->part_formats);
    free(matching->modules.items);
    free(matching->module_sizes);
    dictionary_free(&matching->names);
    dictionary_free(&matching->formats);
    paths_free(&matching->files);
    paths_free(&matching->module_paths);
}

bool match_functions(const struct combination *all, struct matches *matches)
{
    uint32_t *starts = alloc_zeroed((size_t)all->count + 1, sizeof *starts);
    for (uint32_t i = 0; i < all->count; i++)
        starts[i + 1] = starts[i] + all->parts[i].profile->functions.count;
    const uint32_t count = starts[all->count];
    *matches = (struct matches){starts, alloc_ids(count), alloc(count, sizeof(const struct function *))};
    struct matching matching = {all, matches, alloc(count, sizeof *matching.entries),
                                .part_formats = alloc_ids(all->count)};
    bool goes_on = true;
    for (uint32_t i = 0; i < all->count && goes_on; i++) {
        add_part(&matching, i);
        goes_on = combination_goes_on(all, UNKNOWN);
    }
    if (goes_on) {
        match_modules(&matching);
        sort_keyed(matching.by_name.items, matching.by_name.count);
        goes_on = match_names(&matching);
    }
    matching_free(&matching);
    if (goes_on)
        match_cycles(all, matches);
    return goes_on;
}

void matches_free(struct matches *matches)
{
    free(matches->starts);
    free(matches->leaders);
    free(matches->functions);
}
