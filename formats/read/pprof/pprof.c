/* pprof's protobuf. Samples go straight to the builder, and all else into tables for the end. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/memo.h"
#include "formats/read/common/reader.h"
#include "formats/read/pprof/boundary.h"

struct pprof {
    struct reader *reader;
    struct pprof_tables tables;
    struct wire_arena arena;
    struct wire_sample sample;
    struct memo encoded_labels;
    id_list labels;
    struct pprof_layout layout;
    /* Most writers number locations from 1 as they first use them. So long as they do, no map is needed. */
    uint32_t counted_locations;
    struct id_map location_ids;
};

static bool holds_messages(uint64_t number)
{
    return number <= FIELD_STRING || number == FIELD_PERIOD_TYPE;
}

/* There is no magic number, and the first bytes can be letters. What text never has is the empty
 * first string, or a message that starts with a small varint field. */
static enum claim pprof_sniff(struct text head)
{
    for (struct wire_field field; wire_scan_header(&head, &field) && field.number <= FIELD_LAST_DEFINED;) {
        const struct text payload = text_head(head, (size_t)field.payload);
        if (holds_messages(field.number) && !field.is_message)
            break;
        if (field.number == FIELD_STRING ? field.payload == 0
                                         : holds_messages(field.number) &&
                                               (text_starts(payload, "\x08") || text_starts(payload, "\x10")))
            return CLAIM_CERTAIN;
        if (field.number == FIELD_SAMPLE && text_starts(payload, "\x0a") && text_holds(payload, "\x12"))
            return CLAIM_CERTAIN;
        head = text_from(head, payload.length);
    }
    return CLAIM_NONE;
}

static uint32_t add_location(struct pprof *pprof, uint64_t id)
{
    const uint32_t frame = builder_reserve_frame(pprof->reader->builder);
    /* Until it is defined, `address` keeps the id for the message that it never was. */
    array_push(&pprof->tables.locations, (struct pprof_location){.address = id});
    if (frame == pprof->counted_locations && id == (uint64_t)frame + 1)
        pprof->counted_locations++;
    else
        id_map_set(&pprof->location_ids, id, frame);
    return frame;
}

static inline uint32_t location_frame(struct pprof *pprof, uint64_t id)
{
    if (id - 1 < pprof->counted_locations)
        return (uint32_t)id - 1;
    const uint32_t frame = id_map_get(&pprof->location_ids, id);
    return frame != NO_ID ? frame : add_location(pprof, id);
}

static uint32_t define_label(struct pprof *pprof, struct text encoded)
{
    const Pprof__Label *label = wire_decode(&pprof->arena, &pprof__label__descriptor, encoded);
    if (!label)
        reader_fail(pprof->reader, "the protobuf is corrupt: not a valid Label");
    array_push(&pprof->tables.labels, label ? (struct pprof_label){label->key, label->text, label->number}
                                            : (struct pprof_label){0});
    return pprof->tables.labels.count - 1;
}

static uint32_t label_set(struct pprof *pprof, const struct wire_sample *sample)
{
    if (sample->labels.count == 0)
        return NO_LABELS;
    pprof->labels.count = 0;
    for (uint32_t i = 0; i < sample->labels.count; i++) {
        uint32_t *label = memo_id(&pprof->encoded_labels, sample->labels.items[i]);
        if (*label == NO_ID)
            *label = define_label(pprof, sample->labels.items[i]);
        array_push(&pprof->labels, *label);
    }
    const struct text key = {(const char *)pprof->labels.items,
                             pprof->labels.count * sizeof *pprof->labels.items};
    uint32_t *set = dictionary_value(&pprof->tables.label_sets, key);
    if (*set == NO_ID)
        *set = builder_reserve_labels(pprof->reader->builder);
    return *set;
}

