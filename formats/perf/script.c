/* The text of `perf script`: for each sample a heading, then frames from the leaf up, then a blank line. */
#include "core/util/memo.h"
#include "core/util/scan.h"
#include "formats/format.h"
#include "formats/perf/events.h"
#include "formats/perf/script_line.h"

enum { LONGEST_PATH = 4096 };

/* A frame seen for the first time. It is defined when its sample ends, because the lines below it can
 * give its position and, if it was inlined, its module. */
struct new_frame {
    struct frame_spec spec;
    uint32_t id, depth;
};

struct sample {
    uint32_t id, event;
    double period;
    uint64_t line_number; /* 0 if there is no such sample */
};

struct script {
    struct reader *reader;
    struct perf_events events;
    struct memo frames;      /* by their lines */
    struct dictionary texts; /* that the new frames point into */
    ARRAY(struct new_frame) new_frames;

    /* The sample being read. Its heading is kept as text, since prose looks the same until frames follow. */
    struct buffer heading_text;
    struct script_heading heading;
    uint64_t heading_line; /* 0 between samples */

    /* The first sample, if its heading is not firm. Where others are, it was the tail of a longer one. */
    struct sample doubtful;
    bool has_firm_headings, has_chains, has_modules;
};

static struct text kept(struct script *script, struct text text)
{
    const uint32_t number = dictionary_add(&script->texts, text);
    return dictionary_key(&script->texts, number);
}

static void push_frame(struct script *script, struct text line)
{
    uint32_t *id = memo_id(&script->frames, line);
    if (*id == NO_ID) {
        struct script_frame frame;
        script_parse_frame(kept(script, line), &frame);
        script->has_modules |= frame.has_module;
        *id = builder_reserve_frame(script->reader->builder);
        array_push(&script->new_frames, (struct new_frame){frame.spec, *id, script->reader->stack.count});
    }
    reader_push(script->reader, *id);
}

/* An inlined frame shares its address with the frame that holds it, which alone names the module. */
static void inherit_module(const struct reader *reader, struct new_frame *frame)
{
    if (!(frame->spec.flags & FRAME_INLINED) || frame->depth + 1 == reader->stack.count)
        return;
    const struct profile *profile = builder_profile(reader->builder);
    const struct frame *outer = &profile->frames.items[reader->stack.items[frame->depth + 1]];
    if (outer->function == NO_ID || outer->address != frame->spec.address)
        return;
    const char *module = profile_function(profile, outer->function)->module;
    frame->spec.function.module = (struct text){module, strnlen(module, LONGEST_PATH)};
}

static void define_new_frames(struct script *script)
{
    for (; script->new_frames.count; script->new_frames.count--) {
        struct new_frame *frame = &array_last(&script->new_frames);
        inherit_module(script->reader, frame);
        builder_define_frame(script->reader->builder, frame->id, &frame->spec, 1);
    }
    dictionary_free(&script->texts);
}

static uint32_t find_labels(struct builder *builder, const struct script_heading *heading)
{
    const struct label_spec all[] = {{text_of("comm"), heading->comm},
                                     {text_of("process"), heading->process},
                                     {text_of("thread"), heading->thread}};
    return builder_labels(builder, all, COUNT_OF(all));
}

static void count_sample(struct script *script, struct sample sample)
{
    perf_events_count(&script->events, sample.event, sample.id, sample.period);
}

static void add_sample(struct script *script)
{
    struct reader *reader = script->reader;
    const struct script_heading *heading = &script->heading;
    const struct text name =
        heading->event.length ? heading->event : text_of(heading->has_period ? "events" : "samples");
    const struct sample sample = {reader_sample(reader, LEAF_FIRST, find_labels(reader->builder, heading)),
                                  perf_events_find(&script->events, name, heading->has_period),
                                  (double)heading->period, script->heading_line};
    const bool is_firm = script_heading_is_firm(heading);
    if (heading->is_damaged || (script->has_firm_headings && !is_firm) ||
        script->events.list.items[sample.event].has_periods != heading->has_period)
        reader_skip_line_at(reader, sample.line_number);
    else if (!is_firm && !script->doubtful.line_number)
        script->doubtful = sample;
    else
        count_sample(script, sample);
    script->has_firm_headings |= is_firm;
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
        push_frame(script, script->heading.frame);
}

static void end_sample(struct script *script)
{
    if (!script->heading_line)
        return;
    push_frame_of_heading(script);
    define_new_frames(script);
    if (script->reader->stack.count || is_empty_sample(script))
        add_sample(script);
    script->heading_line = 0;
}

