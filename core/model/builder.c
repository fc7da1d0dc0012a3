/* The builder's life, and what both bodies share: strings, notes, metrics and functions. */
#include "core/model/builder_parts.h"

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/model/finish.h"

struct builder *builder_new(name_cleaner *cleaner)
{
    struct builder *builder = alloc_zeroed(1, sizeof *builder);
    struct profile *profile = builder->profile = alloc_zeroed(1, sizeof *profile);
    builder->cleaner = cleaner;
    builder->stacks_limit = (uint32_t)MIN_OF(memory_for_load() / sizeof(uint32_t), NO_ID - 2);
    profile->title = profile->format = profile->caveat = profile->base = profile->waits_advice = "";
    profile->duration = profile->busy = UNKNOWN;
    array_reserve(&profile->stacks, 1);
    array_push(&profile->stack_starts, 0);
    array_push(&profile->modules, (struct module){.path = "", .build_id = "", .trouble = ""});
    builder_labels(builder, NULL, 0);
    return builder;
}

static struct profile *release(struct builder *builder)
{
    struct profile *profile = builder->profile;
    buffer_free(&builder->scratch);
    owned_index_free(&builder->functions);
    owned_index_free(&builder->frames);
    memo_free(&builder->samples);
    owned_index_free(&builder->lines);
    hash_index_free(&builder->modules);
    memo_free(&builder->label_sets);
    owned_index_free(&builder->arcs);
    free(builder->inlined.items);
    free(builder->pruned.items);
    free(builder->prunable.items);
    free(builder->orphans.items);
    free(builder->base_scales.items);
    free(builder);
    return profile;
}

struct profile *builder_finish(struct builder *builder, struct error *error)
{
    builder_rewrite_stacks(builder);
    if (builder->base_scales.count && !builder_problem(builder))
        builder_split_sides(builder);
    const bool whole = !builder_problem(builder);
    if (!whole)
        error_set(error, "%s", builder_problem(builder));
    struct profile *profile = release(builder);
    if (whole && finish_profile(profile, error))
        return profile;
    profile_free(profile);
    return NULL;
}

void builder_discard(struct builder *builder)
{
    profile_free(release(builder));
}

const char *builder_problem(const struct builder *builder)
{
    return error_is_set(&builder->problem) ? builder->problem.message : NULL;
}

const struct profile *builder_profile(const struct builder *builder)
{
    return builder->profile;
}

static uint32_t string_number(struct builder *builder, struct text text)
{
    return dictionary_add(&builder->profile->strings, text_head(text, text_find_byte(text, '\0')));
}

const char *builder_string(struct builder *builder, struct text text)
{
    return profile_string(builder->profile, text);
}

void builder_describe(struct builder *builder, const char *title, const char *format, const char *caveat)
{
    builder->profile->title = builder_string(builder, text_of(title));
    builder->profile->format = builder_string(builder, text_of(format));
    builder->profile->caveat = builder_string(builder, text_of(caveat));
}

void builder_note(struct builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    profile_vnote(builder->profile, NOTE_CAUTION, format, arguments);
    va_end(arguments);
}

void builder_note_as(struct builder *builder, enum note_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    profile_vnote(builder->profile, kind, format, arguments);
    va_end(arguments);
}

uint32_t builder_reserve_metric(struct builder *builder)
{
    struct profile *profile = builder->profile;
    if (profile->metrics.count == LIMIT_METRICS) {
        error_set(&builder->problem, "more than the limit of %d metrics", LIMIT_METRICS);
        return 0;
    }
    array_push(&profile->metrics, (struct metric){.name = "",
                                                  .unit_word = "",
                                                  .about = "",
                                                  .measures = "",
                                                  .total = COST_UNKNOWN,
                                                  .samples = COST_UNKNOWN});
    return profile->metrics.count - 1;
}

void builder_define_metric(struct builder *builder, uint32_t metric, struct metric_spec spec, double scale)
{
    struct metric *defined = &builder->profile->metrics.items[metric];
    defined->name = builder_string(builder, spec.name);
    defined->unit = spec.unit;
    defined->unit_word =
        spec.unit == UNIT_OTHER ? builder_string(builder, spec.unit_word) : unit_name(spec.unit);
    defined->about = builder_string(builder, text_of(spec.about ? spec.about : ""));
    defined->measures = builder_string(builder, text_of(spec.measures ? spec.measures : ""));
    defined->kind = spec.kind;
    for (uint32_t i = 0; i < defined->values.count && scale != 1; i++)
        defined->values.items[i] *= scale;
}

uint32_t builder_metric(struct builder *builder, struct metric_spec spec)
{
    uint32_t metric = profile_find_metric(builder->profile, spec.name);
    if (metric == NO_ID) {
        metric = builder_reserve_metric(builder);
        builder_define_metric(builder, metric, spec, 1);
    }
    return metric;
}

