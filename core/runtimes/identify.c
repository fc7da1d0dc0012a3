#include "core/runtimes/identify.h"

#include "core/base/id_map.h"
#include "core/model/threads.h"
#include "core/runtimes/clues.h"
#include "core/runtimes/homes.h"

#define RUNTIME_BIT(id) (1U << (id))

enum { NO_RUNTIME = RUNTIMES };
enum { STEPS_PER_NAME = 16, BYTES_PER_STEP = 8 };

/* Each holds RUNTIME_BITs. */
struct presence {
    unsigned present, started;
};

struct binary_facts {
    unsigned owner;  /* the runtime whose own it is, or NO_RUNTIME */
    bool is_system;  /* it is that, or comes with the system or from a package manager */
    bool is_unknown; /* it has no name, or is no file, so its code could be any runtime's */
    struct presence presence;
    uint8_t role; /* of all in it that has no other, among the roles of its owner or else of C */
};

struct inquiry {
    struct profile *profile;
    struct vocabulary *vocabulary;
    /* Both are by a path's address, since equal strings have equal pointers. */
    struct id_map sources, binary_numbers;
    ARRAY(struct binary_facts) binaries;
    struct presence anywhere;
    unsigned with_sources; /* the runtimes of which some function has a source file */
    bool has_c_library;
    struct buffer room, path_room;
};

static unsigned find_runtime(const struct word_table *table, struct text text)
{
    const uint32_t found = word_table_find(table, text);
    return found != NO_ID ? found : NO_RUNTIME;
}

static unsigned source_runtime(struct inquiry *inquiry, const char *file)
{
    uint32_t runtime = id_map_get(&inquiry->sources, (uintptr_t)file);
    if (runtime == NO_ID) {
        runtime = find_runtime(&inquiry->vocabulary->sources, text_of(file));
        id_map_set(&inquiry->sources, (uintptr_t)file, runtime);
    }
    return runtime;
}

static uint8_t role_of_pair(struct inquiry *inquiry, enum runtime_id runtime, struct text key,
                            const char *separator, struct text value)
{
    struct buffer pair = {0};
    buffer_add(&pair, key);
    buffer_add_string(&pair, separator);
    buffer_add(&pair, value);
    const uint8_t role = vocabulary_role(inquiry->vocabulary, runtime, buffer_text(&pair));
    buffer_free(&pair);
    return role;
}

static struct binary_facts examine_binary(struct inquiry *inquiry, struct text path)
{
    const struct vocabulary *vocabulary = inquiry->vocabulary;
    const struct text name = text_base_name(path);
    struct binary_facts facts = {.owner = find_runtime(&vocabulary->binaries, name)};
    if (facts.owner == NO_RUNTIME)
        facts.owner = find_runtime(&vocabulary->binaries, path);
    facts.is_unknown = path.length == 0 || word_table_has(&vocabulary->compiled_at_run_time, name);
    facts.is_system = facts.owner != NO_RUNTIME || word_table_has(&vocabulary->system_binaries, name) ||
                      word_table_has(&vocabulary->system_binaries, path) ||
                      (word_table_has(&vocabulary->shared_libraries, name) &&
                       word_table_has(&vocabulary->system_folders, path));
    facts.role = role_of_pair(inquiry, facts.owner != NO_RUNTIME ? facts.owner : RUNTIME_NATIVE,
                              text_of("module"), "=", name);
    return facts;
}

/* The pointer holds until this is next called. */
static struct binary_facts *binary_of(struct inquiry *inquiry, const char *module)
{
    const uint32_t number = id_map_number(&inquiry->binary_numbers, (uintptr_t)module);
    if (number == inquiry->binaries.count) {
        const struct binary_facts facts = examine_binary(inquiry, text_of(module));
        array_push(&inquiry->binaries, facts);
    }
    return &inquiry->binaries.items[number];
}

static unsigned bit_of(unsigned runtime)
{
    return runtime != NO_RUNTIME ? RUNTIME_BIT(runtime) : 0;
}

static bool is_other_than_c(unsigned runtime)
{
    return runtime != NO_RUNTIME && runtime != RUNTIME_NATIVE;
}

