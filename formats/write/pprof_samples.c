/* The samples of a pprof export, which number its locations as they use them. */
#include "formats/write/pprof_exporter.h"

#include "core/base/limits.h"

enum { LONGEST_LABEL = 32 };

struct sample_parts {
    ARRAY(uint64_t) locations;
    ARRAY(int64_t) values;
    ARRAY(ProtobufCBinaryData) labels;
    uint8_t (*packed_labels)[LONGEST_LABEL];
};

static void add_label(struct exporter *exporter, struct sample_parts *parts, struct label label)
{
    Pprof__Label message = PPROF__LABEL__INIT;
    message.key = exporter_string(exporter, label.key);
    message.text = exporter_string(exporter, label.value);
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
    exporter_emit(exporter, &(Pprof__Profile){.n_samples = 1, .samples = &samples});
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

void emit_samples(struct exporter *exporter)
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
