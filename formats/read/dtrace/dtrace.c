/* DTrace's aggregations by stack: indented frames from the leaf up, then a line with the value. */
#include "core/base/scan.h"
#include "formats/read/common/reader.h"

enum { FRAME_INDENT = 14, KEY_INDENT = 2 };

/* Frames are defined last, because only their stacks tell which modules are the kernel's. */
struct known_frame {
    uint32_t id;
    bool is_kernel;
};

struct dtrace {
    struct reader *reader;
    uint32_t metric;
    struct dictionary lines; /* numbered as `frames` is */
    ARRAY(struct known_frame) frames;
    id_list part;      /* the entries of the frames since the last blank line */
    struct buffer key; /* what else the aggregation was keyed by, such as execname */
    size_t indent;     /* of the last frame */
};

static bool is_kernel_module(struct text module)
{
    return text_is(module, "unix") || text_is(module, "genunix") || text_is(module, "kernel") ||
           text_is(module, "mach_kernel") || text_is(module, "vmlinux") || text_starts(module, "kernel.") ||
           text_ends(module, ".ko");
}

/* MODULE`SYMBOL+0xOFFSET, MODULE`0xADDRESS or 0xADDRESS. Returns false for anything else, which is
 * still set as the name, since a ustack helper can print what it likes. */
static bool parse_frame(struct text line, struct frame_spec *frame)
{
    *frame = (struct frame_spec){0};
    struct text symbol = line, module = {0};
    const bool has_offset = scan_offset(&symbol);
    /* Prose puts words between two such marks. */
    const bool has_module = scan_until(&symbol, "`", &module) && module.length && symbol.length &&
                            (has_offset || (!text_holds(module, " ") && !text_holds(symbol, "`")));
    if (has_module)
        frame->function.module = module;
    else
        symbol = line;
    const bool is_address = parse_address(symbol, &frame->address);
    if (!is_address)
        frame->function.name = symbol;
    if (is_kernel_module(frame->function.module) || frame->address >> 56 == 0xff)
        frame->flags = FRAME_KERNEL;
    return has_module || is_address;
}

static bool read_frame(struct dtrace *dtrace, struct text line, size_t indent)
{
    struct reader *reader = dtrace->reader;
    uint32_t entry = dictionary_find(&dtrace->lines, line);
    if (entry == NO_ID) {
        struct frame_spec spec;
        const bool is_in_line = indent && indent == (dtrace->indent ? dtrace->indent : FRAME_INDENT);
        if (!parse_frame(line, &spec) && (!is_in_line || is_digit(line.start[0]) || line.start[0] == '-'))
            return false;
        entry = dictionary_add(&dtrace->lines, line);
        const struct known_frame frame = {builder_reserve_frame(reader->builder), spec.flags & FRAME_KERNEL};
        array_push(&dtrace->frames, frame);
    }
    dtrace->indent = indent;
    array_push(&dtrace->part, entry);
    reader_push(reader, dtrace->frames.items[entry].id);
    return true;
}

/* Whatever the kernel calls is the kernel's. */
static void end_part(struct dtrace *dtrace)
{
    bool is_kernel = false;
    for (; dtrace->part.count; dtrace->part.count--) {
        struct known_frame *frame = &dtrace->frames.items[array_last(&dtrace->part)];
        is_kernel = frame->is_kernel |= is_kernel;
    }
}

static void end_record(struct dtrace *dtrace, double value)
{
    struct reader *reader = dtrace->reader;
    const struct label_spec label = {text_of("key"), buffer_text(&dtrace->key)};
    end_part(dtrace);
    builder_add_value(reader->builder,
                      reader_sample(reader, LEAF_FIRST, builder_labels(reader->builder, &label, 1)),
                      dtrace->metric, value);
    buffer_cut(&dtrace->key, 0);
}

static void drop_record(struct dtrace *dtrace)
{
    end_part(dtrace);
    dtrace->reader->stack.count = 0;
}

/* Keys that follow the stack share a line with the value. */
static bool read_value(struct dtrace *dtrace, struct text line, size_t indent)
{
    uint64_t value;
    const bool has_frames = dtrace->reader->stack.count > 0;
    if (!parse_integer(scan_last_word(&line), &value) || value > INT64_MAX)
        return false;
    if (line.length ? !has_frames || indent == 0 || indent >= dtrace->indent : !has_frames && indent == 0)
        return false;
    if (line.length)
        buffer_set(&dtrace->key, line);
    end_record(dtrace, (double)value);
    return true;
}

static void read_other(struct dtrace *dtrace, struct text line, size_t indent)
{
    struct reader *reader = dtrace->reader;
    /* DTrace reports drops and errors in the midst of its output. */
    if (text_starts(line, "dtrace: "))
        return;
    const bool is_value =
        is_digit(line.start[0]) || line.start[0] == '-' || text_holds(line, "- Distribution -");
    if (reader->stack.count)
        reader_skip_line(reader);
    else if (indent == KEY_INDENT && !text_holds(line, " :"))
        buffer_set(&dtrace->key, line);
    if (is_value)
        drop_record(dtrace);
}

static void read_line(struct dtrace *dtrace, struct text line)
{
    const size_t indent = line_indent(line);
    scan_blanks(&line);
    if (line.length == 0)
        end_part(dtrace);
    else if (!read_frame(dtrace, line, indent) && !read_value(dtrace, line, indent))
        read_other(dtrace, line, indent);
}

static void define_frames(const struct dtrace *dtrace)
{
    for (uint32_t i = 0; i < dtrace->frames.count; i++) {
        struct frame_spec spec;
        parse_frame(dictionary_key(&dtrace->lines, i), &spec);
        spec.flags = dtrace->frames.items[i].is_kernel ? FRAME_KERNEL : 0;
        builder_define_frame(dtrace->reader->builder, dtrace->frames.items[i].id, &spec, 1);
    }
}

static bool dtrace_read(struct reader *reader)
{
    const struct metric_spec samples = {
        text_of("samples"), UNIT_PLAIN, METRIC_OTHER,
        "The value under each stack: samples if the script used count(), and otherwise whatever it summed."};
    struct dtrace dtrace = {.reader = reader, .metric = builder_metric(reader->builder, samples)};
    for (struct text line; reader_line(reader, &line);)
        read_line(&dtrace, line);
    if (reader->stack.count)
        reader_note_cut(reader);
    define_frames(&dtrace);
    dictionary_free(&dtrace.lines);
    free(dtrace.frames.items);
    free(dtrace.part.items);
    buffer_free(&dtrace.key);
    return builder_profile(reader->builder)->stacks.count > 0 ||
           reader_fail(reader, "no stack with a count under it found");
}

static enum claim dtrace_sniff(struct text line, struct text previous)
{
    struct frame_spec frame;
    uint64_t value;
    line = trim(line);
    if (parse_integer(line, &value))
        return parse_frame(trim(previous), &frame) && (frame.function.module.length || line_indent(previous))
                   ? CLAIM_LIKELY
                   : CLAIM_NONE;
    return parse_frame(line, &frame) && frame.function.module.length &&
                   !text_holds(frame.function.module, " ") && scan_offset(&line)
               ? CLAIM_LIKELY
               : CLAIM_NONE;
}

const struct format dtrace_format = {
    .name = "dtrace",
    .summary = "DTrace aggregations of stacks",
    .caveat =
        "DTrace's output does not say which probe fired or what was summed. With a profile probe, waiting "
        "is not seen. Stacks deeper than stackframes or ustackframes lose their outer callers.",
    .sniff_line = dtrace_sniff,
    .read = dtrace_read,
};
