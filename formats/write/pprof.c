/* pprof's protobuf, gzipped, with every metric. A comparison's base is negated and labelled, as pprof's own
 * -diff_base does it. */
#include "formats/write/writers.h"

#define ZLIB_CONST
#include <zlib.h>

#include "core/base/id_map.h"
#include "core/base/limits.h"
#include "core/query/ranges.h"
#include "formats/read/common/metric_facts.h"
#include "formats/read/pprof/tables.h"
#include "formats/write/positions.h"
#include "formats/write/pprof_mappings.h"
#include "formats/write/twins.h"

enum { MOST_DECIMALS = 9, LONGEST_LABEL = 32, DEFLATE_BYTES = 64 * 1024 };

/* A frame and those inlined into it are one location. A chain is such a run of frames, or the start of one.
 */
struct chain {
    uint32_t frame;
    uint32_t outer;    /* the chain without that last frame */
    uint32_t location; /* its id, or 0 while no sample has used it */
};

enum { EMPTY_CHAIN = 0 };

struct exporter {
    struct report *report;
    const struct profile *profile;
    double *scales; /* for each metric: the power of ten that makes its values whole */
    struct dictionary strings;
    struct module_layout layout;
    uint32_t mapping_count;
    struct id_map name_mappings; /* from the string of a function's module to a mapping with no range */
    struct id_map function_ids;  /* from the file's string and the function */
    struct id_map chain_numbers; /* from the outer chain and the frame */
    ARRAY(struct chain) chains;
    id_list locations; /* their chains */
    struct twins twins;
    uint32_t *tags;
    struct position *positions;
    struct buffer packed;
    z_stream zlib;
};

static uint64_t string(struct exporter *exporter, const char *text)
{
    return dictionary_add(&exporter->strings, text_of(text));
}

static void compress_packed(struct exporter *exporter, int flush)
{
    char compressed[DEFLATE_BYTES];
    exporter->zlib.next_in = (const Bytef *)buffer_string(&exporter->packed);
    exporter->zlib.avail_in = (uInt)exporter->packed.length;
    do {
        exporter->zlib.next_out = (Bytef *)compressed;
        exporter->zlib.avail_out = sizeof compressed;
        deflate(&exporter->zlib, flush);
        buffer_add(&exporter->report->text,
                   (struct text){compressed, sizeof compressed - exporter->zlib.avail_out});
    } while (exporter->zlib.avail_out == 0);
    buffer_cut(&exporter->packed, 0);
    report_flush(exporter->report);
}

/* Messages that follow one another merge into one, so the profile is written a few fields at a time. */
static void emit(struct exporter *exporter, Pprof__Profile *part)
{
    part->base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor);
    const size_t start = exporter->packed.length;
    buffer_repeat(&exporter->packed, 0, pprof__profile__get_packed_size(part));
    pprof__profile__pack(part, (uint8_t *)exporter->packed.bytes + start);
    if (exporter->packed.length >= DEFLATE_BYTES)
        compress_packed(exporter, Z_NO_FLUSH);
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) <= fabs(value) * 1e-13 && fabs(value) < 0x1p63;
}

static bool choose_scales(struct exporter *exporter)
{
    for (uint32_t id = 0; id < exporter->profile->metrics.count; id++) {
        const struct metric *metric = &exporter->profile->metrics.items[id];
        int decimals = 0;
        double scale = 1;
        for (uint32_t i = 0; i < metric->values.count && decimals <= MOST_DECIMALS;) {
            if (is_whole(metric->values.items[i] * scale) || !view_keeps(exporter->report->view, i)) {
                i++;
            } else {
                scale = pow(10, ++decimals);
                i = 0;
            }
        }
        if (decimals > MOST_DECIMALS)
            return error_set(exporter->report->error,
                             "pprof holds only whole numbers, and no scale makes those of %s whole",
                             metric->name);
        exporter->scales[id] = scale;
    }
    return true;
}

static void emit_sample_types(struct exporter *exporter)
{
    struct buffer unit = {0}, facts = {0};
    for (uint32_t i = 0; i < exporter->profile->metrics.count; i++) {
        const struct metric *metric = &exporter->profile->metrics.items[i];
        buffer_set(&unit, text_of(metric->unit_word));
        if (exporter->scales[i] != 1)
            buffer_printf(&unit, "/%.0f", exporter->scales[i]);
        Pprof__ValueType type = PPROF__VALUE_TYPE__INIT, *types = &type;
        type.name = string(exporter, metric->name);
        type.unit = string(exporter, buffer_string(&unit));
        buffer_cut(&facts, 0);
        metric_facts_write(&facts, exporter->report->view, metric);
        type.facts = string(exporter, buffer_string(&facts));
        emit(exporter, &(Pprof__Profile){.n_sample_types = 1, .sample_types = &types});
    }
    const struct view *view = exporter->report->view;
    /* A filtered export stands for itself, and would seem to have been idle for the rest of the time. */
    const bool has_duration = !view->selection.dropped && !profile_has(view->profile, HAS_TWO_SIDES) &&
                              view->given->duration < 0x1p63;
    emit(exporter, &(Pprof__Profile){.duration = has_duration ? llround(view->given->duration) : 0,
                                     .default_sample_type = string(exporter, view->metric->name)});
    buffer_free(&unit);
    buffer_free(&facts);
}

