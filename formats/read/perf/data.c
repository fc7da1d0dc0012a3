/* perf.data. In a file, a header locates the events, the records and the features that follow them.
 * In a pipe, all three are records. Both are read front to back, without seeking. */
#include "formats/read/perf/data.h"

#include <inttypes.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "formats/read/common/reader.h"

enum { MAGIC_BYTES = 8, PIPE_HEADER_BYTES = 16, FILE_HEADER_BYTES = 104, SECTION_BYTES = 16 };
enum { FEATURE_WORDS = 4, FEATURE_COUNT = FEATURE_WORDS * 64 };

struct section {
    uint64_t offset, size;
};

struct header {
    bool is_pipe, is_trace;
    const char *needs_perf;
    struct section data;  /* of size 0 if it lasts as long as records follow */
    struct section table; /* of events */
    uint64_t features[FEATURE_WORDS];
};

static enum claim data_sniff(struct text head)
{
    return text_starts(head, "PERFILE2") || text_starts(head, "2ELIFREP") ? CLAIM_CERTAIN : CLAIM_NONE;
}

static struct section read_section(struct fields *fields)
{
    const uint64_t offset = field_u64(fields);
    return (struct section){offset, field_u64(fields)};
}

static bool has_feature(const struct header *header, unsigned feature)
{
    return header->features[feature / 64] >> feature % 64 & 1;
}

/* A part of the file's start, which is left unconsumed in case perf has to read the recording. */
static struct fields peek_section(struct recording *recording, struct section section)
{
    const bool fits = section.offset <= LIMIT_RECORD_BYTES && section.size <= LIMIT_RECORD_BYTES;
    struct fields fields = recording_fields(
        recording, input_peek(&recording->reader->input, fits ? (size_t)(section.offset + section.size) : 0));
    field_bytes(&fields, section.offset);
    fields.rest = field_bytes(&fields, section.size);
    return fields;
}

static bool add_attribute(struct recording *recording, struct fields attribute, struct fields ids,
                          uint64_t offset)
{
    struct attributes *attributes = &recording->attributes;
    if (attribute.is_short || ids.is_short || !attributes_add(attributes, attribute, ids))
        return error_set(recording->reader->error,
                         "byte %" PRIu64 ": the description of an event is cut off or corrupt", offset);
    const struct attribute *added = &array_last(&attributes->list);
    const uint32_t number = attributes->list.count;
    /* Its name may come only after its samples, so until then it goes by its number. */
    perf_events_find(&recording->events, (struct text){(const char *)&number, sizeof number},
                     added->period || added->sample_type & (SAMPLE_PERIOD | SAMPLE_READ));
    return true;
}

static bool read_attribute_table(struct recording *recording, struct section table, uint64_t entry_size)
{
    if (entry_size <= SECTION_BYTES || table.size % entry_size)
        return reader_fail(recording->reader, "the header is corrupt: its list of events has a wrong size");
    uint64_t id_bytes = 0;
    for (uint64_t at = 0; at < table.size; at += entry_size) {
        const struct section entry = {table.offset + at, entry_size};
        struct fields fields = peek_section(recording, entry);
        field_bytes(&fields, entry_size - SECTION_BYTES);
        const struct section id_section = read_section(&fields);
        struct fields ids = peek_section(recording, id_section);
        id_bytes += ids.rest.length;
        ids.is_short |= fields.is_short || id_bytes > LIMIT_RECORD_BYTES;
        /* Peeking at the ids may have moved the entry. */
        fields = peek_section(recording, (struct section){entry.offset, entry_size - SECTION_BYTES});
        if (!add_attribute(recording, fields, ids, entry.offset))
            return false;
    }
    return true;
}

