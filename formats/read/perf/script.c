/* The text of `perf script`: for each sample a heading, then frames from the leaf up, then a blank line. */
#include "formats/read/perf/script.h"

#include "core/base/scan.h"
#include "core/model/threads.h"
#include "formats/read/perf/events.h"
#include "formats/read/perf/script_frames.h"
#include "formats/read/perf/script_switches.h"

struct script_sample {
    struct perf_count count;
    uint64_t line_number; /* 0 if there is no such sample */
};

struct script {
    struct reader *reader;
    struct perf_events events;
    struct script_frames frames;

    /* The sample being read. Its heading is kept as text, since prose looks the same until frames follow. */
    struct buffer heading_text;
    struct script_heading heading;
    uint64_t heading_line;   /* 0 between samples */
    struct buffer last_comm; /* of the sample before */

    /* A frame's line that lacks the module which others have. If nothing follows, it was cut, and an editor
     * has added the line end. */
    struct buffer short_frame;

    /* The first sample, if its heading is not firm. Where others are, it was the tail of a longer one. */
    struct script_sample doubtful;
    bool has_firm_headings, has_chains;
};

static uint32_t find_labels(struct builder *builder, const struct script_heading *heading)
{
    return builder_thread(builder,
                          (struct thread_spec){heading->process, heading->thread, .command = heading->comm});
}

static void add_sample(struct script *script)
{
    struct reader *reader = script->reader;
    const struct script_heading *heading = &script->heading;
    const char *unnamed = heading->has_period ? "events" : "samples";
    const struct text name = heading->event.length ? heading->event : text_of(unnamed);
    const uint32_t event = perf_events_find(&script->events, name, heading->has_period);
    const struct script_sample sample = {
        {event, reader_sample(reader, LEAF_FIRST, find_labels(reader->builder, heading)),
         (double)heading->period, script_moment(heading)},
        script->heading_line};
    const bool is_firm = script_heading_is_firm(heading);
    if (heading->is_damaged || (script->has_firm_headings && !is_firm) ||
        script->events.list.items[event].has_periods != heading->has_period)
        reader_skip_line_at(reader, sample.line_number);
    else if (!is_firm && !script->doubtful.line_number)
        script->doubtful = sample;
    else
        perf_events_count(&script->events, sample.count);
    if (event == script->events.switches)
        script_follow_switch(&script->events.waits, heading);
    script->has_firm_headings |= is_firm;
    buffer_set(&script->last_comm, heading->comm);
}

/* Unwinding can fail altogether, which leaves a heading without frames. */
static bool is_empty_sample(const struct script *script)
{
    const struct script_heading *heading = &script->heading;
    return script_heading_is_firm(heading) &&
           (heading->has_time || dictionary_find(&script->events.names, heading->event) != NO_ID);
}

static void push_frame_of_heading(struct script *script)
{
    if (script->reader->stack.count == 0 && script->heading.frame.length)
        script_frames_push(&script->frames, script->heading.frame);
}

static void end_sample(struct script *script)
{
    if (!script->heading_line)
        return;
    push_frame_of_heading(script);
    const bool has_frame_lines = script->reader->stack.count > 0;
    script_frames_end_stack(&script->frames);
    if (has_frame_lines || is_empty_sample(script))
        add_sample(script);
    script->heading_line = 0;
}

static void begin_sample(struct script *script, struct text line)
{
    end_sample(script);
    buffer_set(&script->heading_text, line);
    script->heading = script_parse_heading(buffer_text(&script->heading_text));
    if (script->heading.is_side_band)
        script_follow_switch(&script->events.waits, &script->heading);
    else
        script->heading_line = script->reader->line_number;
}

/* Commands such as dd and cc1, thread ids and some words are hexadecimal too. */
static bool is_chain_frame(const struct script *script, struct text line, struct script_frame *frame)
{
    if (!script_parse_frame(line, frame))
        return false;
    if (line.start[0] == '\t' || frame->address_end > SCRIPT_ADDRESS_WIDTH)
        return true;
    const struct script_heading heading = script_parse_heading(line);
    if (heading.has_time || (heading.frame.length && heading.frame.length != trim(line).length) ||
        (script_heading_is_firm(&heading) && !frame->has_module))
        return false;
    if (!script->heading_line || script->heading.frame.length)
        return heading.frame.length == 0 && (frame->has_module || frame->has_offset);
    return is_blank(line.start[0]) || frame->has_module || frame->has_offset ||
           (!script->frames.has_modules && frame->spec.address > 0xfff);
}

static bool read_frame(struct script *script, struct text line)
{
    struct script_frame frame;
    if (!is_chain_frame(script, line, &frame))
        return false;
    if (!script->heading_line)
        begin_sample(script, text_of(""));
    script->has_chains = true;
    if (script->reader->line_is_cut && !script_frames_is_whole(&script->frames, line))
        reader_note_cut(script->reader);
    else if (script->frames.has_modules && !frame.has_module)
        buffer_set(&script->short_frame, line);
    else
        script_frames_push(&script->frames, line);
    return true;
}