struct sample_parts {
    ARRAY(uint64_t) locations;
    ARRAY(int64_t) values;
    ARRAY(ProtobufCBinaryData) labels;
    uint8_t (*packed_labels)[LONGEST_LABEL];
};

static void add_label(struct exporter *exporter, struct sample_parts *parts, struct label label)
{
    Pprof__Label message = PPROF__LABEL__INIT;
    message.key = string(exporter, label.key);
    message.text = string(exporter, label.value);
    uint8_t *packed = parts->packed_labels[parts->labels.count];
    array_push(&parts->labels, (ProtobufCBinaryData){pprof__label__pack(&message, packed), packed});
}

static uint32_t extend_chain(struct exporter *exporter, uint32_t outer, uint32_t frame)
{
    uint32_t number = id_map_get(&exporter->chain_numbers, id_pair(outer, frame));
    if (number == NO_ID) {
        number = exporter->chains.count;
        array_push(&exporter->chains, (struct chain){frame, outer});
        id_map_set(&exporter->chain_numbers, id_pair(outer, frame), number);
    }
    return number;
}

static uint32_t location_id(struct exporter *exporter, const uint32_t *frames, uint32_t count)
{
    uint32_t number = EMPTY_CHAIN;
    for (uint32_t i = 0; i < count; i++)
        number = extend_chain(exporter, number, frames[i]);
    struct chain *chain = &exporter->chains.items[number];
    if (chain->location == 0) {
        array_push(&exporter->locations, number);
        chain->location = exporter->locations.count;
    }
    return chain->location;
}

static bool is_inlined_into(const struct profile *profile, uint32_t inner, uint32_t outer)
{
    const struct frame *a = &profile->frames.items[inner], *b = &profile->frames.items[outer];
    return a->flags & FRAME_INLINED && a->module == b->module && a->offset == b->offset;
}

static void add_locations(struct exporter *exporter, struct sample_parts *parts, struct stack stack)
{
    const uint32_t *functions = exporter->report->view->frame_functions;
    for (uint32_t end = stack.depth; end > 0;) {
        uint32_t begin = end - 1;
        if (functions[stack.frames[begin]] != NO_ID) {
            while (begin > 0 &&
                   is_inlined_into(exporter->profile, stack.frames[begin], stack.frames[begin - 1]) &&
                   functions[stack.frames[begin - 1]] != NO_ID)
                begin--;
            array_push(&parts->locations, location_id(exporter, stack.frames + begin, end - begin));
        }
        end = begin;
    }
}

/* Writes the sample that the parts make, and empties them. */
static void emit_parts(struct exporter *exporter, struct sample_parts *parts, enum side side)
{
    if (side == BEFORE) {
        add_label(exporter, parts, (struct label){PPROF_BASE_KEY, PPROF_BASE_VALUE});
        for (uint32_t i = 0; i < parts->values.count; i++)
            parts->values.items[i] = -parts->values.items[i];
    }
    Pprof__Sample sample = PPROF__SAMPLE__INIT, *samples = &sample;
    sample.n_location_ids = parts->locations.count;
    sample.location_ids = parts->locations.items;
    sample.n_values = parts->values.count;
    sample.values = parts->values.items;
    sample.n_labels = parts->labels.count;
    sample.labels = parts->labels.items;
    emit(exporter, &(Pprof__Profile){.n_samples = 1, .samples = &samples});
    parts->locations.count = parts->values.count = parts->labels.count = 0;
}

/* Under a range of time, a view may keep only some of a sample's twins. The others then have no value. */
static double value_with_twins(const struct exporter *exporter, uint32_t sample, uint32_t metric)
{
    double sum = 0;
    for (; sample != NO_ID; sample = twins_next(&exporter->twins, sample))
        sum += exporter->profile->metrics.items[metric].values.items[sample];
    return sum;
}

static bool keeps_any_twin(const struct exporter *exporter, uint32_t sample)
{
    while (sample != NO_ID && !view_keeps(exporter->report->view, sample))
        sample = twins_next(&exporter->twins, sample);
    return sample != NO_ID;
}

static void emit_sample(struct exporter *exporter, struct sample_parts *parts, uint32_t id)
{
    const struct profile *profile = exporter->profile;
    const struct range labels = profile->label_sets.items[profile->sample_labels.items[id]];
    add_locations(exporter, parts, profile_stack(profile, id));
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        array_push(&parts->values, llround(value_with_twins(exporter, id, i) * exporter->scales[i]));
    for (uint32_t i = labels.begin; i < labels.end; i++)
        add_label(exporter, parts, profile->labels.items[i]);
    emit_parts(exporter, parts, profile_side(profile, id));
}