static void look_for_signs(struct inquiry *inquiry, const struct function *function)
{
    const unsigned source = source_runtime(inquiry, function->file);
    struct binary_facts *binary = binary_of(inquiry, function->module);
    struct presence *presence = &binary->presence;
    presence->present |= bit_of(binary->owner);
    if (is_other_than_c(source)) {
        presence->present |= bit_of(source);
        inquiry->with_sources |= bit_of(source);
    }
    /* A script may call a function of its own anything. */
    if (source == NO_RUNTIME || runtimes[source]->execution != RUNS_SCRIPTS) {
        const struct text name = text_of(function->name);
        presence->started |= bit_of(find_runtime(&inquiry->vocabulary->starts, name));
        presence->present |= bit_of(find_runtime(&inquiry->vocabulary->signs, name)) | presence->started;
        inquiry->has_c_library |= word_table_has(&inquiry->vocabulary->c_library_signs, name);
    }
    inquiry->anywhere.present |= presence->present;
    inquiry->anywhere.started |= presence->started;
}

static uint8_t role_of_name(struct inquiry *inquiry, enum runtime_id id, const struct parsed_function *parsed)
{
    const struct runtime *runtime = runtimes[id];
    const struct text name =
        runtime->listed_name ? runtime->listed_name(parsed, &inquiry->room) : plain_listed_name(parsed);
    uint8_t role = NO_ROLE;
    if (runtime->execution == RUNS_SCRIPTS && source_runtime(inquiry, parsed->function->file) == id)
        role = role_of_pair(inquiry, id, text_base_name(parsed->file), ":", name);
    return role != NO_ROLE ? role : vocabulary_role(inquiry->vocabulary, id, name);
}

static bool is_of_system(struct inquiry *inquiry, const struct function *function, enum runtime_id id)
{
    const struct binary_facts *binary = binary_of(inquiry, function->module);
    if (id == RUNTIME_KERNEL)
        return function->flags & FUNCTION_KERNEL || binary->owner == RUNTIME_KERNEL;
    /* A program that is linked with the C library cannot well have a function of the same name. */
    return binary->is_system || (!*function->module && !*function->file && inquiry->has_c_library);
}

/* Returns whether that runtime knows the function. */
static bool try_roles(struct inquiry *inquiry, struct function *function,
                      const struct parsed_function *parsed, enum runtime_id id)
{
    const uint8_t role = role_of_name(inquiry, id, parsed);
    if (role == NO_ROLE)
        return false;
    if (runtimes[id]->roles[role].traits & TRAIT_EVERYDAY && !is_of_system(inquiry, function, id))
        return false;
    function->runtime = (uint8_t)id;
    function->role = role;
    return true;
}

/* Whose language a name without a role is in. */
static enum runtime_id language_of(const struct parsed_function *parsed, struct presence presence,
                                   bool is_in_unknown_binary)
{
    /* A path of C++ looks just like one of Rust. */
    if (presence.present & RUNTIME_BIT(RUNTIME_NATIVE))
        presence.present &= ~RUNTIME_BIT(RUNTIME_RUST);
    for (enum runtime_id id = 0; id < RUNTIMES; id++)
        if (presence.present & RUNTIME_BIT(id) && runtimes[id]->spells && runtimes[id]->spells(parsed))
            return id;
    for (enum runtime_id id = 0; id < RUNTIMES; id++) {
        const bool hosts_it = is_in_unknown_binary && runtimes[id]->execution != RUNS_NATIVELY;
        if (RUNTIME_BIT(id) & (hosts_it ? presence.present : presence.started))
            return id;
    }
    return RUNTIME_NATIVE;
}

static void identify_by_name(struct inquiry *inquiry, struct function *function,
                             const struct parsed_function *parsed)
{
    const struct binary_facts binary = *binary_of(inquiry, function->module);
    const struct presence presence = binary.is_unknown ? inquiry->anywhere : binary.presence;
    for (enum runtime_id id = 0; id < RUNTIMES && presence.present >> id; id++)
        if (id != RUNTIME_NATIVE && presence.present & RUNTIME_BIT(id) &&
            try_roles(inquiry, function, parsed, id))
            return;
    if (try_roles(inquiry, function, parsed, RUNTIME_NATIVE))
        return;
    function->role = binary.role;
    if (binary.owner != NO_RUNTIME)
        function->runtime = (uint8_t)binary.owner;
    else if (!binary.is_system && binary.role == NO_ROLE)
        function->runtime = (uint8_t)language_of(parsed, presence, binary.is_unknown);
}