static void begin_sample(struct script *script, struct text line)
{
    end_sample(script);
    buffer_set(&script->heading_text, line);
    script->heading = script_parse_heading(buffer_text(&script->heading_text));
    if (!script->heading.is_side_band)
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
           (!script->has_modules && frame->spec.address > 0xfff);
}

static bool read_frame(struct script *script, struct text line)
{
    struct script_frame frame;
    if (!is_chain_frame(script, line, &frame))
        return false;
    if (!script->heading_line)
        begin_sample(script, text_of(""));
    script->has_chains = true;
    if (script->reader->line_is_cut && script->has_modules && !frame.has_module)
        reader_note_cut(script->reader);
    else
        push_frame(script, line);
    return true;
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
    struct new_frame *last = script->new_frames.count ? &array_last(&script->new_frames) : NULL;
    if (last && last->depth + 1 == script->reader->stack.count) {
        last->spec.flags |= position.flags;
        if (position.line) {
            last->spec.file = kept(script, position.file);
            last->spec.line = position.line;
        }
    }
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

static bool ends_in_heading(const struct script *script)
{
    const struct script_heading *heading = &script->heading;
    if (!script->heading_line || script->reader->stack.count || !script->has_firm_headings)
        return false;
    if (script->has_chains)
        return script_heading_is_firm(heading) || (script->reader->line_is_cut && heading->thread.length);
    struct script_frame frame;
    return script->reader->line_is_cut && script->has_modules && heading->has_time &&
           !(script_parse_frame(heading->frame, &frame) && frame.has_module);
}

static void end_text(struct script *script)
{
    if (ends_in_heading(script))
        reader_note_cut(script->reader);
    else
        end_sample(script);
    if (script->doubtful.line_number && script->has_firm_headings)
        reader_skip_line_at(script->reader, script->doubtful.line_number);
    else if (script->doubtful.line_number)
        count_sample(script, script->doubtful);
    if (!script->has_chains)
        builder_note(
            script->reader->builder,
            "The samples have no call chains, so callers are not known. Record with perf record -g.");
}

static bool script_read(struct reader *reader)
{
    struct script script = {.reader = reader, .events.builder = reader->builder};
    for (struct text line; reader_line(reader, &line);) {
        const uint32_t known = script.heading_line ? memo_find(&script.frames, line) : NO_ID;
        if (known != NO_ID)
            reader_push(reader, known);
        else
            read_new_line(&script, line);
    }
    end_text(&script);
    const bool has_frames = script.frames.count > 0;
    memo_free(&script.frames);
    dictionary_free(&script.texts);
    free(script.new_frames.items);
    buffer_free(&script.heading_text);
    if (!perf_events_finish(&script.events))
        return reader_fail(reader, "no samples of perf script found");
    return has_frames ||
           error_set(reader->error, "the samples have no frames: record with perf record -g, or print them "
                                    "with perf script -F +ip,+sym,+dso");
}

static enum claim script_sniff(struct text line, struct text previous)
{
    struct script_frame frame;
    if (script_parse_frame(line, &frame)) {
        const struct text module = frame.spec.function.module;
        if (text_starts(module, "/") || text_starts(module, "[kernel."))
            return CLAIM_LIKELY;
        if (frame.address_end > SCRIPT_ADDRESS_WIDTH && text_ends(previous, ":") &&
            script_parse_heading(previous).event.length &&
            (line.start[0] == '\t' || frame.spec.address > 0xfff))
            return CLAIM_LIKELY;
        if (frame.address_end == SCRIPT_ADDRESS_WIDTH + 7 && frame.spec.function.name.length)
            return CLAIM_MAYBE;
    }
    const struct script_heading heading = script_parse_heading(line);
    if (heading.has_time && heading.thread.length && (heading.event.length || heading.is_side_band))
        return CLAIM_LIKELY;
    if (script_parse_frame(heading.frame, &frame) && frame.spec.address > 0xfff)
        return heading.has_time || (frame.has_module && frame.has_offset) ? CLAIM_LIKELY : CLAIM_MAYBE;
    return CLAIM_NONE;
}

const struct format perf_script_format = {
    .name = "perf-script",
    .summary = "the text of perf script",
    .caveat = "perf samples only where its event occurs: with cycles or a clock, time spent waiting is not "
              "seen. Code built without frame pointers loses its callers unless it is recorded with "
              "--call-graph dwarf.",
    .sniff_line = script_sniff,
    .read = script_read,
};
