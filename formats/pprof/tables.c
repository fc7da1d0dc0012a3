#include "formats/pprof/tables.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/util/limits.h"
#include "core/util/pattern.h"
#include "formats/metrics.h"
#include "formats/symbols/symbolizer.h"

/* A function is in one module, bar inlining. */
struct known_function {
    struct frame_memo memo;
    struct text module;
};

struct resolver {
    const struct pprof_tables *tables;
    struct reader *reader;
    ARRAY(struct frame_spec) specs;
    struct known_function *known;
    struct symbolizer *symbolizer;
    uint32_t *modules; /* the symbolizer's, for each mapping and then for none */
};

/* A protobuf has no end mark, so a file cut between two fields shows only in what it then lacks. */
static bool fail_missing(struct resolver *resolver, const char *what, uint64_t id)
{
    return reader_fail(resolver->reader,
                       "the file ends without %s %" PRIu64 ", which it refers to: it is cut off or corrupt",
                       what, id);
}

static struct text string(struct resolver *resolver, uint64_t position)
{
    const struct pprof_tables *tables = resolver->tables;
    if (position >= tables->string_ends.count) {
        fail_missing(resolver, "string", position);
        return text_of("");
    }
    const struct text through =
        text_head(buffer_text(&tables->string_bytes), tables->string_ends.items[position]);
    return text_from(through, position ? tables->string_ends.items[position - 1] : 0);
}

static double sum_of_values(const struct metric *metric, bool *has_negative)
{
    double sum = 0;
    for (uint32_t i = 0; i < metric->values.count; i++) {
        sum += metric->values.items[i];
        *has_negative |= metric->values.items[i] < 0;
    }
    return sum;
}

/* Only a profile of time has a count of ticks, and it stands behind each of its metrics. */
static void count_samples(struct builder *builder)
{
    const struct profile *profile = builder_profile(builder);
    const uint32_t counter = profile_find_metric(profile, text_of("samples"));
    bool has_negative = false;
    double samples = UNKNOWN;
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        const double sum = sum_of_values(&profile->metrics.items[i], &has_negative);
        if (i == counter && strcmp(profile->metrics.items[i].unit, "count") == 0)
            samples = sum;
    }
    for (uint32_t i = 0; i < profile->metrics.count && !has_negative; i++)
        builder_metric_samples(builder, i, samples);
    if (has_negative)
        builder_note(builder,
                     "Some values are negative, as in a difference of two profiles, so shares can be "
                     "negative or pass 100%%.");
}

static bool define_metrics(struct resolver *resolver)
{
    const struct pprof_tables *tables = resolver->tables;
    struct builder *builder = resolver->reader->builder;
    const uint32_t count = tables->sample_types.count, used = builder_profile(builder)->metrics.count;
    if (count == 0 || (used && used != count))
        return reader_fail(resolver->reader,
                           "the file has %" PRIu32 " sample types, and samples with %" PRIu32 " values",
                           count, used);
    const enum metric_kind period_kind =
        metric_named(string(resolver, tables->period_name), text_of("")).kind;
    uint32_t chosen = count - 1;
    for (uint32_t i = 0; i < count && reader_ok(resolver->reader); i++) {
        double scale;
        const struct text unit =
            unit_standardise(string(resolver, tables->sample_types.items[i].unit), &scale);
        struct metric_spec spec = metric_named(string(resolver, tables->sample_types.items[i].name), unit);
        if (spec.kind == METRIC_OTHER)
            spec.kind = period_kind;
        builder_define_metric(builder, used ? i : builder_reserve_metric(builder), spec, scale);
        if (tables->default_name && text_same(spec.name, string(resolver, tables->default_name)))
            chosen = i;
    }
    builder_default_metric(builder, chosen);
    count_samples(builder);
    return reader_ok(resolver->reader);
}

static uint32_t line_number(int64_t line)
{
    return line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
}

