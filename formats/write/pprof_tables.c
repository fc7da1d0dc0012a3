/* The mappings, locations, functions and strings of a pprof export. */
#include "formats/write/pprof_exporter.h"

static uint32_t emit_mapping(struct exporter *exporter, Pprof__Mapping *mapping)
{
    mapping->id = ++exporter->mapping_count;
    exporter_emit(exporter, &(Pprof__Profile){.n_mappings = 1, .mappings = &mapping});
    return exporter->mapping_count;
}

/* For frames that have no offset, and so only a name for their module. */
static uint32_t mapping_of_name(struct exporter *exporter, const char *module)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.file = exporter_string(exporter, module);
    mapping.has_functions = true;
    if (id_map_get(&exporter->name_mappings, mapping.file) == NO_ID)
        id_map_set(&exporter->name_mappings, mapping.file, emit_mapping(exporter, &mapping));
    return id_map_get(&exporter->name_mappings, mapping.file);
}

static uint32_t mapping_of_module(struct exporter *exporter, struct laid_module *laid)
{
    if (laid->id)
        return laid->id;
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.start = laid->mapping.address;
    mapping.limit = laid->mapping.address + laid->mapping.size;
    mapping.file_offset = laid->mapping.offset;
    mapping.file = exporter_string(exporter, laid->module->path);
    mapping.build_id = exporter_string(exporter, laid->module->build_id);
    /* Whoever has the binary that was missing here may name its code, if a build id shows that it is right.
     */
    mapping.has_functions = laid->has_names || laid->module->binary || !*laid->module->build_id;
    laid->id = emit_mapping(exporter, &mapping);
    return laid->id;
}

/* `other_file` is NULL for the function's own. */
static uint64_t function_id(struct exporter *exporter, uint32_t id, const char *other_file)
{
    const struct function *from = profile_function(exporter->profile, id);
    const uint64_t key = id_pair(other_file ? (uint32_t)exporter_string(exporter, other_file) : 0, id);
    if (id_map_get(&exporter->function_ids, key) == NO_ID) {
        Pprof__Identity identity = PPROF__IDENTITY__INIT;
        identity.module = exporter_string(exporter, from->module);
        identity.file = exporter_string(exporter, stated_file(from));
        identity.line = from->line;
        identity.tag = exporter->tags[id];
        identity.is_kernel = (from->flags & FUNCTION_KERNEL) != 0;
        Pprof__Function function = PPROF__FUNCTION__INIT, *functions = &function;
        function.id = exporter->function_ids.count + 1;
        function.name = exporter_string(exporter, from->name);
        function.file = exporter_string(exporter, other_file ? other_file : from->file);
        function.start_line = other_file ? 0 : from->line;
        function.identity = &identity;
        id_map_set(&exporter->function_ids, key, (uint32_t)function.id);
        exporter_emit(exporter, &(Pprof__Profile){.n_functions = 1, .functions = &functions});
    }
    return id_map_get(&exporter->function_ids, key);
}

static void emit_location(struct exporter *exporter, uint32_t number)
{
    const struct profile *profile = exporter->profile;
    const struct chain *chains = exporter->chains.items;
    Pprof__Location location = PPROF__LOCATION__INIT, *locations = &location;
    location.id = chains[number].location;
    for (uint32_t at = number; at != EMPTY_CHAIN; at = chains[at].outer)
        location.n_lines++;
    Pprof__Line *lines = alloc(location.n_lines, sizeof *lines);
    location.lines = alloc(location.n_lines, sizeof(Pprof__Line *));
    const struct frame *frame = &profile->frames.items[chains[number].frame];
    for (uint32_t i = 0, at = number; at != EMPTY_CHAIN; i++, at = chains[at].outer) {
        const struct position position = frame_position(profile, exporter->positions, chains[at].frame);
        frame = &profile->frames.items[chains[at].frame];
        lines[i] = (Pprof__Line)PPROF__LINE__INIT;
        lines[i].function_id = function_id(exporter, frame->function, position.file);
        lines[i].line = position.line;
        location.lines[i] = &lines[i];
    }
    struct laid_module *laid = layout_module(&exporter->layout, frame);
    location.mapping_id = laid
                              ? mapping_of_module(exporter, laid)
                              : mapping_of_name(exporter, profile_function(profile, frame->function)->module);
    location.address = layout_address(&exporter->layout, frame);
    location.is_inlined = (frame->flags & FRAME_INLINED) != 0;
    exporter_emit(exporter, &(Pprof__Profile){.n_locations = 1, .locations = &locations});
    free(location.lines);
    free(lines);
}

static void lay_out_modules(struct exporter *exporter)
{
    exporter->layout.profile = exporter->profile;
    for (uint32_t i = 0; i < exporter->locations.count; i++) {
        const uint32_t frame = exporter->chains.items[exporter->locations.items[i]].frame;
        layout_add_frame(&exporter->layout, &exporter->profile->frames.items[frame]);
    }
    layout_arrange(&exporter->layout);
}

/* The first function of the user's that names a module, or NO_ID. */
static uint32_t find_program_function(const struct exporter *exporter)
{
    for (uint32_t i = 0; i < exporter->profile->functions.count; i++) {
        const struct function *function = profile_function(exporter->profile, i);
        if (view_lists(exporter->report->view, i) && *function->module &&
            view_is_mine(exporter->report->view, i))
            return i;
    }
    return NO_ID;
}

/* pprof takes the first mapping for the program's. */
static void emit_executable(struct exporter *exporter)
{
    const struct profile *profile = exporter->profile;
    const uint32_t function = find_program_function(exporter);
    if (function == NO_ID)
        return;
    const char *module = profile_function(profile, function)->module;
    for (uint32_t i = 0; i < exporter->locations.count; i++) {
        const struct frame *frame =
            &profile->frames.items[exporter->chains.items[exporter->locations.items[i]].frame];
        if (frame->module != NO_MODULE && profile_function(profile, frame->function)->module == module) {
            mapping_of_module(exporter, layout_module(&exporter->layout, frame));
            return;
        }
    }
    mapping_of_name(exporter, module);
}

void emit_tables(struct exporter *exporter)
{
    lay_out_modules(exporter);
    emit_executable(exporter);
    for (uint32_t i = 0; i < exporter->locations.count && !exporter->report->is_stopped; i++)
        emit_location(exporter, exporter->locations.items[i]);
    for (uint32_t i = 0; i < exporter->strings.entries.count; i++) {
        const struct text text = dictionary_key(&exporter->strings, i);
        char *copy = text_copy(text);
        exporter_emit(exporter,
                      &(Pprof__Profile){.n_strings = 1,
                                        .strings = &(ProtobufCBinaryData){text.length, (uint8_t *)copy}});
        free(copy);
    }
}