static void emit_samples(struct exporter *exporter)
{
    const struct profile *profile = exporter->profile;
    struct sample_parts parts = {.packed_labels = alloc(LIMIT_LABELS + 1, LONGEST_LABEL)};
    bool has_base = false;
    for (uint32_t i = 0; i < profile_sample_count(profile) && !exporter->report->is_stopped; i++) {
        if (!twins_is_later(&exporter->twins, i) && keeps_any_twin(exporter, i)) {
            emit_sample(exporter, &parts, i);
            has_base |= profile_side(profile, i) == BEFORE;
        }
    }
    /* Only a sample can say that the file is a comparison. */
    if (profile_has(profile, HAS_TWO_SIDES) && !has_base) {
        while (parts.values.count < profile->metrics.count)
            array_push(&parts.values, 0);
        emit_parts(exporter, &parts, BEFORE);
    }
    free(parts.locations.items);
    free(parts.values.items);
    free(parts.labels.items);
    free(parts.packed_labels);
}

static uint32_t emit_mapping(struct exporter *exporter, Pprof__Mapping *mapping)
{
    mapping->id = ++exporter->mapping_count;
    emit(exporter, &(Pprof__Profile){.n_mappings = 1, .mappings = &mapping});
    return exporter->mapping_count;
}

/* For frames that have no offset, and so only a name for their module. */
static uint32_t mapping_of_name(struct exporter *exporter, const char *module)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.file = string(exporter, module);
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
    mapping.file = string(exporter, laid->module->path);
    mapping.build_id = string(exporter, laid->module->build_id);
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
    const uint64_t key = id_pair(other_file ? (uint32_t)string(exporter, other_file) : 0, id);
    if (id_map_get(&exporter->function_ids, key) == NO_ID) {
        Pprof__Identity identity = PPROF__IDENTITY__INIT;
        identity.module = string(exporter, from->module);
        identity.file = string(exporter, stated_file(from));
        identity.line = from->line;
        identity.tag = exporter->tags[id];
        identity.is_kernel = (from->flags & FUNCTION_KERNEL) != 0;
        Pprof__Function function = PPROF__FUNCTION__INIT, *functions = &function;
        function.id = exporter->function_ids.count + 1;
        function.name = string(exporter, from->name);
        function.file = string(exporter, other_file ? other_file : from->file);
        function.start_line = other_file ? 0 : from->line;
        function.identity = &identity;
        id_map_set(&exporter->function_ids, key, (uint32_t)function.id);
        emit(exporter, &(Pprof__Profile){.n_functions = 1, .functions = &functions});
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
    emit(exporter, &(Pprof__Profile){.n_locations = 1, .locations = &locations});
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

/* Only what the samples use is named, since what a filter left out may not be meant for whoever gets the
 * file. */
static void emit_tables(struct exporter *exporter)
{
    lay_out_modules(exporter);
    emit_executable(exporter);
    for (uint32_t i = 0; i < exporter->locations.count && !exporter->report->is_stopped; i++)
        emit_location(exporter, exporter->locations.items[i]);
    for (uint32_t i = 0; i < exporter->strings.entries.count; i++) {
        const struct text text = dictionary_key(&exporter->strings, i);
        char *copy = text_copy(text);
        emit(exporter, &(Pprof__Profile){.n_strings = 1,
                                         .strings = &(ProtobufCBinaryData){text.length, (uint8_t *)copy}});
        free(copy);
    }
}

/* It holds every metric, so a range has to apply to them all. */
static bool check_range(const struct report *report)
{
    const struct profile *given = report->view->given;
    for (uint32_t i = 0; i < given->metrics.count && view_time_choice(report->view).last != NO_ID; i++)
        if (!range_is_possible(given, i, report->error))
            return false;
    return true;
}

bool write_pprof(struct report *report)
{
    const struct profile *profile = report->view->profile;
    struct exporter exporter = {report, profile, alloc_zeroed(profile->metrics.count, sizeof(double))};
    const bool ok = report_needs_stacks(report) && check_range(report) && choose_scales(&exporter);
    if (ok) {
        if (deflateInit2(&exporter.zlib, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) !=
            Z_OK)
            alloc_failed();
        string(&exporter, "");
        array_push(&exporter.chains, (struct chain){0});
        exporter.twins = twins_find(profile);
        exporter.tags = distinct_tags(profile);
        exporter.positions = alloc_zeroed(profile->frames.count, sizeof *exporter.positions);
        emit_sample_types(&exporter);
        emit_samples(&exporter);
        emit_tables(&exporter);
        compress_packed(&exporter, Z_FINISH);
        deflateEnd(&exporter.zlib);
    }
    free(exporter.scales);
    dictionary_free(&exporter.strings);
    id_map_free(&exporter.name_mappings);
    layout_free(&exporter.layout);
    id_map_free(&exporter.function_ids);
    id_map_free(&exporter.chain_numbers);
    free(exporter.chains.items);
    free(exporter.locations.items);
    twins_free(&exporter.twins);
    free(exporter.tags);
    free(exporter.positions);
    buffer_free(&exporter.packed);
    return ok;
}