static bool read_file_header(struct recording *recording, struct header *header)
{
    struct fields fields =
        peek_section(recording, (struct section){PIPE_HEADER_BYTES, FILE_HEADER_BYTES - PIPE_HEADER_BYTES});
    const uint64_t entry_size = field_u64(&fields);
    header->table = read_section(&fields);
    header->data = read_section(&fields);
    read_section(&fields); /* no longer used */
    for (size_t i = 0; i < FEATURE_WORDS; i++)
        header->features[i] = field_u64(&fields);
    if (fields.is_short)
        return reader_fail(recording->reader, "the file is cut off in its header");
    if (header->data.offset < FILE_HEADER_BYTES || header->data.size > UINT64_MAX - header->data.offset)
        return reader_fail(recording->reader, "the header is corrupt: it misplaces the records");
    header->is_trace = has_feature(header, FEATURE_AUXTRACE);
    if (header->data.size && header->table.offset == header->data.offset + header->data.size) {
        header->needs_perf = "its list of events after its samples";
        return true;
    }
    return read_attribute_table(recording, header->table, entry_size);
}

static struct perf_record peek_record(struct recording *recording, size_t ahead)
{
    struct input *input = &recording->reader->input;
    const uint64_t offset = input->offset + ahead;
    const size_t size =
        recording_parse_record(recording, text_from(input_peek(input, ahead + RECORD_HEADER_BYTES), ahead),
                               offset)
            .size;
    return recording_parse_record(recording, text_from(input_peek(input, ahead + size), ahead), offset);
}

/* Records that nothing counts last until something else starts, such as another recording. Any text or
 * magic number makes a far higher type than perf has. */
static bool is_record(struct perf_record record)
{
    return record.type <= UINT16_MAX;
}

/* The formats of tracepoints and the bytes of a trace follow their record, outside its size. */
static uint64_t whole_size(struct perf_record record)
{
    if (record.type == RECORD_TRACING_DATA)
        return record.size + (uint64_t)field_u32(&record.body);
    const uint64_t trace = record.type == RECORD_AUXTRACE ? field_u64(&record.body) : 0;
    return record.size + MIN_OF(trace, UINT64_MAX / 2);
}

static bool read_attribute_record(struct recording *recording, struct perf_record record)
{
    struct fields start = record.body;
    field_u32(&start); /* type */
    struct fields attribute = recording_fields(recording, field_bytes(&record.body, field_u32(&start)));
    return add_attribute(recording, attribute, record.body, record.offset);
}

/* A pipe describes its events first. It is only peeked at, as a file's header is. */
static bool read_pipe_header(struct recording *recording, struct header *header)
{
    header->is_pipe = true;
    header->data.offset = PIPE_HEADER_BYTES;
    for (uint64_t at = PIPE_HEADER_BYTES; at < LIMIT_RECORD_BYTES;) {
        const struct perf_record record = peek_record(recording, (size_t)at);
        if (record.body.is_short || record.size < RECORD_HEADER_BYTES || record.type < RECORD_ATTRIBUTE ||
            record.type == RECORD_FINISHED_ROUND || !is_record(record))
            break;
        if (record.type == RECORD_ATTRIBUTE && !read_attribute_record(recording, record))
            return false;
        header->is_trace |= record.type == RECORD_AUXTRACE_INFO;
        at += whole_size(record);
    }
    return true;
}

static bool read_header(struct recording *recording, struct header *header)
{
    const struct text head = input_peek(&recording->reader->input, PIPE_HEADER_BYTES);
    if (!data_sniff(head))
        return reader_fail(recording->reader, "no header of perf.data");
    recording->is_big_endian = head.start[0] == '2';
    struct fields fields = recording_fields(recording, text_from(head, MAGIC_BYTES));
    if (!(field_u64(&fields) == PIPE_HEADER_BYTES ? read_pipe_header : read_file_header)(recording, header))
        return false;
    for (uint32_t i = 0; i < recording->attributes.list.count && !header->needs_perf; i++)
        header->needs_perf = recording->attributes.list.items[i].needs_perf;
    if (header->is_trace)
        header->needs_perf = "a hardware trace";
    return true;
}

static bool note_cut(struct recording *recording, const char *consequence)
{
    recording_skip(recording, UINT64_MAX);
    builder_note(recording->reader->builder, "The file is cut off at byte %" PRIu64 ". %s",
                 recording->reader->input.offset, consequence);
    return false;
}

