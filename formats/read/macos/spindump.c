/* The report of macOS's `spindump`, heavy or timeline, also saved as .spin, .hang, .diag and .ips. */
#include "core/base/memo.h"
#include "core/base/scan.h"
#include "formats/read/common/reader.h"
#include "formats/read/macos/macos.h"
#include "formats/read/macos/stopped.h"

struct spindump {
    struct reader *reader;
    struct macos_report report;
    struct stopped stopped;
    struct memo kernel_frames;
    /* Rows before any process or thread. They are the "Heaviest stack", which repeats a path of a tree
     * below, or else the start of an excerpt. */
    ARRAY(struct indented_row) leading;
    uint64_t heaviest_stacks;
    uint64_t last_row;   /* its line number */
    struct buffer event; /* that the report is about, such as "disk writes" */
    bool in_tree, has_threads, has_powerstats;
};

/* Takes " + OFFSET" off the end. */
static struct text without_offset(struct text text)
{
    struct text rest = text;
    uint64_t offset;
    return parse_integer(scan_last_word(&rest), &offset) && scan_suffix(&rest, " +") ? rest : text;
}

/* Takes " (...)" off the end. A module's name can hold parentheses too. */
static bool scan_last_group(struct text *text, struct text *inside)
{
    size_t depth = 0;
    for (size_t at = text_ends(*text, ")") ? text->length : 0; at-- > 1;) {
        depth += text->start[at] == ')';
        if (text->start[at] != '(' || --depth > 0)
            continue;
        if (!is_blank(text->start[at - 1]))
            return false;
        *inside = text_from(text_head(*text, text->length - 1), at + 1);
        *text = trim_end(text_head(*text, at));
        return true;
    }
    return false;
}

/* [FILE[:LINE[,COLUMN]] in ]MODULE[ + OFFSET] */
static void take_origin(struct text origin, struct frame_spec *frame)
{
    struct text file, column;
    frame->function.module = without_offset(origin);
    if (!scan_until(&frame->function.module, " in ", &file))
        return;
    if (text_holds(file, ":"))
        scan_after_last(&file, ",", &column);
    scan_line_number(&file, &frame->line);
    frame->file = file;
}

/* Splits SYMBOL + N (ORIGIN) [ADDRESS] from the state and the range of samples that may follow it. */
static bool cut_after_address(struct text *text, struct text *head, struct frame_spec *frame)
{
    const size_t at = text_find_last(*text, " [0");
    struct text rest = text_from(*text, at + 1);
    if (at == TEXT_NOT_FOUND || !macos_scan_address(&rest, frame))
        return false;
    *head = trim_end(text_head(*text, at));
    text->length -= rest.length;
    return true;
}

/* Returns whether it names a module, or is "???". */
static bool take_symbol(struct text head, struct frame_spec *frame)
{
    struct text origin;
    const bool has_origin = scan_last_group(&head, &origin), is_unknown = text_is(head, "???");
    if (has_origin)
        take_origin(origin, frame);
    if (!is_unknown)
        frame->function.name = without_offset(head);
    return has_origin || is_unknown;
}

/* NO_ID if the row is no frame. */
static uint32_t find_frame(struct spindump *spindump, const struct macos_row *row)
{
    struct text text = row->text, head;
    struct frame_spec spec = {.flags = row->is_kernel ? FRAME_KERNEL : 0};
    if (!cut_after_address(&text, &head, &spec))
        return NO_ID;
    uint32_t *frame = memo_id(row->is_kernel ? &spindump->kernel_frames : &spindump->report.frames, text);
    if (*frame == NO_ID) {
        if (!text_holds(head, " (in ") || !macos_parse_frame(text, &spec))
            take_symbol(head, &spec);
        *frame = builder_frame(spindump->reader->builder, spec);
    }
    return *frame;
}

static struct text quoted_after(struct text line, const char *key)
{
    struct text before, value = {0};
    if (scan_until(&line, key, &before))
        scan_until(&line, "\"", &value);
    return value;
}

/* N samples (RANGE), which follows the quoted fields. */
static double find_sample_count(struct text fields)
{
    uint64_t count;
    struct text before;
    scan_after_last(&fields, "\"", &fields);
    return scan_until(&fields, " sample", &before) && parse_integer(scan_last_word(&before), &count)
               ? (double)count
               : UNKNOWN;
}

static bool parse_thread(struct text line, struct macos_thread *thread)
{
    if (!scan_literal(&line, "Thread ") || !(text_starts(line, "0x") || text_starts(line, "<multiple>")))
        return false;
    thread->id = scan_word(&line);
    thread->name = quoted_after(line, "Thread name \"");
    thread->queue = quoted_after(line, "DispatchQueue \"");
    thread->samples = find_sample_count(line);
    return true;
}

static bool is_heaviest_heading(struct text line)
{
    return text_starts(line, "Heaviest stack for the ") && text_ends(line, " process:");
}

static enum claim spindump_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct macos_row row;
    struct macos_thread thread;
    struct frame_spec frame = {0};
    struct text head;
    line = trim(line);
    if (is_heaviest_heading(line) || text_starts(line, "Powerstats for:") ||
        (text_starts(line, "Steps:") && text_ends(line, "sampling interval)")))
        return CLAIM_CERTAIN;
    if (parse_thread(line, &thread))
        return is_known(thread.samples) || text_holds(line, " priority ") ? CLAIM_LIKELY : CLAIM_NONE;
    const bool is_frame = macos_split_row(line, &row) && cut_after_address(&row.text, &head, &frame) &&
                          !text_holds(head, " (in ") && take_symbol(head, &frame);
    return is_frame ? CLAIM_LIKELY : CLAIM_NONE;
}

