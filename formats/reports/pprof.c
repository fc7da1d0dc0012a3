/* pprof's protobuf, gzipped, with every metric. A comparison's base is negated and labelled, as pprof's own
 * -diff_base does it. */
#include "formats/reports/writers.h"

#define ZLIB_CONST
#include <zlib.h>

#include "core/util/id_map.h"
#include "core/util/limits.h"
#include "formats/pprof/pprof.pb-c.h"

enum { MOST_DECIMALS = 9, LONGEST_LABEL = 32, DEFLATE_BYTES = 64 * 1024 };

struct exporter {
    struct report *report;
    const struct profile *profile;
    double *scales; /* for each metric: the power of ten that makes its values whole */
    struct dictionary strings;
    struct id_map mapping_ids; /* from the module's string */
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
    struct buffer unit = {0};
    for (uint32_t i = 0; i < exporter->profile->metrics.count; i++) {
        const struct metric *metric = &exporter->profile->metrics.items[i];
        buffer_set(&unit, text_of(metric->unit));
        if (exporter->scales[i] != 1)
            buffer_printf(&unit, "/%.0f", exporter->scales[i]);
        Pprof__ValueType type = PPROF__VALUE_TYPE__INIT, *types = &type;
        type.name = string(exporter, metric->name);
        type.unit = string(exporter, buffer_string(&unit));
        emit(exporter, &(Pprof__Profile){.n_sample_types = 1, .sample_types = &types});
    }
    emit(exporter,
         &(Pprof__Profile){.default_sample_type = string(exporter, exporter->report->view->metric->name)});
    buffer_free(&unit);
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

static void emit_sample(struct exporter *exporter, struct sample_parts *parts, uint32_t id)
{
    const struct profile *profile = exporter->profile;
    const struct stack stack = profile_stack(profile, id);
    const struct range labels = profile->label_sets.items[profile->sample_labels.items[id]];
    const bool is_base = profile_side(profile, id) == BEFORE;
    parts->locations.count = parts->values.count = parts->labels.count = 0;
    for (uint32_t i = stack.depth; i-- > 0;)
        if (exporter->report->view->frame_functions[stack.frames[i]] != NO_ID)
            array_push(&parts->locations, (uint64_t)stack.frames[i] + 1);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        array_push(&parts->values, llround(profile->metrics.items[i].values.items[id] * exporter->scales[i]) *
                                       (is_base ? -1 : 1));
    for (uint32_t i = labels.begin; i < labels.end; i++)
        add_label(exporter, parts, profile->labels.items[i]);
    if (is_base)
        add_label(exporter, parts, (struct label){"pprof::base", "true"});
    Pprof__Sample sample = PPROF__SAMPLE__INIT, *samples = &sample;
    sample.n_location_ids = parts->locations.count;
    sample.location_ids = parts->locations.items;
    sample.n_values = parts->values.count;
    sample.values = parts->values.items;
    sample.n_labels = parts->labels.count;
    sample.labels = parts->labels.items;
    emit(exporter, &(Pprof__Profile){.n_samples = 1, .samples = &samples});
}

static void emit_samples(struct exporter *exporter)
{
    struct sample_parts parts = {.packed_labels = alloc(LIMIT_LABELS + 1, LONGEST_LABEL)};
    for (uint32_t i = 0; i < profile_sample_count(exporter->profile) && !exporter->report->is_stopped; i++)
        if (view_keeps(exporter->report->view, i))
            emit_sample(exporter, &parts, i);
    free(parts.locations.items);
    free(parts.values.items);
    free(parts.labels.items);
    free(parts.packed_labels);
}

static uint64_t mapping_id(struct exporter *exporter, const char *module)
{
    const uint64_t file = string(exporter, module);
    if (id_map_get(&exporter->mapping_ids, file) == NO_ID) {
        Pprof__Mapping mapping = PPROF__MAPPING__INIT, *mappings = &mapping;
        mapping.id = exporter->mapping_ids.count + 1;
        mapping.file = file;
        mapping.has_functions = true;
        id_map_set(&exporter->mapping_ids, file, (uint32_t)mapping.id);
        emit(exporter, &(Pprof__Profile){.n_mappings = 1, .mappings = &mappings});
    }
    return id_map_get(&exporter->mapping_ids, file);
}

static void emit_location(struct exporter *exporter, uint32_t id)
{
    const struct frame *frame = &exporter->profile->frames.items[id];
    const struct function *function = profile_function(exporter->profile, frame->function);
    Pprof__Line line = PPROF__LINE__INIT, *lines = &line;
    line.function_id = (uint64_t)frame->function + 1;
    /* pprof keeps the file with the function, so a line of any other file would be a wrong one. */
    line.line = frame->file == function->file ? frame->line : 0;
    Pprof__Location location = PPROF__LOCATION__INIT, *locations = &location;
    location.id = (uint64_t)id + 1;
    location.mapping_id = mapping_id(exporter, function->module);
    location.n_lines = 1;
    location.lines = &lines;
    emit(exporter, &(Pprof__Profile){.n_locations = 1, .locations = &locations});
}

static void emit_function(struct exporter *exporter, uint32_t id)
{
    const struct function *from = profile_function(exporter->profile, id);
    Pprof__Function function = PPROF__FUNCTION__INIT, *functions = &function;
    function.id = (uint64_t)id + 1;
    function.name = string(exporter, from->name);
    function.file = string(exporter, from->file);
    function.start_line = from->line;
    emit(exporter, &(Pprof__Profile){.n_functions = 1, .functions = &functions});
}

/* What a filter left out is not named in the file, which may be meant for someone else. */
static void emit_tables(struct exporter *exporter)
{
    const struct view *view = exporter->report->view;
    for (uint32_t i = 0; i < exporter->profile->frames.count; i++)
        if (view_lists(view, exporter->profile->frames.items[i].function))
            emit_location(exporter, i);
    for (uint32_t i = 0; i < exporter->profile->functions.count; i++)
        if (view_lists(view, i))
            emit_function(exporter, i);
    for (uint32_t i = 0; i < exporter->strings.entries.count; i++) {
        const struct text text = dictionary_key(&exporter->strings, i);
        char *copy = text_copy(text);
        emit(exporter, &(Pprof__Profile){.n_strings = 1,
                                         .strings = &(ProtobufCBinaryData){text.length, (uint8_t *)copy}});
        free(copy);
    }
}

bool write_pprof(struct report *report)
{
    const struct profile *profile = report->view->profile;
    struct exporter exporter = {report, profile, alloc_zeroed(profile->metrics.count, sizeof(double))};
    const bool ok = report_needs_stacks(report) && choose_scales(&exporter);
    if (ok) {
        if (deflateInit2(&exporter.zlib, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) !=
            Z_OK)
            alloc_failed();
        string(&exporter, "");
        emit_sample_types(&exporter);
        emit_samples(&exporter);
        emit_tables(&exporter);
        compress_packed(&exporter, Z_FINISH);
        deflateEnd(&exporter.zlib);
    }
    free(exporter.scales);
    dictionary_free(&exporter.strings);
    id_map_free(&exporter.mapping_ids);
    buffer_free(&exporter.packed);
    return ok;
}