static bool expect_values(struct pprof *pprof, uint32_t count)
{
    if (count == 0 || count > LIMIT_METRICS)
        return reader_fail(pprof->reader, "a sample has %" PRIu32 " values; the limit is %d", count,
                           LIMIT_METRICS);
    if (pprof->tables.value_count && count != pprof->tables.value_count)
        return reader_fail(pprof->reader,
                           "a sample has %" PRIu32 " values, and those before it %" PRIu32 PPROF_IF_JOINED,
                           count, pprof->tables.value_count);
    for (; pprof->tables.value_count < count; pprof->tables.value_count++)
        builder_reserve_metric(pprof->reader->builder);
    return true;
}

static bool read_sample(struct pprof *pprof, struct text payload)
{
    struct wire_sample *sample = &pprof->sample;
    struct reader *reader = pprof->reader;
    if (!wire_decode_sample(sample, payload))
        return reader_fail(reader, "the protobuf is corrupt: not a valid Sample");
    if (!expect_values(pprof, sample->values.count))
        return false;

    const number_list locations = sample->locations;
    array_reserve(&reader->stack, locations.count);
    reader->stack.count = locations.count;
    for (uint32_t i = 0; i < locations.count; i++)
        reader->stack.items[i] = location_frame(pprof, locations.items[i]);
    const uint32_t added = reader_sample(reader, LEAF_FIRST, label_set(pprof, sample));
    for (uint32_t i = 0; i < sample->values.count; i++)
        builder_add_value(reader->builder, added, i, (double)(int64_t)sample->values.items[i]);
    return true;
}

static bool fail_twice(struct pprof *pprof, const char *what, uint64_t id)
{
    return reader_fail(pprof->reader, "%s %" PRIu64 " is defined twice" PPROF_IF_JOINED, what, id);
}

static bool read_location(struct pprof *pprof, const void *message)
{
    const Pprof__Location *location = message;
    struct pprof_tables *tables = &pprof->tables;
    const uint32_t frame = location_frame(pprof, location->id), first = tables->lines.count;
    if (tables->locations.items[frame].is_defined)
        return fail_twice(pprof, "location", location->id);
    for (size_t i = 0; i < location->n_lines; i++)
        array_push(&tables->lines,
                   (struct pprof_line){location->lines[i]->function_id, location->lines[i]->line});
    tables->locations.items[frame] = (struct pprof_location){
        location->mapping_id, location->address, {first, tables->lines.count}, true, location->is_inlined};
    return true;
}

static bool read_function(struct pprof *pprof, const void *message)
{
    const Pprof__Function *function = message;
    struct pprof_tables *tables = &pprof->tables;
    if (id_map_get(&tables->function_ids, function->id) != NO_ID)
        return fail_twice(pprof, "function", function->id);
    id_map_set(&tables->function_ids, function->id, tables->functions.count);
    array_push(&tables->functions,
               (struct pprof_function){function->name, function->system_name, function->file,
                                       function->start_line,
                                       function->identity ? tables->identities.count : NO_ID});
    if (function->identity)
        array_push(&tables->identities, *function->identity);
    tables->last_string_used = MAX_OF(tables->last_string_used, MAX_OF(function->name, function->file));
    return true;
}

static bool read_mapping(struct pprof *pprof, const void *message)
{
    const Pprof__Mapping *mapping = message;
    id_map_set(&pprof->tables.mapping_ids, mapping->id, pprof->tables.mappings.count);
    array_push(&pprof->tables.mappings, *mapping);
    return true;
}

static bool read_sample_type(struct pprof *pprof, const void *message)
{
    array_push(&pprof->tables.sample_types, *(const Pprof__ValueType *)message);
    return true;
}

static bool read_period_type(struct pprof *pprof, const void *message)
{
    pprof->tables.period_name = ((const Pprof__ValueType *)message)->name;
    return true;
}

static const struct {
    const ProtobufCMessageDescriptor *type;
    bool (*read)(struct pprof *pprof, const void *message);
} messages[FIELD_LAST_DEFINED + 1] = {
    [FIELD_SAMPLE_TYPE] = {&pprof__value_type__descriptor, read_sample_type},
    [FIELD_MAPPING] = {&pprof__mapping__descriptor, read_mapping},
    [FIELD_LOCATION] = {&pprof__location__descriptor, read_location},
    [FIELD_FUNCTION] = {&pprof__function__descriptor, read_function},
    [FIELD_PERIOD_TYPE] = {&pprof__value_type__descriptor, read_period_type},
};

