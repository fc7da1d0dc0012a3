/* perf.data, read front to back. What follows the records of a file says which builds ran, and on which
 * processor. Where stacks have to be unwound, or the name of an event says what its samples mean, that is
 * read first. */
#include "formats/read/perf/data_header.h"

#include <inttypes.h>

#include "core/base/memory.h"
#include "core/base/sort.h"

static bool note_cut(struct recording *recording, const char *consequence)
{
    input_skip(recording->input, UINT64_MAX);
    if (recording->input->is_dismissed)
        return false;
    builder_note(recording->reader->builder, "The file is cut off at byte %" PRIu64 ". %s",
                 recording->input->offset, consequence);
    return false;
}

static bool skip_to(struct recording *recording, uint64_t offset)
{
    return offset <= recording_position(recording) ||
           input_skip(recording->input, offset - recording_position(recording));
}

/* Returns whether it came to their end, with neither an error nor a cut. */
static bool read_records(struct recording *recording, const struct header *header)
{
    static const char missing[] = "Later samples are missing, and so is the list of build ids.";
    const bool has_size = header->data.size > 0;
    const uint64_t end = has_size ? header->data.offset + header->data.size : UINT64_MAX;
    if (!skip_to(recording, header->data.offset))
        return note_cut(recording, missing);
    while (recording_position(recording) < end && (has_size || input_peek(recording->input, 1).length)) {
        const struct perf_record record = peek_record(recording, 0);
        if (!has_size && !is_record(record))
            break;
        const uint64_t size = record_whole_size(record);
        if (size > end - recording_position(recording))
            return recording_fail(recording, &record,
                                  "runs past the end of the records: the file is corrupt");
        if (record.body.is_short)
            return note_cut(recording, missing);
        if (!recording_check_size(recording, &record))
            return false;
        if (!record_stream_add(recording, record))
            return false;
        if (!input_skip(recording->input, size))
            return note_cut(recording, missing);
    }
    return true;
}

static bool read_feature(struct recording *recording, uint32_t feature, struct section section)
{
    struct input *input = recording->input;
    if (section.size == 0)
        return true;
    if (section.offset < recording_position(recording))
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
    return input_skip(recording->input, section.size);
}

static bool read_features(struct recording *recording, const struct header *header)
{
    struct section sections[FEATURE_COUNT];
    struct keyed order[FEATURE_COUNT];
    uint32_t count = 0;
    for (uint32_t feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!has_feature(header, feature))
            continue;
        struct fields entry = recording_fields(recording, text_of(""));
        if (!input_take(recording->input, SECTION_BYTES, &entry.rest))
            return false;
        sections[feature] = read_section(&entry);
        order[count++] = (struct keyed){sections[feature].offset, feature};
    }
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        if (!read_feature(recording, order[i].id, sections[order[i].id]))
            return false;
    return skip_to(recording, header->table.offset + header->table.size);
}

/* Reads what follows the records, which the input has come to the end of. */
static void read_ending(struct recording *recording, const struct header *header)
{
    if (table_follows_records(header) && !read_event_table(recording, header))
        return;
    if (!read_features(recording, header) && reader_ok(recording->reader))
        note_cut(recording, "All the samples are there, but build ids and names of events may be missing.");
}

static bool needs_ending_first(const struct recording *recording, const struct header *header)
{
    bool is_needed = table_follows_records(header);
    for (uint32_t i = 0; i < recording->attributes.list.count; i++) {
        const struct attribute *attribute = &recording->attributes.list.items[i];
        is_needed |=
            attribute->sample_type & SAMPLE_REGS_USER || attribute->is_from_bpf || attribute->is_tracepoint;
    }
    return is_needed && header->data.size > 0;
}

static bool fail_with_pipe(const struct recording *recording, const char *holds, const char *options)
{
    return error_set(recording->reader->error,
                     "the recording holds %s. Where it was made, run: perf script -i FILE -F +pid%s | ncprof",
                     holds, options);
}

static bool check_processor(const struct recording *recording)
{
    for (uint32_t i = 0; i < recording->attributes.list.count; i++) {
        const struct attribute *attribute = &recording->attributes.list.items[i];
        if (attribute->sample_type & SAMPLE_STACK_USER &&
            recording_processor(recording, attribute) == PROCESSOR_OTHER)
            return fail_with_pipe(recording, "copies of the stack from a processor that ncprof cannot unwind",
                                  "");
    }
    return true;
}