static void identify(struct inquiry *inquiry, struct homes *homes, struct function *function)
{
    const struct parsed_function parsed = parse_function(function, &inquiry->path_room);
    const unsigned source = source_runtime(inquiry, function->file);
    function->runtime = RUNTIME_NATIVE;
    function->role = NO_ROLE;
    if (function->flags & FUNCTION_KERNEL) {
        function->runtime = RUNTIME_KERNEL;
        try_roles(inquiry, function, &parsed, RUNTIME_KERNEL);
    } else if (is_other_than_c(source)) {
        function->runtime = (uint8_t)source;
        if (!homes_is_own_script(homes, &parsed))
            try_roles(inquiry, function, &parsed, source);
    } else {
        identify_by_name(inquiry, function, &parsed);
    }
    const struct binary_facts *binary = binary_of(inquiry, function->module);
    const struct setting setting = {
        .is_in_system_binary = binary->is_system && !is_other_than_c(source),
        .is_in_unknown_binary = binary->is_unknown,
        .has_source = source == function->runtime,
        .others_have_sources = inquiry->with_sources & RUNTIME_BIT(function->runtime),
    };
    function->home = homes_place(homes, &parsed, setting);
}

static uint32_t clues_of_label(struct inquiry *inquiry, struct label label)
{
    if (strcmp(label.key, LABEL_CATEGORY) == 0) {
        const enum category category = category_named(text_of(label.value));
        return category != CATEGORY_COUNT ? CLUE_BIT(CLUE_STATED + category) : 0;
    }
    const bool is_thread = strcmp(label.key, LABEL_THREAD) == 0 || strcmp(label.key, LABEL_COMMAND) == 0;
    if (!is_thread && strcmp(label.key, LABEL_STATE) != 0)
        return 0;
    const unsigned present = inquiry->anywhere.present | RUNTIME_BIT(RUNTIME_NATIVE);
    for (enum runtime_id id = 0; id < RUNTIMES; id++) {
        if (!(present & RUNTIME_BIT(id)))
            continue;
        const uint8_t role = role_of_pair(inquiry, id, text_of(is_thread ? LABEL_THREAD : LABEL_STATE), "=",
                                          text_of(label.value));
        if (role != NO_ROLE)
            return label_clues(&runtimes[id]->roles[role]);
    }
    return 0;
}

static void identify_labels(struct inquiry *inquiry, struct task *task)
{
    struct profile *profile = inquiry->profile;
    for (uint32_t set = 0; set < profile->label_sets.count; set++) {
        const struct range labels = profile->label_sets.items[set];
        uint32_t clues = 0;
        for (uint32_t i = labels.begin; i < labels.end && task_goes_on(task, STEPS_PER_NAME); i++)
            clues |= clues_of_label(inquiry, profile->labels.items[i]);
        array_push(&profile->label_clues, clues);
    }
}

static uint64_t steps_for(const struct function *function)
{
    return STEPS_PER_NAME + strlen(function->name) / BYTES_PER_STEP;
}

void runtimes_identify(struct profile *profile, struct task *task)
{
    struct inquiry inquiry = {profile, vocabulary_new()};
    struct homes *homes = homes_new(profile, inquiry.vocabulary);
    struct function *functions = profile->functions.items;
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(task, STEPS_PER_NAME); i++)
        if (!(functions[i].flags & FUNCTION_KERNEL))
            look_for_signs(&inquiry, &functions[i]);
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(task, steps_for(&functions[i])); i++)
        identify(&inquiry, homes, &functions[i]);
    identify_labels(&inquiry, task);
    homes_finish(homes);
    vocabulary_free(inquiry.vocabulary);
    id_map_free(&inquiry.sources);
    id_map_free(&inquiry.binary_numbers);
    free(inquiry.binaries.items);
    buffer_free(&inquiry.room);
    buffer_free(&inquiry.path_room);
}
