#include "core/runtimes/homes.h"

#include "core/base/id_map.h"
#include "core/base/scan.h"

/* What a source file's path says. */
enum path_says { SAYS_NOTHING, SAYS_LIBRARY, SAYS_OWN };

struct home_facts {
    int64_t own_paths; /* less those of libraries */
    bool is_standard, is_popular;
};

struct homes {
    struct profile *profile;
    struct vocabulary *vocabulary;
    struct id_map paths;       /* from a path's address and a runtime to what it says */
    struct dictionary numbers; /* of the homes, by all that tells them apart */
    ARRAY(struct home_facts) facts;
    struct buffer key, room;
};

struct homes *homes_new(struct profile *profile, struct vocabulary *vocabulary)
{
    struct homes *homes = alloc_zeroed(1, sizeof *homes);
    homes->profile = profile;
    homes->vocabulary = vocabulary;
    return homes;
}

static enum path_says read_path(struct homes *homes, enum runtime_id id, struct text path)
{
    const struct runtime_words *words = vocabulary_of(homes->vocabulary, id);
    if (path.length == 0 || word_table_has(&words->neutral_paths, path))
        return SAYS_NOTHING;
    if (word_table_has(&words->library_paths, path))
        return SAYS_LIBRARY;
    if (!runtimes[id]->library_paths)
        return SAYS_NOTHING;
    /* A profiler that shortens paths takes off just the part that would tell. */
    if (runtimes[id]->execution == RUNS_SCRIPTS)
        return path_is_whole(path) || text_starts(path, "./") ? SAYS_OWN : SAYS_NOTHING;
    return text_holds(path, "/") ? SAYS_OWN : SAYS_NOTHING;
}

static enum path_says path_says(struct homes *homes, const struct parsed_function *parsed)
{
    const struct function *function = parsed->function;
    const uint64_t key = (uint64_t)(uintptr_t)function->file * RUNTIMES + function->runtime;
    uint32_t says = id_map_get(&homes->paths, key);
    if (says == NO_ID) {
        says = read_path(homes, function->runtime, parsed->file);
        id_map_set(&homes->paths, key, says);
    }
    return (enum path_says)says;
}

static struct text package_of(struct homes *homes, const struct parsed_function *parsed)
{
    const struct runtime *runtime = runtimes[parsed->function->runtime];
    return runtime->package ? runtime->package(parsed, &homes->room) : text_of("");
}

bool homes_is_own_script(struct homes *homes, const struct parsed_function *parsed)
{
    const enum runtime_id id = parsed->function->runtime;
    if (runtimes[id]->execution != RUNS_SCRIPTS)
        return false;
    const enum path_says says = path_says(homes, parsed);
    if (says != SAYS_NOTHING)
        return says == SAYS_OWN;
    const struct runtime_words *words = vocabulary_of(homes->vocabulary, id);
    const struct text package = package_of(homes, parsed);
    return !word_table_has(&words->standard, package) && !word_table_has(&words->popular, package);
}

/* A standing other than STANDING_OPEN is settled, and tells the home from another of that name. */
static uint32_t find_home(struct homes *homes, enum runtime_id runtime, struct text name,
                          enum standing standing)
{
    /* A library is one home, whichever runtimes its functions are of. */
    const char marks[] = {(char)standing, (char)(standing == STANDING_LIBRARY ? 0 : runtime)};
    buffer_set(&homes->key, (struct text){marks, sizeof marks});
    buffer_add(&homes->key, name);
    const uint32_t number = dictionary_add(&homes->numbers, buffer_text(&homes->key));
    if (number < homes->facts.count)
        return number;
    array_push(&homes->facts, (struct home_facts){0});
    array_push(&homes->profile->homes,
               (struct home){profile_string(homes->profile, name), standing, (uint8_t)runtime});
    return number;
}

/* A package that is named after a folder or a lone file is shown as that: "shop/" or "app.py". */
static struct text shown_name(struct text package, struct text file)
{
    if (package.start != script_folder(file).start)
        return package;
    const struct text rest = text_from(file, (size_t)(package.start - file.start));
    return text_holds(rest, "/") ? text_head(rest, package.length + 1) : rest;
}

/* Every script has a path, by which two packages of one name can be told apart. */
static uint32_t find_script_home(struct homes *homes, const struct parsed_function *parsed,
                                 struct text package, enum path_says says)
{
    const enum runtime_id id = parsed->function->runtime;
    if (says == SAYS_LIBRARY)
        return find_home(homes, id, package, STANDING_LIBRARY);
    if (says == SAYS_OWN)
        return find_home(homes, id, shown_name(package, parsed->file), STANDING_MINE);
    const bool is_alone = parsed->file.length && !text_holds(parsed->file, "/");
    return find_home(homes, id, is_alone ? parsed->file : package, STANDING_OPEN);
}

