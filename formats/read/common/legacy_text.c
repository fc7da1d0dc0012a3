#include "formats/read/common/legacy_text.h"

#include "core/base/memo.h"
#include "core/base/scan.h"
#include "core/model/measures.h"
#include "formats/read/common/go_labels.h"
#include "formats/read/common/go_parked.h"
#include "formats/read/common/legacy_metrics.h"
#include "formats/read/common/memory_map.h"
#include "formats/read/common/reader.h"

struct legacy_text {
    struct reader *reader;
    struct record_section section;
    struct go_labels labels;
    struct go_parked parked;
    struct memo frames;      /* by their lines */
    struct process *process; /* NULL until a record has only addresses */

    struct record record; /* whose frames are being read; its shape is SHAPE_NONE between records */
    struct buffer addresses;
    uint64_t record_line;
    bool in_map, has_delays;
};

static struct process *process_of(struct legacy_text *text)
{
    if (!text->process)
        text->process = process_new(text->reader);
    return text->process;
}

/* All are return addresses. Go pads some lists with zeros. */
static void push_addresses(struct legacy_text *text)
{
    struct text rest = buffer_text(&text->addresses);
    for (uint64_t address; scan_address(&rest, &address); scan_blanks(&rest))
        if (address)
            reader_push(text->reader, process_frame(process_of(text), address, true));
    if (rest.length) {
        reader_skip_line_at(text->reader, text->record_line);
        text->record.shape = SHAPE_NONE;
    }
}

static bool is_of_goroutines(const struct legacy_text *text)
{
    const uint32_t metric = text->section.has_metrics ? text->section.metrics[0] : NO_ID;
    return metric != NO_ID && strcmp(builder_profile(text->reader->builder)->metrics.items[metric].measures,
                                     MEASURES_GOROUTINES) == 0;
}

static void end_record(struct legacy_text *text)
{
    struct reader *reader = text->reader;
    if (text->record.shape == SHAPE_NONE)
        return;
    uint32_t labels = go_labels_take(&text->labels, reader->builder);
    if (reader->stack.count == 0)
        push_addresses(text);
    else if (is_of_goroutines(text))
        labels = go_parked_labels(&text->parked, reader->builder, labels, buffer_text(&text->addresses),
                                  reader->stack.items[0]);
    const uint32_t sample = reader_sample(reader, LEAF_FIRST, labels);
    if (text->record.shape != SHAPE_NONE)
        record_section_count(&text->section, &text->record, sample);
    text->record.shape = SHAPE_NONE;
}

static void begin_record(struct legacy_text *text, const struct record *record)
{
    if (!record_section_accepts(&text->section, record)) {
        reader_skip_line(text->reader);
        return;
    }
    text->record = *record;
    text->record_line = text->reader->line_number;
    buffer_set(&text->addresses, record->addresses);
}

static void read_frame(struct legacy_text *text, struct text line)
{
    struct reader *reader = text->reader;
    uint32_t *frame = memo_id(&text->frames, line);
    struct frame_spec spec;
    if (*frame == NO_ID && record_parse_frame(line, &spec)) {
        *frame = builder_frame(reader->builder, spec);
        if (reader->line_is_cut && spec.address && !spec.line)
            reader_note_cut(reader);
    }
    if (*frame == NO_ID)
        reader_skip_line(reader);
    else
        reader_push(reader, *frame);
}

/* Others, such as the runtime.MemStats after a heap profile, are only comments. */
static void read_comment(struct legacy_text *text, struct text line)
{
    const bool in_record = text->record.shape != SHAPE_NONE;
    struct text labels = text_from(line, 1);
    if (record_is_frame(line)) {
        if (in_record)
            read_frame(text, line);
        else
            reader_skip_line(text->reader);
    } else if (text_is(scan_word(&labels), "labels:")) {
        if (!in_record || !go_labels_parse(&text->labels, labels))
            reader_skip_line(text->reader);
    } else if (in_record && text->reader->line_is_cut) {
        reader_note_cut(text->reader);
    }
}

/* Go's profiles of different kinds become metrics of one. But addresses belong to one memory map, and whether
 * two kinds of delay may be added is for merging to say. */
static void begin_section(struct legacy_text *text, const struct record_header *header)
{
    if (text->process || (text->has_delays && header->shape == SHAPE_DELAY)) {
        reader_repeat_line(text->reader);
        return;
    }
    text->has_delays |= header->shape == SHAPE_DELAY;
    record_section_begin(&text->section, header);
}

static void read_line(struct legacy_text *text, struct text line)
{
    struct record record;
    struct record_header header;
    if (text_starts(line, "#")) {
        read_comment(text, line);
        return;
    }
    end_record(text);
    if (line.length == 0)
        return;
    if (record_parse(line, &record))
        begin_record(text, &record);
    else if (record_parse_header(line, &header))
        begin_section(text, &header);
    else if (text_is(line, "MAPPED_LIBRARIES:") || text_starts(line, "--- Memory map:"))
        text->in_map = true;
    else if (text->in_map && process_read_map_line(process_of(text), line))
        return;
    else if (!record_section_set(&text->section, line) &&
             (record_is_damaged(line) || (text->reader->line_is_cut && is_digit(line.start[0]))))
        reader_skip_line(text->reader);
}

/* Go names every record's frames, and gperftools always ends with the map. */
static bool ends_early(const struct legacy_text *text)
{
    if (text->section.has_header && !text->section.is_go)
        return !text->in_map;
    return text->record.shape != SHAPE_NONE && text->reader->stack.count == 0 && text->frames.count > 0;
}

static bool finish(struct legacy_text *text)
{
    struct reader *reader = text->reader;
    if (ends_early(text))
        reader_note_cut(reader);
    end_record(text);
    record_section_end(&text->section);
    go_parked_finish(&text->parked, reader->builder);
    if (profile_sample_count(builder_profile(reader->builder)) > 0)
        return reader_ok(reader) && (!text->process || process_finish(text->process));
    if (text->section.is_go && text->section.shape == SHAPE_DELAY && !reader->skipped.count)
        return error_set(reader->error, "the profile is empty: Go records no waits until the program calls "
                                        "runtime.SetMutexProfileFraction or runtime.SetBlockProfileRate");
    return reader_fail(reader, "no records found");
}

bool legacy_text_read(struct reader *reader)
{
    struct legacy_text text = {.reader = reader, .section.reader = reader};
    for (struct text line; reader_line(reader, &line);) {
        read_line(&text, trim(line));
        if (reader->repeat_line)
            break;
    }
    const bool ok = finish(&text);
    if (text.process)
        process_free(text.process);
    go_labels_free(&text.labels);
    memo_free(&text.frames);
    buffer_free(&text.addresses);
    return ok;
}

bool legacy_is_padded(struct text line)
{
    return is_blank(line.start[0]) || text_holds(line, "  ");
}