static void read_ending_first(struct recording *recording, const struct header *header)
{
    struct input *input = recording->input, records;
    if (input_set_aside(input, header->data.offset + header->data.size, &records))
        read_ending(recording, header);
    recording->input = &records;
    if (reader_ok(recording->reader) && check_processor(recording))
        read_records(recording, header);
    if (reader_ok(recording->reader))
        record_stream_finish(recording);
    recording->input = input;
    input_close(&records);
}

static void read_in_order(struct recording *recording, const struct header *header)
{
    const bool is_whole = read_records(recording, header);
    if (!reader_ok(recording->reader) || !record_stream_finish(recording) || !check_processor(recording))
        return;
    if (!header->is_pipe && header->data.size == 0)
        builder_note(recording->reader->builder, "perf did not finish this file: it is still running, or was "
                                                 "killed. The last samples and the build ids are missing.");
    else if (is_whole)
        read_ending(recording, header);
}

static bool read_body(struct recording *recording, const struct header *header)
{
    if (header->is_trace)
        return fail_with_pipe(recording, "a hardware trace, which only perf can decode", " --itrace=i100usg");
    if (needs_ending_first(recording, header))
        read_ending_first(recording, header);
    else
        read_in_order(recording, header);
    return reader_ok(recording->reader);
}

/* Events that perf spells alike still stay apart. */
static void name_events(const struct recording *recording, struct perf_events *events)
{
    struct buffer name = {0};
    dictionary_free(&events->names);
    for (uint32_t i = 0; i < recording->attributes.list.count; i++) {
        attribute_spell(&recording->attributes.list.items[i], &name);
        if (events->list.items[i].series.sum.samples == 0)
            events->list.items[i].role = perf_event_role(buffer_text(&name));
        while (dictionary_add(&events->names, buffer_text(&name)) != i)
            buffer_printf(&name, "#%" PRIu32, i + 1);
    }
    buffer_free(&name);
}

/* Adds all that waits for the end to the events' builder, in which the frames have their names. Returns
 * whether there is any metric. */
static bool complete(const struct recording *recording, struct perf_events *events)
{
    name_events(recording, events);
    if (!perf_events_finish(events))
        return false;
    recording_note_gaps(recording, events->builder);
    symbolizer_add_notes(recording->symbolizer, events->builder);
    waits_prune(&events->waits);
    return true;
}

static struct builder *make_edition(void *context)
{
    struct recording *recording = context;
    if (!record_stream_catch_up(recording) || !symbolizer_name(recording->symbolizer))
        return NULL;
    struct builder *copy = builder_copy(recording->reader->builder);
    struct perf_events events = perf_events_copy(&recording->events, copy);
    const bool has_samples = complete(recording, &events);
    perf_events_free(&events);
    if (has_samples)
        return copy;
    builder_discard(copy);
    return NULL;
}

static bool read_recording(struct recording *recording)
{
    struct reader *reader = recording->reader;
    struct header header = {0};
    const bool has_header = read_header(recording, &header);
    if (header.is_pipe)
        reader->editor = (struct editor){make_edition, recording};
    const bool is_read = has_header && read_body(recording, &header);
    buffer_free(&header.bytes);
    recording_finish_deferred(recording);
    return is_read && symbolizer_name(recording->symbolizer) &&
           (complete(recording, &recording->events) ||
            reader_fail(
                reader,
                "the recording ends without any samples: it is cut off, or the events never happened"));
}

static bool data_read(struct reader *reader)
{
    const struct module_identity none = {0};
    struct recording recording = {
        .reader = reader,
        .input = &reader->input,
        .start = reader->input.offset,
        .stream = record_stream_new(),
        .broken_root = NO_ID,
        .symbolizer = reader_new_symbolizer(reader),
        /* An array can be twice its contents. */
        .mapping_limit = memory_for_load() / (2 * sizeof(struct mapping)),
        .events = perf_events_new(reader),
    };
    recording.unmapped = symbolizer_module(recording.symbolizer, MODULE_UNMAPPED, text_of(""), &none);
    recording.unmapped_kernel =
        symbolizer_module(recording.symbolizer, MODULE_KERNEL_OTHER, text_of("[kernel]"), &none);
    const bool ok = read_recording(&recording);
    perf_events_free(&recording.events);
    rule_book_free(&recording.rules);
    free(recording.weights.items);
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
    .may_stay_open = true,
    .read = data_read,
    .usual_file = "perf.data",
};
