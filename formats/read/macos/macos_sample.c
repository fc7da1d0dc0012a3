/* The report of macOS's `sample`, which Activity Monitor's "Sample Process" also writes. */
#include "core/base/scan.h"
#include "formats/read/common/reader.h"
#include "formats/read/macos/macos.h"

struct sample_report {
    struct reader *reader;
    struct macos_report report;
    size_t thread_column;
    uint64_t last_row; /* its line number */
    bool in_thread, in_summaries;
    bool has_modules; /* which 10.6 does not print */
};

/* Thread_ID[: NAME]   [DispatchQueue_N: LABEL  (serial)] */
static bool parse_thread(const struct macos_row *row, struct macos_thread *thread)
{
    struct text rest = row->text, queue;
    uint64_t id;
    *thread = (struct macos_thread){.samples = (double)row->count};
    if (!scan_literal(&rest, "Thread_"))
        return false;
    const struct text start = rest;
    if (!scan_hex(&rest, &id) && !scan_literal(&rest, "<multiple>"))
        return false;
    thread->id = text_head(start, start.length - rest.length);
    if (scan_after_last(&rest, "DispatchQueue_", &queue)) {
        struct text number;
        scan_until(&queue, ": ", &number);
        if (!scan_suffix(&queue, "(serial)"))
            scan_suffix(&queue, "(concurrent)");
        thread->queue = trim(queue);
    }
    const bool has_colon = scan_literal(&rest, ":");
    thread->name = trim(rest);
    return has_colon || rest.length == 0 || (is_blank(rest.start[0]) && !text_holds(rest, "(in "));
}

static bool is_title(struct text line)
{
    return text_starts(line, "Analysis of sampling ") && text_holds(line, " (pid ");
}

static enum claim sample_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct macos_row row;
    struct macos_thread thread;
    if (is_title(trim(line)))
        return CLAIM_CERTAIN;
    if (!macos_split_row(line, &row))
        return CLAIM_NONE;
    const bool is_frame = text_holds(row.text, " (in ") && text_holds(row.text, "[0x") &&
                          macos_parse_frame(row.text, &(struct frame_spec){0});
    return is_frame || parse_thread(&row, &thread) ? CLAIM_LIKELY : CLAIM_NONE;
}

static bool follows_row(const struct sample_report *sample)
{
    return sample->last_row && sample->last_row == sample->reader->previous_line_number;
}

/* A frame of 10.6 is a bare symbol, so only its place tells it from a sentence that starts with a number. */
static bool is_bare_frame(const struct sample_report *sample, const struct macos_row *row)
{
    uint64_t address;
    if (sample->has_modules)
        return parse_address(row->text, &address);
    return sample->in_thread &&
           (row->column > sample->thread_column || (follows_row(sample) && !sample->report.tree.is_nested));
}

/* NO_ID if the row is no frame. */
static uint32_t find_frame(struct sample_report *sample, const struct macos_row *row)
{
    uint32_t *frame = memo_id(&sample->report.frames, row->text);
    if (*frame != NO_ID)
        return *frame;
    struct frame_spec spec = {0};
    if (macos_parse_frame(row->text, &spec))
        sample->has_modules = true;
    else if (is_bare_frame(sample, row))
        spec = (struct frame_spec){.function.name = row->text};
    else
        return NO_ID;
    return *frame = builder_frame(sample->reader->builder, spec);
}

static void read_row(struct sample_report *sample, const struct macos_row *row)
{
    struct macos_thread thread;
    if (parse_thread(row, &thread)) {
        macos_begin_thread(&sample->report, thread);
        sample->thread_column = row->column;
        sample->in_thread = true;
        sample->in_summaries = false;
        sample->last_row = sample->reader->line_number;
    } else if (!sample->in_summaries) {
        const uint32_t frame = find_frame(sample, row);
        if (frame != NO_ID) {
            macos_add_row(&sample->report, row, frame, NO_LABELS);
            sample->last_row = sample->reader->line_number;
        } else if (sample->last_row) {
            reader_skip_line(sample->reader);
        }
    }
}

static void read_other(struct sample_report *sample, struct text line)
{
    struct text interval;
    if (is_title(line)) {
        if (scan_after_last(&line, " every ", &interval))
            macos_take_interval(&sample->report, interval);
    } else if (scan_literal(&line, "Process:")) {
        macos_begin_process(&sample->report, trim(line));
        sample->in_thread = false;
    } else if (text_starts(line, "Total number in stack") || text_starts(line, "Sort by top of stack") ||
               text_starts(line, "Binary Images:")) {
        sample->in_summaries = true;
    } else if (line.length && !sample->in_summaries) {
        if (follows_row(sample) || (text_holds(line, " (in ") && text_holds(line, "[0x")))
            reader_skip_line(sample->reader);
    }
}

static bool sample_read(struct reader *reader)
{
    struct sample_report sample = {.reader = reader};
    macos_open(&sample.report, reader);
    struct macos_row row;
    for (struct text line; reader_line(reader, &line);) {
        if (sample.report.tree.rows && is_title(trim(line))) {
            reader_repeat_line(reader);
            break;
        }
        if (macos_split_row(line, &row))
            read_row(&sample, &row);
        else
            read_other(&sample, trim(line));
    }
    if (sample.last_row == reader->line_number)
        indented_note_open_end(&sample.report.tree);
    const struct metric_spec counts = {
        .kind = METRIC_WALL,
        .about = "How often a thread was found here, running or waiting, summed over all threads."};
    return macos_close(&sample.report, counts);
}

const struct format macos_sample_format = {
    .name = "macos-sample",
    .summary = "macOS sample (Activity Monitor's Sample Process)",
    .caveat = "sample counts every thread at every tick, running or waiting, so idle threads weigh as much "
              "as busy ones. It sees no kernel frames and counts no calls.",
    .sniff_line = sample_sniff,
    .read = sample_read,
};