void builder_default_metric(struct builder *builder, uint32_t metric)
{
    builder->profile->default_metric = builder->profile->preferred_metric = metric;
}

void builder_stated_default_metric(struct builder *builder, uint32_t metric)
{
    builder_default_metric(builder, metric);
    builder->profile->states_default = true;
}

void builder_metric_total(struct builder *builder, uint32_t metric, double total, bool is_estimate)
{
    builder->profile->metrics.items[metric].total.on[AFTER] = total;
    builder->profile->metrics.items[metric].total_is_estimate = is_estimate;
}

void builder_metric_samples(struct builder *builder, uint32_t metric, double samples)
{
    builder->profile->metrics.items[metric].samples.on[AFTER] = samples;
}

void builder_note_short_stacks(struct builder *builder, struct lost_callers stacks)
{
    profile_note_short_stacks(builder->profile, stacks);
}

void builder_metric_lacks_callers(struct builder *builder, uint32_t metric)
{
    builder->profile->metrics.items[metric].lacks_callers = true;
}

void builder_metric_is_estimate(struct builder *builder, uint32_t metric)
{
    builder->profile->metrics.items[metric].is_estimate = true;
}

void builder_metric_base_total(struct builder *builder, uint32_t metric, double total)
{
    builder->profile->metrics.items[metric].total.on[BEFORE] = total;
}

void builder_metric_base_samples(struct builder *builder, uint32_t metric, double samples)
{
    builder->profile->metrics.items[metric].samples.on[BEFORE] = samples;
}

/* Cleaning can mean demangling, so each string remembers its clean spelling as its value. */
static uint32_t clean_name(struct builder *builder, struct text name)
{
    struct dictionary *strings = &builder->profile->strings;
    const uint32_t raw = string_number(builder, name);
    if (strings->entries.items[raw].value == NO_ID) {
        buffer_cut(&builder->scratch, 0);
        const bool changed =
            builder->cleaner && builder->cleaner(dictionary_key(strings, raw).start, &builder->scratch);
        const uint32_t clean = changed ? string_number(builder, buffer_text(&builder->scratch)) : raw;
        strings->entries.items[raw].value = clean;
    }
    return strings->entries.items[raw].value;
}

static bool is_address(const char *name)
{
    return name[0] == '0' && name[1] == 'x' && name[2 + strspn(name + 2, "0123456789abcdef")] == '\0';
}

uint32_t builder_append_function(struct builder *builder, struct function function)
{
    if (builder->profile->functions.count == LIMIT_FUNCTIONS)
        error_set(&builder->problem, "more than the limit of %d functions", LIMIT_FUNCTIONS);
    function.calls = COST_UNKNOWN;
    function.cycle = NO_ID;
    if (is_address(function.name))
        function.flags |= FUNCTION_UNNAMED;
    array_push(&builder->profile->functions, function);
    return builder->profile->functions.count - 1;
}

struct function_lookup {
    const struct profile *profile;
    struct function function;
};

static bool is_function(const void *key, uint32_t id)
{
    const struct function_lookup *lookup = key;
    const struct function *a = &lookup->function, *b = profile_function(lookup->profile, id);
    return a->name == b->name && a->module == b->module && a->file == b->file && a->tag == b->tag;
}

static uint32_t hash_function(const void *key)
{
    const struct function *function = &((const struct function_lookup *)key)->function;
    const uintptr_t parts[] = {(uintptr_t)function->name, (uintptr_t)function->module,
                               (uintptr_t)function->file, function->tag};
    return hash_bytes(parts, sizeof parts);
}

uint32_t builder_function(struct builder *builder, struct function_spec spec)
{
    const uint32_t name = clean_name(builder, spec.name);
    const struct function_lookup lookup = {
        builder->profile,
        {.name = dictionary_key(&builder->profile->strings, name).start,
         .module = builder_string(builder, spec.module),
         .file = builder_string(builder, spec.file),
         .tag = spec.tag},
    };
    const struct owned_kind kind = {1, hash_function, is_function};
    uint32_t id = owned_index_find(&builder->functions, kind, name, &lookup);
    if (id == NO_ID) {
        id = builder_append_function(builder, lookup.function);
        owned_index_add(&builder->functions, kind, name, &lookup, id);
    }
    struct function *function = &builder->profile->functions.items[id];
    function->line = function->line ? function->line : spec.line;
    return id;
}

void builder_flag_function(struct builder *builder, uint32_t function, enum function_flag flag)
{
    builder->profile->functions.items[function].flags |= (uint16_t)flag;
}

void builder_index(struct builder *builder, uint32_t function, uint32_t index)
{
    if (index > LIMIT_INDEX)
        error_set(&builder->problem, "an index above the limit of %d", LIMIT_INDEX);
    else
        builder->profile->functions.items[function].index = index;
}

double *builder_calls(struct builder *builder, uint32_t function)
{
    return &builder->profile->functions.items[function].calls.on[AFTER];
}