static void accept_short_frame(struct script *script)
{
    script_frames_push(&script->frames, buffer_text(&script->short_frame));
    buffer_cut(&script->short_frame, 0);
}

static bool read_position(struct script *script, struct text line)
{
    struct frame_spec position = {0};
    if (!script->heading_line || !script_parse_position(line, &position))
        return false;
    const struct script_heading heading = script_parse_heading(line);
    if (script_heading_is_firm(&heading) || heading.is_side_band || heading.frame.length)
        return false;
    push_frame_of_heading(script);
    script_frames_place_last(&script->frames, &position);
    return script->reader->stack.count > 0;
}

/* Within a call chain, an indented line that starts no sample is a frame that has been damaged. */
static bool is_damaged_frame(const struct script *script, struct text line)
{
    if (!script->heading_line || script->heading.frame.length || !is_blank(line.start[0]) ||
        (script->reader->stack.count == 0 && !script_heading_is_firm(&script->heading)))
        return false;
    const struct script_heading heading = script_parse_heading(line);
    return !script_heading_is_firm(&heading) && !heading.is_side_band;
}

static void read_new_line(struct script *script, struct text line)
{
    /* The text stops in the blanks before an address. */
    if (line.length == 0 && script->reader->line_is_cut && script->heading_line)
        reader_note_cut(script->reader);
    if (line.length == 0 || script_is_trailer(line) ||
        (line.start[0] == '#' && !script_parse_heading(line).has_time))
        end_sample(script);
    else if (read_frame(script, line) || read_position(script, line))
        return;
    else if (is_damaged_frame(script, line))
        reader_skip_line(script->reader);
    else
        begin_sample(script, line);
}

/* Whether the last line, which is the heading of a sample without frames so far, is short of something. */
static bool ends_in_heading(const struct script *script)
{
    const struct script_heading *heading = &script->heading;
    const bool is_cut = script->reader->line_is_cut;
    if (!script->heading_line || script->reader->stack.count || script->events.sampled == 0)
        return false;
    if (heading->frame.length && !script->has_chains)
        return (is_cut || script->frames.has_modules) &&
               !script_frames_is_whole(&script->frames, heading->frame);
    if (script_heading_is_firm(heading))
        return is_cut || script->has_chains;
    const struct text line = trim(buffer_text(&script->heading_text));
    const struct text comm = buffer_text(&script->last_comm);
    return is_cut && (heading->thread.length || text_same(line, text_head(comm, line.length)) ||
                      (comm.length && text_same(comm, text_head(line, comm.length))));
}

static void end_text(struct script *script)
{
    const bool lacks_stack = ends_in_heading(script);
    if (lacks_stack || script->short_frame.length)
        reader_note_cut(script->reader);
    if (!lacks_stack)
        end_sample(script);
    if (script->doubtful.line_number && script->has_firm_headings)
        reader_skip_line_at(script->reader, script->doubtful.line_number);
    else if (script->doubtful.line_number)
        perf_events_count(&script->events, script->doubtful.count);
    if (!script->has_chains)
        builder_note(
            script->reader->builder,
            "The samples have no call chains, so callers are not known. Record with perf record -g.");
}

static struct builder *make_edition(void *context)
{
    const struct script *script = context;
    if (script->events.sampled == 0)
        return NULL;
    struct builder *copy = builder_copy(script->reader->builder);
    struct perf_events events = perf_events_copy(&script->events, copy);
    script_frames_complete_copy(&script->frames, copy);
    perf_events_finish(&events);
    waits_prune(&events.waits);
    perf_events_free(&events);
    return copy;
}

static bool script_read(struct reader *reader)
{
    struct script script = {.reader = reader, .events = perf_events_new(reader), .frames = {reader}};
    reader->editor = (struct editor){make_edition, &script};
    for (struct text line; reader_line(reader, &line);) {
        if (script.short_frame.length)
            accept_short_frame(&script);
        if (!script.heading_line || !script_frames_push_known(&script.frames, line))
            read_new_line(&script, line);
    }
    end_text(&script);
    const bool has_frames = script_frames_finish(&script.frames);
    buffer_free(&script.last_comm);
    buffer_free(&script.short_frame);
    buffer_free(&script.heading_text);
    const bool has_samples = perf_events_finish(&script.events);
    waits_prune(&script.events.waits);
    perf_events_free(&script.events);
    if (!has_samples)
        return reader_fail(reader, "no samples of perf script found");
    if (has_frames)
        return true;
    return error_set(reader->error, "the samples have no frames: record with perf record -g, or print them "
                                    "with perf script -F +ip,+sym,+dso");
}

const struct format perf_script_format = {
    .name = "perf-script",
    .summary = "the text of perf script",
    .caveat = "perf samples only where its event occurs: with cycles or a clock, time spent waiting is not "
              "seen. Code built without frame pointers loses its callers unless it is recorded with "
              "--call-graph dwarf.",
    .sniff_line = script_sniff,
    .may_stay_open = true,
    .read = script_read,
};
