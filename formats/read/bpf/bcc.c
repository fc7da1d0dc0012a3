/* The stacks of bcc's profile and offcputime: frames from the leaf up, a line "-  COMM (ID)", and one with
 * the value. */
#include "core/base/scan.h"
#include "core/model/threads.h"
#include "formats/read/bpf/frames.h"
#include "formats/read/common/metrics.h"

static const char OFF_CPU_HEADING[] = "Tracing off-CPU time (us)", SAMPLING_HEADING[] = "Sampling at ";

struct bcc {
    struct reader *reader;
    struct bpf_frames frames;
    uint32_t metric;
    bool is_off_cpu;
    uint32_t of_kernel; /* of the frames that wait, if a line "--" has said; or NO_ID */
    uint32_t labels;    /* NO_ID until the record's task has come */
};

static bool parse_task(struct text line, struct text *command, struct text *id)
{
    uint64_t number;
    *command = trim(line);
    return scan_literal(command, "-") && scan_blanks(command) && scan_suffix(command, ")") &&
           scan_after_last(command, " (", id) && parse_integer(*id, &number);
}

static bool is_heading(struct text line)
{
    return text_starts(line, OFF_CPU_HEADING) ||
           (text_starts(line, SAMPLING_HEADING) && text_holds(line, " Hertz "));
}

static enum claim bcc_sniff(struct text line, struct text previous)
{
    struct text command, id;
    uint64_t value;
    line = trim(line);
    if (parse_integer(line, &value))
        return parse_task(previous, &command, &id) ? CLAIM_CERTAIN : CLAIM_NONE;
    if (parse_task(line, &command, &id))
        return text_starts(line, "-  ") ? CLAIM_LIKELY : CLAIM_MAYBE; /* or an item of a list */
    return is_heading(line) ? CLAIM_MAYBE : CLAIM_NONE;
}

/* With -a, an address comes first. */
static struct frame_spec parse_frame(struct text line)
{
    struct text rest = line;
    uint64_t address;
    if (scan_address(&rest, &address) && scan_blanks(&rest))
        line = rest;
    scan_offset(&line);
    return bpf_frame_named(line);
}

static void drop_record(struct bcc *bcc)
{
    bpf_frames_drop(&bcc->frames);
    bcc->of_kernel = bcc->labels = NO_ID;
}

static void count_record(struct bcc *bcc, double value)
{
    struct reader *reader = bcc->reader;
    const struct metric_spec delay = {
        text_of("delay"), UNIT_NANOSECONDS, METRIC_DELAY,
        "Time that threads spent off the processor, by where they left it. Summed over threads."};
    if (bcc->metric == NO_ID)
        bcc->metric = builder_metric(reader->builder,
                                     bcc->is_off_cpu ? delay : metric_named(text_of("samples"), UNIT_PLAIN));
    bpf_frames_push(&bcc->frames,
                    bcc->of_kernel != NO_ID ? bcc->of_kernel : bpf_frames_count_kernel(&bcc->frames));
    builder_add_value(reader->builder, reader_sample(reader, LEAF_FIRST, bcc->labels), bcc->metric,
                      value * (bcc->is_off_cpu ? 1e3 : 1));
}

static void read_line(struct bcc *bcc, struct text line)
{
    struct text command, id;
    uint64_t value;
    if (bcc->labels != NO_ID) {
        if (parse_integer(line, &value))
            count_record(bcc, (double)value);
        else
            reader_skip_line(bcc->reader);
        drop_record(bcc);
    } else if (line.length == 0 || text_is(line, "^C") || is_heading(line)) {
        drop_record(bcc);
        bcc->is_off_cpu |= text_starts(line, OFF_CPU_HEADING);
    } else if (text_is(line, "--")) {
        bcc->of_kernel = bcc->frames.ends.count;
    } else if (line.start[0] == '-' && parse_task(line, &command, &id)) {
        struct thread_spec thread = {.command = command};
        *(bcc->is_off_cpu ? &thread.id : &thread.process) = id;
        bcc->labels = builder_thread(bcc->reader->builder, thread);
    } else if (!text_starts(line, "[Missed ")) {
        bpf_frames_add(&bcc->frames, line);
    }
}

/* What comes just before the indented lines is no frame. */
static bool bcc_read(struct reader *reader)
{
    struct bcc bcc = {reader, {reader, parse_frame}, NO_ID, false, NO_ID, NO_ID};
    bool was_indented = false;
    for (struct text line; reader_line(reader, &line);) {
        if (bcc.metric != NO_ID && is_heading(trim(line))) {
            reader_repeat_line(reader);
            break;
        }
        const bool is_indented = scan_blanks(&line);
        if (is_indented && !was_indented && bcc.labels == NO_ID)
            drop_record(&bcc);
        was_indented = is_indented;
        read_line(&bcc, line);
    }
    if (bcc.labels != NO_ID || (bcc.frames.ends.count && was_indented))
        reader_note_cut(reader);
    bpf_frames_free(&bcc.frames);
    return bcc.metric != NO_ID || reader_fail(reader, "no stack with a task and a count under it found");
}

const struct format bcc_format = {
    .name = "bcc",
    .summary = "bcc's profile and offcputime",
    .caveat = "Code built without frame pointers loses its callers. Without the tool's heading, the figures "
              "count as samples, whatever they are.",
    .sniff_line = bcc_sniff,
    .read = bcc_read,
};