/* As the recording's own offsets count. */
static uint64_t position(const struct recording *recording)
{
    return recording->reader->input.offset - recording->start;
}

static bool skip_to(struct recording *recording, uint64_t offset)
{
    return offset <= position(recording) || recording_skip(recording, offset - position(recording));
}

/* Returns whether it came to their end, with neither an error nor a cut. */
static bool read_records(struct recording *recording, const struct header *header)
{
    static const char missing[] = "Later samples are missing, and so is the list of build ids.";
    const bool has_size = header->data.size > 0;
    const uint64_t end = has_size ? header->data.offset + header->data.size : UINT64_MAX;
    if (!skip_to(recording, header->needs_perf && has_size ? end : header->data.offset))
        return note_cut(recording, missing);
    while (position(recording) < end && (has_size || input_peek(&recording->reader->input, 1).length)) {
        const struct perf_record record = peek_record(recording, 0);
        if (!has_size && !is_record(record))
            break;
        const uint64_t size = whole_size(record);
        if (size > end - position(recording))
            return recording_fail(recording, &record,
                                  "runs past the end of the records: the file is corrupt");
        if (record.body.is_short)
            return note_cut(recording, missing);
        if (!recording_check_size(recording, &record))
            return false;
        if (!header->needs_perf && !record_stream_add(recording, record))
            return false;
        if (!recording_skip(recording, size))
            return note_cut(recording, missing);
    }
    return true;
}

static bool read_feature(struct recording *recording, uint32_t feature, struct section section)
{
    struct input *input = &recording->reader->input;
    if (section.size == 0)
        return true;
    if (section.offset < position(recording))
        return reader_fail(recording->reader, "the sections after the records overlap: the file is corrupt");
    if (!skip_to(recording, section.offset))
        return false;
    /* None of those that are used comes near the limit. */
    const size_t size = (size_t)MIN_OF(section.size, LIMIT_RECORD_BYTES);
    struct fields fields = recording_fields(recording, text_head(input_peek(input, size), size));
    if (fields.rest.length < size)
        return false;
    recording_read_feature(recording, feature, &fields);
    if (fields.is_short)
        return reader_fail(recording->reader, "section %" PRIu32 " after the records is corrupt", feature);
    return recording_skip(recording, section.size);
}

static bool read_features(struct recording *recording, const struct header *header)
{
    struct section sections[FEATURE_COUNT];
    struct keyed order[FEATURE_COUNT];
    uint32_t count = 0;
    for (uint32_t feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!has_feature(header, feature))
            continue;
        struct fields entry = peek_section(recording, (struct section){0, SECTION_BYTES});
        sections[feature] = read_section(&entry);
        if (!recording_skip(recording, SECTION_BYTES))
            return false;
        order[count++] = (struct keyed){sections[feature].offset, feature};
    }
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        if (!read_feature(recording, order[i].id, sections[order[i].id]))
            return false;
    /* perf inject can write the list of events last. */
    return skip_to(recording, header->table.offset + header->table.size);
}

static bool read_body(struct recording *recording, const struct header *header)
{
    if (header->needs_perf && !recording_keep_for_perf(recording, header->data.size > 0))
        return false;
    const bool is_whole = read_records(recording, header);
    if (!reader_ok(recording->reader) || !record_stream_finish(recording))
        return false;
    if (!header->is_pipe && header->data.size == 0)
        builder_note(recording->reader->builder, "perf did not finish this file: it is still running, or was "
                                                 "killed. The last samples and the build ids are missing.");
    else if (is_whole && !read_features(recording, header) && reader_ok(recording->reader))
        note_cut(recording, "All the samples are there, but build ids and names of events may be missing.");
    return reader_ok(recording->reader);
}