static bool follows_row(const struct spindump *spindump)
{
    return spindump->last_row && spindump->last_row == spindump->reader->previous_line_number;
}

static void read_row(struct spindump *spindump, const struct macos_row *row)
{
    struct reader *reader = spindump->reader;
    const uint32_t frame = find_frame(spindump, row);
    /* <User mode> and <truncated backtrace> are counted as frames are, but are no functions. */
    const bool is_remark = text_starts(row->text, "<") && text_holds(row->text, ">");
    if (frame == NO_ID && !is_remark) {
        if (follows_row(spindump))
            reader_skip_line(reader);
        return;
    }
    spindump->last_row = reader->line_number;
    if (spindump->in_tree)
        macos_add_row(&spindump->report, row, frame, stopped_labels(&spindump->stopped, row->text));
    else if (spindump->heaviest_stacks <= 1)
        array_push(&spindump->leading,
                   (struct indented_row){row->column, reader->line_number, frame, {(double)row->count}});
}

static void read_other(struct spindump *spindump, struct text line)
{
    struct macos_thread thread;
    struct text interval;
    const bool is_powerstats = scan_literal(&line, "Powerstats for:");
    if (is_powerstats || scan_literal(&line, "Process:")) {
        macos_begin_process(&spindump->report, trim(line));
        stopped_end_thread(&spindump->stopped);
        spindump->has_powerstats |= is_powerstats;
        spindump->in_tree = true;
    } else if (parse_thread(line, &thread)) {
        macos_begin_thread(&spindump->report, thread);
        stopped_begin_thread(&spindump->stopped, spindump->reader->builder, spindump->report.tree.labels);
        spindump->has_threads = true;
        spindump->in_tree = true;
        spindump->last_row = spindump->reader->line_number;
    } else if (is_heaviest_heading(line)) {
        spindump->in_tree = false;
        spindump->heaviest_stacks++;
    } else if (scan_literal(&line, "Steps:")) {
        if (scan_after_last(&line, "(", &interval) && text_ends(interval, "sampling interval)"))
            macos_take_interval(&spindump->report, interval);
    } else if (scan_literal(&line, "Duration:")) {
        builder_duration(spindump->reader->builder, round(macos_parse_time(trim(line))));
    } else if (scan_literal(&line, "Event:")) {
        buffer_set(&spindump->event, trim(line));
    } else if (text_starts(line, "<") && follows_row(spindump)) {
        spindump->last_row = spindump->reader->line_number; /* a remark on the thread's state */
    } else if (line.length && !text_is(line, "Binary Images:")) {
        if (follows_row(spindump) || text_holds(line, ") [0x"))
            reader_skip_line(spindump->reader);
    }
}

static void settle_leading_rows(struct spindump *spindump)
{
    struct indented_tree *tree = &spindump->report.tree;
    struct indented_row *rows = spindump->leading.items;
    const uint32_t count = spindump->leading.count;
    uint32_t level = 1;
    while (level < count && rows[level].column == rows[0].column)
        level++;
    if (count == 0 || (tree->rows && (spindump->heaviest_stacks || (count > 1 && level == count))))
        return;
    macos_begin_process(&spindump->report, text_of(""));
    for (uint32_t i = 0; i < count && reader_ok(spindump->reader); i++) {
        if (spindump->heaviest_stacks)
            rows[i].column = tree->step * i;
        indented_add(tree, &rows[i]);
    }
    if (spindump->heaviest_stacks)
        builder_note(spindump->reader->builder,
                     "The text has only the report's heaviest stack. Whatever else its functions call shows "
                     "as their own cost.");
}

/* An excerpt may lack the start of its header, but needs the line that gives its interval. */
static bool begins_next_report(const struct spindump *spindump, struct text line)
{
    const bool has_rows = spindump->report.tree.rows || spindump->leading.count;
    return has_rows && (text_starts(line, "Date/Time:") || text_starts(line, "Steps:"));
}

static struct metric_spec describe_counts(const struct spindump *spindump)
{
    if (spindump->has_powerstats && !spindump->has_threads)
        return (struct metric_spec){
            .kind = METRIC_OTHER,
            .about = "How often a thread was found here while it used the resource that the report is "
                     "about, such as the processor or the disk.",
            .measures = buffer_string(&spindump->event)};
    return (struct metric_spec){.kind = METRIC_WALL,
                                .about = "How often a thread was found here, running or waiting, summed over "
                                         "all threads of all processes."};
}

static bool spindump_read(struct reader *reader)
{
    struct spindump spindump = {.reader = reader};
    macos_open(&spindump.report, reader);
    struct macos_row row;
    for (struct text line; reader_line(reader, &line);) {
        if (begins_next_report(&spindump, trim(line))) {
            reader_repeat_line(reader);
            break;
        }
        if (macos_split_row(line, &row))
            read_row(&spindump, &row);
        else
            read_other(&spindump, trim(line));
    }
    settle_leading_rows(&spindump);
    if (spindump.last_row == reader->line_number)
        indented_note_open_end(&spindump.report.tree);
    stopped_finish(&spindump.stopped, reader->builder);
    free(spindump.leading.items);
    memo_free(&spindump.kernel_frames);
    const bool ok = macos_close(&spindump.report, describe_counts(&spindump));
    buffer_free(&spindump.event);
    return ok;
}

const struct format spindump_format = {
    .name = "spindump",
    .summary = "macOS spindump (.spin, .hang and resource reports)",
    .caveat = "spindump counts waiting threads as it does running ones, except in resource reports, and "
              "leaves out idle worker threads. It counts no calls.",
    .sniff_line = spindump_sniff,
    .read = spindump_read,
};
