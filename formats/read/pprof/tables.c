#include "formats/read/pprof/tables.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/scan.h"
#include "formats/read/common/reader_symbols.h"
#include "formats/read/pprof/drop_frames.h"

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
    uint32_t *recorded_modules; /* the symbolizer's, for each mapping and then for none */
    uint32_t *modules;          /* the profile's, for each mapping */
};

bool pprof_fail_missing(struct reader *reader, const char *what, uint64_t id)
{
    return reader_fail(reader,
                       "the file ends without %s %" PRIu64 ", which it refers to: it is cut off or corrupt",
                       what, id);
}

struct text pprof_string(const struct pprof_tables *tables, struct reader *reader, uint64_t position)
{
    if (position >= tables->string_ends.count) {
        pprof_fail_missing(reader, "string", position);
        return text_of("");
    }
    const struct text through =
        text_head(buffer_text(&tables->string_bytes), tables->string_ends.items[position]);
    return text_from(through, position ? tables->string_ends.items[position - 1] : 0);
}

static struct text string(struct resolver *resolver, uint64_t position)
{
    return pprof_string(resolver->tables, resolver->reader, position);
}

static uint32_t line_number(int64_t line)
{
    return line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
}

static void identify(struct resolver *resolver, struct frame_spec *spec, const Pprof__Identity *identity)
{
    spec->function = (struct function_spec){.name = spec->function.name,
                                            .module = string(resolver, identity->module),
                                            .file = string(resolver, identity->file),
                                            .tag = identity->tag,
                                            .line = identity->line};
    spec->flags = identity->is_kernel ? FRAME_KERNEL : 0;
}