static void note_gaps(const struct recording *recording)
{
    struct builder *builder = recording->reader->builder;
    /* Newer versions of perf report one loss in both ways. */
    const uint64_t lost = MAX_OF(recording->lost_records, recording->lost_samples);
    if (lost)
        builder_note(builder,
                     "perf lost %" PRIu64 " records and kept %" PRIu64
                     " samples, so the figures are too low. Record with a lower -F or a larger -m.",
                     lost, recording->samples);
    if (recording->throttles)
        builder_note(builder, "The kernel paused the sampling at times, since it cost too much, so the "
                              "figures may be too low. Record with a lower -F.");
    if (recording->unusable_samples)
        builder_note(builder,
                     "Samples of an unknown event, or with an impossible period, were left out: %" PRIu64 ".",
                     recording->unusable_samples);
    bool has_chains = false, has_branches = false;
    for (uint32_t i = 0; i < recording->attributes.list.count; i++) {
        has_chains |= (recording->attributes.list.items[i].sample_type & SAMPLE_CALLCHAIN) != 0;
        has_branches |= (recording->attributes.list.items[i].sample_type & SAMPLE_BRANCH_STACK) != 0;
    }
    if (!has_chains)
        builder_note(builder, "The recording has no stacks, so there are no callers. Record with -g.");
    if (has_branches)
        builder_note_as(builder, NOTE_ASIDE, "The recording's branch records are not shown.");
}

/* Events that perf spells alike still stay apart. */
static void name_events(struct recording *recording)
{
    struct dictionary names = {0};
    for (uint32_t i = 0; i < recording->attributes.list.count; i++) {
        struct attribute *attribute = &recording->attributes.list.items[i];
        struct buffer *name = &attribute->name;
        attribute_name_core(attribute);
        while (dictionary_add(&names, buffer_text(name)) != i)
            buffer_printf(name, "#%" PRIu32, i + 1);
    }
    dictionary_free(&recording->events.names);
    recording->events.names = names;
}

static bool read_recording(struct recording *recording)
{
    struct reader *reader = recording->reader;
    struct header header = {0};
    const bool is_read = read_header(recording, &header) && read_body(recording, &header);
    name_events(recording);
    const bool has_samples = perf_events_finish(&recording->events);
    if (!is_read)
        return false;
    if (header.needs_perf)
        return read_through_perf(recording, header.needs_perf, header.is_trace);
    if (!has_samples)
        return reader_fail(reader, "the recording ends without any samples: it is cut off, or the events "
                                   "never happened");
    note_gaps(recording);
    return symbolizer_finish(recording->symbolizer);
}

static bool data_read(struct reader *reader)
{
    const struct module_identity none = {0};
    struct recording recording = {
        .reader = reader,
        .start = reader->input.offset,
        .for_perf = -1,
        .stream = record_stream_new(),
        .symbolizer = reader_new_symbolizer(reader),
        /* An array can be twice its contents. */
        .mapping_limit = memory_for_load() / (2 * sizeof(struct mapping)),
        .events = {.reader = reader},
    };
    recording.unmapped = symbolizer_module(recording.symbolizer, MODULE_UNMAPPED, text_of(""), &none);
    recording.unmapped_kernel =
        symbolizer_module(recording.symbolizer, MODULE_KERNEL_OTHER, text_of("[kernel]"), &none);
    const bool ok = read_recording(&recording);
    if (recording.for_perf >= 0)
        close(recording.for_perf);
    record_stream_free(recording.stream);
    symbolizer_free(recording.symbolizer);
    attributes_free(&recording.attributes);
    tasks_free(&recording.tasks);
    address_space_free(&recording.kernel);
    dictionary_free(&recording.counter_keys);
    free(recording.counters.items);
    return ok;
}

const struct format perf_data_format = {
    .name = "perf-data",
    .summary = "perf record's perf.data",
    .caveat = "perf sees code only when its event fires, so with a clock or cycles, waiting is invisible. "
              "There are no call counts. With -g, code built without frame pointers loses its callers, and "
              "a stack keeps only its innermost frames, 127 by default.",
    .sniff_bytes = data_sniff,
    .read = data_read,
    .usual_file = "perf.data",
};