static bool add_line(struct resolver *resolver, struct frame_spec spec, struct pprof_line line)
{
    const uint32_t found = id_map_get(&resolver->tables->function_ids, line.function_id);
    if (found == NO_ID && line.function_id)
        return fail_missing(resolver, "function", line.function_id);
    if (found != NO_ID) {
        const Pprof__Function *function = &resolver->tables->functions.items[found];
        spec.function.name = string(resolver, function->name);
        if (spec.function.name.length == 0)
            spec.function.name = string(resolver, function->system_name);
        spec.file = string(resolver, function->file);
        spec.line = line_number(line.line);
        spec.function.line = line_number(function->start_line);
        /* Without a start line the file may be just that of this line, and pprof joins such namesakes. */
        if (spec.function.line)
            spec.function.file = spec.file;
        struct known_function *known = &resolver->known[found];
        if (!known->memo.file)
            known->module = spec.function.module;
        spec.memo = text_same(known->module, spec.function.module) ? &known->memo : NULL;
    }
    array_push(&resolver->specs, spec);
    return true;
}

/* Writers that know nothing of their mappings leave them out, or make up one with no addresses. */
static enum module_kind kind_of_mapping(struct resolver *resolver, const Pprof__Mapping *mapping)
{
    if (!mapping)
        return resolver->tables->mappings.count ? MODULE_UNMAPPED : MODULE_FIXED;
    const struct text path = string(resolver, mapping->file);
    if (text_starts(path, "[kernel"))
        return MODULE_KERNEL_OTHER;
    const bool has_range = mapping->start < mapping->limit && (mapping->start || mapping->file_offset);
    /* Only the first mapping is the executable, for which the user's can stand in. */
    if (path.length == 0 && mapping != resolver->tables->mappings.items && !mapping->build_id)
        return MODULE_UNMAPPED;
    return has_range ? MODULE_FILE : MODULE_FIXED;
}

/* Addresses need no step back to the call: writers have taken it. */
static void leave_to_symbolizer(struct resolver *resolver, uint32_t frame, uint64_t address, uint32_t number)
{
    const struct pprof_tables *tables = resolver->tables;
    const Pprof__Mapping *mapping = number == NO_ID ? NULL : &tables->mappings.items[number];
    const enum module_kind kind = kind_of_mapping(resolver, mapping);
    uint32_t *module = &resolver->modules[mapping ? number : tables->mappings.count];
    if (*module == NO_ID) {
        const struct module_identity identity = {
            build_id_parse(string(resolver, mapping ? mapping->build_id : 0))};
        *module = symbolizer_module(resolver->symbolizer, kind, string(resolver, mapping ? mapping->file : 0),
                                    &identity);
    }
    struct place place = {address, address};
    if (mapping && kind == MODULE_FILE)
        place.position = address >= mapping->start && address < mapping->limit
                             ? address - mapping->start + mapping->file_offset
                             : UINT64_MAX;
    symbolizer_add(resolver->symbolizer, *module, place, frame);
}

static bool says_anything(const struct resolver *resolver)
{
    for (uint32_t i = 0; i < resolver->specs.count; i++)
        if (resolver->specs.items[i].function.name.length || resolver->specs.items[i].line)
            return true;
    return false;
}

static bool define_frame(struct resolver *resolver, uint32_t frame)
{
    const struct pprof_tables *tables = resolver->tables;
    const struct pprof_location *location = &tables->locations.items[frame];
    if (!location->is_defined)
        return fail_missing(resolver, "location", location->address);
    struct frame_spec spec = {.address = location->address};
    const uint32_t mapping = id_map_get(&tables->mapping_ids, location->mapping_id);
    if (mapping != NO_ID)
        spec.function.module = string(resolver, tables->mappings.items[mapping].file);
    if (text_starts(spec.function.module, "[kernel"))
        spec.flags = FRAME_KERNEL;
    resolver->specs.count = 0;
    for (uint32_t i = location->lines.begin; i < location->lines.end; i++)
        if (!add_line(resolver, spec, tables->lines.items[i]))
            return false;
    if (resolver->specs.count == 0)
        array_push(&resolver->specs, spec);
    if (says_anything(resolver) || location->address == 0)
        builder_define_frame(resolver->reader->builder, frame, resolver->specs.items, resolver->specs.count);
    else
        leave_to_symbolizer(resolver, frame, location->address, mapping);
    return reader_ok(resolver->reader);
}