static bool add_line(struct resolver *resolver, struct frame_spec spec, struct pprof_line line)
{
    const uint32_t found = id_map_get(&resolver->tables->function_ids, line.function_id);
    if (found == NO_ID && line.function_id)
        return pprof_fail_missing(resolver->reader, "function", line.function_id);
    if (found != NO_ID) {
        const struct pprof_function *function = &resolver->tables->functions.items[found];
        spec.function.name = string(resolver, function->name);
        if (spec.function.name.length == 0)
            spec.function.name = string(resolver, function->system_name);
        spec.file = string(resolver, function->file);
        spec.line = line_number(line.line);
        spec.function.line = line_number(function->start_line);
        /* Without a start line the file may be just that of this line, and pprof joins such namesakes. */
        if (spec.function.line)
            spec.function.file = spec.file;
        if (function->identity != NO_ID)
            identify(resolver, &spec, &resolver->tables->identities.items[function->identity]);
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

static struct code_mapping code_of_mapping(const Pprof__Mapping *mapping)
{
    return (struct code_mapping){mapping->start, mapping->file_offset, mapping->limit - mapping->start};
}

/* For the mapping of a MODULE_FILE. Returns false for an address outside it. */
static bool find_offset(const Pprof__Mapping *mapping, uint64_t address, uint64_t *offset)
{
    if (address < mapping->start || address >= mapping->limit)
        return false;
    *offset = address - mapping->start + mapping->file_offset;
    return true;
}

/* The symbolizer's module for a mapping, or for NO_ID. */
static uint32_t recorded_module(struct resolver *resolver, uint32_t number)
{
    const struct pprof_tables *tables = resolver->tables;
    const Pprof__Mapping *mapping = number == NO_ID ? NULL : &tables->mappings.items[number];
    uint32_t *module = &resolver->recorded_modules[mapping ? number : tables->mappings.count];
    if (*module != NO_ID)
        return *module;
    const enum module_kind kind = kind_of_mapping(resolver, mapping);
    struct module_identity identity = {build_id_parse(string(resolver, mapping ? mapping->build_id : 0))};
    if (mapping && kind == MODULE_FILE)
        identity.mapping = code_of_mapping(mapping);
    *module = symbolizer_module(resolver->symbolizer, kind, string(resolver, mapping ? mapping->file : 0),
                                &identity);
    return *module;
}

/* For a frame that the file names. */
static void set_module(struct resolver *resolver, struct frame_spec *spec, uint32_t number)
{
    const Pprof__Mapping *mapping = &resolver->tables->mappings.items[number];
    if (spec->address == 0 || !find_offset(mapping, spec->address, &spec->offset))
        return;
    uint32_t *module = &resolver->modules[number];
    if (*module == NO_ID && kind_of_mapping(resolver, mapping) != MODULE_FILE)
        *module = NO_MODULE;
    if (*module == NO_ID)
        *module = symbolizer_adopt(resolver->symbolizer, recorded_module(resolver, number),
                                   string(resolver, mapping->build_id));
    spec->module = *module;
}

/* Addresses need no step back to the call: writers have taken it. `name` is the number to show if no name is
 * found. */
static void leave_to_symbolizer(struct resolver *resolver, uint32_t frame, uint64_t name, uint32_t number)
{
    const struct pprof_tables *tables = resolver->tables;
    const uint64_t address = tables->locations.items[frame].address;
    const Pprof__Mapping *mapping = number == NO_ID ? NULL : &tables->mappings.items[number];
    const enum module_kind kind = kind_of_mapping(resolver, mapping);
    struct code_address at = {address, name};
    if (mapping && kind == MODULE_FILE && !find_offset(mapping, address, &at.position))
        at.position = NO_POSITION;
    symbolizer_add(resolver->symbolizer, recorded_module(resolver, number), at, frame);
}

static bool says_anything(const struct resolver *resolver)
{
    for (uint32_t i = 0; i < resolver->specs.count; i++)
        if (resolver->specs.items[i].function.name.length || resolver->specs.items[i].line)
            return true;
    return false;
}

/* An export that was made without a binary names its code by numbers, and asks for better ones. */
static bool is_named_by_number(struct resolver *resolver, uint32_t number, uint64_t *name)
{
    if (number == NO_ID || resolver->specs.count != 1)
        return false;
    const Pprof__Mapping *mapping = &resolver->tables->mappings.items[number];
    const struct frame_spec *spec = resolver->specs.items;
    if (mapping->has_functions || !mapping->build_id || spec->function.tag || spec->line || spec->flags)
        return false;
    return parse_address(spec->function.name, name) &&
           text_same(spec->function.module, string(resolver, mapping->file));
}

static bool define_frame(struct resolver *resolver, uint32_t frame)
{
    const struct pprof_tables *tables = resolver->tables;
    const struct pprof_location *location = &tables->locations.items[frame];
    if (!location->is_defined)
        return pprof_fail_missing(resolver->reader, "location", location->address);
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
    if (location->is_inlined)
        array_last(&resolver->specs).flags |= FRAME_INLINED;
    uint64_t name = location->address;
    if (location->address && (!says_anything(resolver) || is_named_by_number(resolver, mapping, &name))) {
        leave_to_symbolizer(resolver, frame, name, mapping);
    } else {
        if (mapping != NO_ID)
            set_module(resolver, &array_last(&resolver->specs), mapping);
        builder_define_frame(resolver->reader->builder, frame, resolver->specs.items, resolver->specs.count);
    }
    return reader_ok(resolver->reader);
}

static void define_labels(struct resolver *resolver, uint32_t entry, bool *is_base)
{
    enum { NUMBER_BYTES = 24 };
    const struct text key = dictionary_key(&resolver->tables->label_sets, entry);
    const uint32_t count = (uint32_t)(key.length / sizeof(uint32_t));
    const uint32_t set = resolver->tables->label_sets.entries.items[entry].value;
    struct label_spec *specs = alloc(count, sizeof *specs);
    char(*numbers)[NUMBER_BYTES] = alloc(count, sizeof *numbers);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number;
        memcpy(&number, key.start + i * sizeof number, sizeof number);
        const struct pprof_label label = resolver->tables->labels.items[number];
        snprintf(numbers[i], sizeof numbers[i], "%" PRId64, label.number);
        specs[i].key = string(resolver, label.key);
        specs[i].value = label.text ? string(resolver, label.text) : text_of(numbers[i]);
        if (text_is(specs[i].key, PPROF_BASE_KEY) && text_is(specs[i].value, PPROF_BASE_VALUE)) {
            is_base[set] = true;
            specs[i].value.length = 0;
        }
    }
    builder_define_labels(resolver->reader->builder, set, specs, count);
    if (is_base[set])
        builder_mark_base(resolver->reader->builder, set, -1);
    free(numbers);
    free(specs);
}

bool pprof_tables_resolve(const struct pprof_tables *tables, struct reader *reader)
{
    struct resolver resolver = {tables, reader, .symbolizer = reader_new_symbolizer(reader),
                                .recorded_modules = alloc_ids(tables->mappings.count + 1),
                                .modules = alloc_ids(tables->mappings.count)};
    resolver.known = alloc_zeroed(tables->functions.count, sizeof *resolver.known);
    bool *is_base = alloc_zeroed(builder_profile(reader->builder)->label_sets.count, sizeof *is_base);
    for (uint32_t i = 0; i < tables->label_sets.entries.count; i++)
        define_labels(&resolver, i, is_base);
    bool ok = pprof_define_metrics(tables, reader, is_base);
    /* Otherwise every name might be another's. */
    if (ok && string(&resolver, 0).length)
        ok = reader_fail(reader, "the first string is not the empty one" PPROF_IF_JOINED);
    for (uint32_t i = 0; ok && i < tables->locations.count; i++)
        ok = define_frame(&resolver, i);
    ok = ok && symbolizer_finish(resolver.symbolizer) && reader_ok(reader);
    if (ok)
        drop_frames(reader->builder, string(&resolver, tables->drop_frames),
                    string(&resolver, tables->keep_frames), tables->size);
    symbolizer_free(resolver.symbolizer);
    free(resolver.recorded_modules);
    free(resolver.modules);
    free(resolver.specs.items);
    free(resolver.known);
    free(is_base);
    return ok && reader_ok(reader);
}

void pprof_tables_free(struct pprof_tables *tables)
{
    buffer_free(&tables->string_bytes);
    free(tables->string_ends.items);
    free(tables->sample_types.items);
    free(tables->mappings.items);
    free(tables->functions.items);
    free(tables->identities.items);
    free(tables->lines.items);
    free(tables->labels.items);
    free(tables->locations.items);
    id_map_free(&tables->mapping_ids);
    id_map_free(&tables->function_ids);
    dictionary_free(&tables->label_sets);
}
