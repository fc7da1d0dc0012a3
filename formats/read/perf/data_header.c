/* The start of perf.data. In a file, a header locates the events, the records and the features that follow
 * them. In a pipe, all three are records. */
#include "formats/read/perf/data_header.h"

#include <inttypes.h>

enum { MAGIC_BYTES = 8, FILE_HEADER_BYTES = 104 };

enum claim data_sniff(struct text head)
{
    return text_starts(head, "PERFILE2") || text_starts(head, "2ELIFREP") ? CLAIM_CERTAIN : CLAIM_NONE;
}

struct section read_section(struct fields *fields)
{
    const uint64_t offset = field_u64(fields);
    return (struct section){offset, field_u64(fields)};
}

/* Short if the section has been passed. */
static struct fields peek_section(struct recording *recording, struct section section)
{
    const uint64_t ahead = section.offset - recording_position(recording);
    const bool fits = ahead <= LIMIT_RECORD_BYTES && section.size <= LIMIT_RECORD_BYTES;
    struct fields fields =
        recording_fields(recording, input_peek(recording->input, fits ? (size_t)(ahead + section.size) : 0));
    field_bytes(&fields, ahead);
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
                     added->period || added->is_from_bpf ||
                         added->sample_type & (SAMPLE_PERIOD | SAMPLE_READ));
    return true;
}

/* The ids of the events lie near the start, even where their list does not. */
static struct fields ids_in_section(const struct recording *recording, const struct header *header,
                                    struct section section)
{
    struct fields fields = recording_fields(recording, buffer_text(&header->bytes));
    field_bytes(&fields, section.offset);
    fields.rest = field_bytes(&fields, section.size);
    return fields;
}

bool read_event_table(struct recording *recording, const struct header *header)
{
    const struct section table = header->table;
    if (header->entry_size <= SECTION_BYTES || table.size % header->entry_size)
        return reader_fail(recording->reader, "the header is corrupt: its list of events has a wrong size");
    uint64_t id_bytes = 0;
    for (uint64_t at = 0; at < table.size; at += header->entry_size) {
        struct fields entry =
            peek_section(recording, (struct section){table.offset + at, header->entry_size});
        const struct fields attribute =
            recording_fields(recording, field_bytes(&entry, header->entry_size - SECTION_BYTES));
        struct fields ids = ids_in_section(recording, header, read_section(&entry));
        id_bytes += ids.rest.length;
        ids.is_short |= entry.is_short || id_bytes > LIMIT_RECORD_BYTES;
        if (!add_attribute(recording, attribute, ids, table.offset + at))
            return false;
    }
    return true;
}

static bool read_file_header(struct recording *recording, struct header *header)
{
    struct fields fields =
        peek_section(recording, (struct section){PIPE_HEADER_BYTES, FILE_HEADER_BYTES - PIPE_HEADER_BYTES});
    header->entry_size = field_u64(&fields);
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
    const size_t before_records = (size_t)MIN_OF(header->data.offset, LIMIT_RECORD_BYTES);
    buffer_set(&header->bytes, text_head(input_peek(recording->input, before_records), before_records));
    return table_follows_records(header) || read_event_table(recording, header);
}

struct perf_record peek_record(struct recording *recording, size_t ahead)
{
    struct input *input = recording->input;
    const uint64_t offset = input->offset + ahead;
    const size_t size =
        recording_parse_record(recording, text_from(input_peek(input, ahead + RECORD_HEADER_BYTES), ahead),
                               offset)
            .size;
    return recording_parse_record(recording, text_from(input_peek(input, ahead + size), ahead), offset);
}

uint64_t record_whole_size(struct perf_record record)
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

/* A pipe describes its events first.  */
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
        at += record_whole_size(record);
    }
    return true;
}

bool read_header(struct recording *recording, struct header *header)
{
    const struct text head = input_peek(recording->input, PIPE_HEADER_BYTES);
    if (!data_sniff(head))
        return reader_fail(recording->reader, "no header of perf.data");
    recording->is_big_endian = head.start[0] == '2';
    struct fields fields = recording_fields(recording, text_from(head, MAGIC_BYTES));
    return field_u64(&fields) == PIPE_HEADER_BYTES ? read_pipe_header(recording, header)
                                                   : read_file_header(recording, header);
}