static void define_labels(struct resolver *resolver, uint32_t entry)
{
    enum { NUMBER_BYTES = 24 };
    const struct text key = dictionary_key(&resolver->tables->label_sets, entry);
    const uint32_t count = (uint32_t)(key.length / sizeof(uint32_t));
    struct label_spec *specs = alloc(count, sizeof *specs);
    char(*numbers)[NUMBER_BYTES] = alloc(count, sizeof *numbers);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number;
        memcpy(&number, key.start + i * sizeof number, sizeof number);
        const struct pprof_label label = resolver->tables->labels.items[number];
        snprintf(numbers[i], sizeof numbers[i], "%" PRId64, label.number);
        specs[i].key = string(resolver, label.key);
        specs[i].value = label.text ? string(resolver, label.text) : text_of(numbers[i]);
    }
    builder_define_labels(resolver->reader->builder, resolver->tables->label_sets.entries.items[entry].value,
                          specs, count);
    free(numbers);
    free(specs);
}

/* A profile can ask for frames to be cut, such as the inside of its own allocator. */
static void drop_frames(struct resolver *resolver)
{
    struct builder *builder = resolver->reader->builder;
    const struct text drop_text = string(resolver, resolver->tables->drop_frames);
    if (drop_text.length == 0)
        return;
    struct error error = {0};
    struct pattern *drop = pattern_new_foreign(drop_text, &error);
    struct pattern *keep = pattern_new_foreign(string(resolver, resolver->tables->keep_frames), &error);
    const struct profile *profile = builder_profile(builder);
    for (uint32_t i = 0; drop && keep && i < profile->functions.count; i++) {
        const char *name = profile_function(profile, i)->name;
        if (pattern_matches(drop, name) && !pattern_matches(keep, name))
            builder_prune_function(builder, i);
    }
    if (error_is_set(&error))
        builder_note(builder, "The file asks for some frames to be dropped, but they are shown: %s.",
                     error.message);
    pattern_free(drop);
    pattern_free(keep);
}

bool pprof_tables_resolve(const struct pprof_tables *tables, struct reader *reader)
{
    struct resolver resolver = {tables, reader, .symbolizer = symbolizer_new(reader),
                                .modules = alloc_ids(tables->mappings.count + 1)};
    resolver.known = alloc_zeroed(tables->functions.count, sizeof *resolver.known);
    bool ok = define_metrics(&resolver);
    for (uint32_t i = 0; ok && i < tables->locations.count; i++)
        ok = define_frame(&resolver, i);
    ok = ok && symbolizer_finish(resolver.symbolizer);
    for (uint32_t i = 0; ok && i < tables->label_sets.entries.count; i++)
        define_labels(&resolver, i);
    if (ok)
        drop_frames(&resolver);
    symbolizer_free(resolver.symbolizer);
    free(resolver.modules);
    free(resolver.specs.items);
    free(resolver.known);
    return ok && reader_ok(reader);
}

void pprof_tables_free(struct pprof_tables *tables)
{
    buffer_free(&tables->string_bytes);
    free(tables->string_ends.items);
    free(tables->sample_types.items);
    free(tables->mappings.items);
    free(tables->functions.items);
    free(tables->lines.items);
    free(tables->labels.items);
    free(tables->locations.items);
    id_map_free(&tables->mapping_ids);
    id_map_free(&tables->function_ids);

    dictionary_free(&tables->label_sets);
}