static bool read_field(struct pprof *pprof, struct wire_field field, struct text payload)
{
    struct pprof_tables *tables = &pprof->tables;
    if (holds_messages(field.number) && !field.is_message)
        return reader_fail(pprof->reader, "the protobuf is corrupt: field %" PRIu64 " has the wrong type",
                           field.number);
    if (field.number == FIELD_SAMPLE)
        return read_sample(pprof, payload);
    if (field.number < COUNT_OF(messages) && messages[field.number].type) {
        const void *message = wire_decode(&pprof->arena, messages[field.number].type, payload);
        return message ? messages[field.number].read(pprof, message)
                       : reader_fail(pprof->reader, "the protobuf is corrupt: not a valid %s",
                                     messages[field.number].type->short_name);
    }
    if (field.number == FIELD_STRING) {
        buffer_add(&tables->string_bytes, payload);
        array_push(&tables->string_ends, tables->string_bytes.length);
    } else if (field.number == FIELD_DROP_FRAMES) {
        tables->drop_frames = field.value;
    } else if (field.number == FIELD_KEEP_FRAMES) {
        tables->keep_frames = field.value;
    } else if (field.number == FIELD_DURATION) {
        builder_duration(pprof->reader->builder, (double)(int64_t)field.value);
    } else if (field.number == FIELD_DEFAULT_SAMPLE_TYPE) {
        tables->default_name = field.value;
    }
    return true;
}

static bool read_fields(struct pprof *pprof)
{
    struct reader *reader = pprof->reader;
    for (;;) {
        const struct text window = input_peek(&reader->input, WIRE_LONGEST_HEADER);
        if (window.length == 0)
            break;
        struct text rest = window;
        struct wire_field field;
        if (!wire_scan_header(&rest, &field))
            return reader_fail(reader, window.length < WIRE_LONGEST_HEADER
                                           ? "the protobuf is cut off or corrupt"
                                           : "the protobuf is corrupt");
        if (field.payload > LIMIT_RECORD_BYTES)
            return reader_fail(reader, "a record claims %" PRIu64 " bytes, more than the limit of %d MiB",
                               field.payload, LIMIT_RECORD_BYTES >> 20);
        const size_t header = window.length - rest.length, size = header + (size_t)field.payload;
        const enum boundary boundary = boundary_before(&pprof->layout, &pprof->tables, &reader->input, field);
        if (boundary == NEXT_PROFILE)
            break;
        if (boundary == BOUNDARY_UNCLEAR)
            return reader_fail(reader,
                               "a second profile has begun, and nothing shows where the first ends; give "
                               "them as separate files");
        const struct text record = text_head(input_peek(&reader->input, size), size);
        if (record.length < size)
            return reader_fail(reader, "the protobuf is cut off in the middle of a record");
        if (!read_field(pprof, field, text_from(record, header)) || !reader_ok(reader))
            return false;
        input_consume(&reader->input, size);
        pprof->tables.size += size;
    }
    return reader_ok(reader);
}

static bool pprof_read(struct reader *reader)
{
    struct pprof pprof = {.reader = reader};
    builder_expect_distinct_samples(reader->builder);
    builder_describe_waits(reader->builder, UNKNOWN,
                           "In Go, a block profile or a dump of the goroutines shows where it waits.");
    const bool ok = read_fields(&pprof) && pprof_tables_resolve(&pprof.tables, reader);
    pprof_tables_free(&pprof.tables);
    wire_arena_free(&pprof.arena);
    wire_sample_free(&pprof.sample);
    memo_free(&pprof.encoded_labels);
    free(pprof.labels.items);
    id_map_free(&pprof.location_ids);
    return ok;
}

const struct format pprof_format = {
    .name = "pprof",
    .summary = "pprof's protobuf (Go and others)",
    .caveat =
        "The values are scaled up from samples, and there are no call counts. Go keeps only the innermost "
        "frames of a very deep stack, which then seems to have no caller.",
    .sniff_bytes = pprof_sniff,
    .read = pprof_read,
};