static uint32_t place_in_package(struct homes *homes, const struct parsed_function *parsed,
                                 struct text package)
{
    const enum runtime_id id = parsed->function->runtime;
    const enum path_says says = path_says(homes, parsed);
    const uint32_t count = homes->facts.count;
    const uint32_t number = runtimes[id]->execution == RUNS_SCRIPTS
                                ? find_script_home(homes, parsed, package, says)
                                : find_home(homes, id, package, STANDING_OPEN);
    struct home *home = &homes->profile->homes.items[number];
    struct home_facts *facts = &homes->facts.items[number];
    if (number == count) {
        const struct runtime_words *words = vocabulary_of(homes->vocabulary, id);
        facts->is_standard = word_table_has(&words->standard, package);
        facts->is_popular = word_table_has(&words->popular, package);
        home->is_package = !facts->is_standard;
    }
    if (says != SAYS_NOTHING)
        facts->own_paths += says == SAYS_OWN ? 1 : -1;
    home->has_entry |= runtimes[id]->is_entry && runtimes[id]->is_entry(parsed, package);
    return number;
}

/* For a function that is in no package, and in no system library. */
static bool is_built_in(const struct parsed_function *parsed, struct setting setting)
{
    const struct function *function = parsed->function;
    const struct runtime *runtime = runtimes[function->runtime];
    if (function->role != NO_ROLE)
        return true;
    /* Such names are reserved, though a project that can be told by its binary or its files may use them. */
    if (function->runtime == RUNTIME_NATIVE)
        return text_starts(parsed->name, "__") && !*function->module && !*function->file;
    if (runtime->spells && runtime->spells(parsed))
        return false;
    return runtime->execution != RUNS_SCRIPTS || setting.others_have_sources;
}

static struct text folder_of(struct text path)
{
    struct text name;
    scan_after_last(&path, "/", &name);
    return path;
}

uint32_t homes_place(struct homes *homes, const struct parsed_function *parsed, struct setting setting)
{
    const struct function *function = parsed->function;
    const enum runtime_id id = function->runtime;
    const struct text binary = text_base_name(text_of(function->module));
    if (id == RUNTIME_KERNEL)
        return find_home(homes, id, text_of(runtimes[id]->name), STANDING_LIBRARY);
    if (setting.is_in_system_binary)
        return find_home(homes, id, binary, STANDING_LIBRARY);
    const bool is_stand_in =
        strcmp(function->name, NOT_SAMPLED) == 0 || strcmp(function->name, UNSAMPLED_RUNNING) == 0;
    if (is_stand_in || (function->flags & FUNCTION_UNNAMED && setting.is_in_unknown_binary))
        return find_home(homes, id, text_of(""), STANDING_LIBRARY);
    /* For code that has no file, a profiler may give a word such as "unknown". */
    const bool lacks_script = runtimes[id]->execution == RUNS_SCRIPTS && setting.others_have_sources &&
                              !setting.has_source && !strpbrk(function->file, "/.\\");
    const struct text package = lacks_script ? text_of("") : package_of(homes, parsed);
    if (package.length)
        return place_in_package(homes, parsed, package);
    if (is_built_in(parsed, setting))
        return find_home(homes, id, text_of(runtimes[id]->name), STANDING_LIBRARY);
    if (path_says(homes, parsed) == SAYS_LIBRARY)
        return find_home(homes, id, folder_of(parsed->file), STANDING_LIBRARY);
    return find_home(homes, id, setting.is_in_unknown_binary ? text_of("") : binary, STANDING_MINE);
}

static enum standing settle(const struct home *home, struct home_facts facts)
{
    if (facts.is_standard)
        return STANDING_LIBRARY;
    if (facts.own_paths > 0 || (home->has_entry && !facts.is_popular))
        return STANDING_MINE;
    if (facts.own_paths < 0 || facts.is_popular)
        return STANDING_LIBRARY;
    const struct runtime *runtime = runtimes[home->runtime];
    return runtime->family && runtime->family(text_of(home->name)).length ? STANDING_OPEN : STANDING_MINE;
}

void homes_finish(struct homes *homes)
{
    for (uint32_t i = 0; i < homes->facts.count; i++) {
        struct home *home = &homes->profile->homes.items[i];
        if (home->standing == STANDING_OPEN)
            home->standing = settle(home, homes->facts.items[i]);
    }
    id_map_free(&homes->paths);
    dictionary_free(&homes->numbers);
    free(homes->facts.items);
    buffer_free(&homes->key);
    buffer_free(&homes->room);
    free(homes);
}
