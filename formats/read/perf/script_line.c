#include "formats/read/perf/script_line.h"

#include "core/base/scan.h"
#include "formats/symbols/names.h"

enum { PERIOD_WIDTH = 10, SHORTEST_ADDRESS = 4, MICROSECOND_DIGITS = 6 };

static bool is_hex(struct text word)
{
    uint64_t value;
    return parse_hex(word, &value);
}

static bool is_id(struct text word)
{
    uint64_t id;
    return text_is(word, "-1") || parse_integer(word, &id);
}

static bool is_time(struct text word)
{
    uint64_t part;
    return scan_suffix(&word, ":") && scan_integer(&word, &part) && scan_literal(&word, ".") &&
           parse_integer(word, &part);
}

static bool is_event(struct text word)
{
    return word.length > 1 && text_ends(word, ":");
}

static bool is_cpu(struct text word)
{
    return scan_literal(&word, "[") && scan_suffix(&word, "]") && word.length >= 3 &&
           (is_id(word) || text_is(word, "-01"));
}

static bool split_ids(struct text word, struct text *process, struct text *thread)
{
    struct text before = {0};
    if ((scan_until(&word, "/", &before) && !is_id(before)) || !is_id(word))
        return false;
    *process = before;
    *thread = word;
    return true;
}

static bool is_ids(struct text word)
{
    struct text process, thread;
    return split_ids(word, &process, &thread);
}

static bool consists_of(struct text word, const char *bytes)
{
    for (size_t i = 0; i < word.length; i++)
        if (!word.start[i] || !strchr(bytes, word.start[i]))
            return false;
    return word.length > 0;
}

/* What precedes `part`, which lies in `text`. */
static struct text before_part(struct text text, struct text part)
{
    return text_head(text, (size_t)(part.start - text.start));
}

/* Only its width tells the sampled address from other numbers. A data address can come before it. */
static struct text take_frame(struct text *line)
{
    struct text rest = *line;
    while (rest.length) {
        const size_t end = rest.length;
        const struct text word = scan_last_word(&rest);
        if (end - rest.length >= SCRIPT_ADDRESS_WIDTH && is_hex(word)) {
            const struct text frame = text_from(*line, end - word.length);
            *line = rest;
            return frame;
        }
    }
    return (struct text){0};
}

/* Takes what -F +misc and -F +tod put after the ids. */
static void drop_misc_and_date(struct text *fields)
{
    struct text rest = *fields;
    struct text word = scan_last_word(&rest);
    while (consists_of(word, "KUHGgMESp") ||
           (word.length >= 8 && consists_of(word, "0123456789-:.") && !is_id(word)))
        word = scan_last_word(&rest);
    if (is_cpu(word) || is_ids(word))
        fields->length = before_part(*fields, word).length + word.length;
}

/* A command's name can hold anything, so this works from the right. */
static void parse_origin(struct text fields, struct script_heading *heading)
{
    drop_misc_and_date(&fields);
    struct text rest = fields;
    heading->has_cpu = is_cpu(scan_last_word(&rest));
    if (heading->has_cpu)
        fields = rest;
    rest = fields;
    if (split_ids(scan_last_word(&rest), &heading->process, &heading->thread))
        fields = rest;
    heading->comm = trim(fields);
}

static void parse_after_time(struct text fields, struct script_heading *heading)
{
    heading->details = trim(fields);
    struct text word = scan_word(&fields);
    heading->is_side_band = text_starts(word, "PERF_RECORD_");
    heading->has_period = parse_integer(word, &heading->period);
    if (heading->has_period)
        word = scan_word(&fields);
    if (!is_event(word)) {
        heading->is_damaged = word.length && (fields.length || !is_hex(word));
        return;
    }
    heading->event = text_head(word, word.length - 1);
    heading->details = heading->is_side_band ? heading->details : fields;
    /* Pasting may have squeezed the blanks that mark the address. */
    struct text rest = fields;
    word = scan_word(&rest);
    if (heading->frame.length == 0 && word.length >= SHORTEST_ADDRESS && is_hex(word) && rest.length)
        heading->frame = fields;
}

/* The event is the first word with a colon that follows a number, or else the last word. */
static struct text find_event(struct text line)
{
    struct text previous = {0}, word = {0};
    while (line.length) {
        word = scan_word(&line);
        if (text_starts(word, "PERF_RECORD_") || (is_event(word) && (is_ids(previous) || is_cpu(previous))))
            return word;
        previous = word;
    }
    return is_event(word) ? word : (struct text){0};
}

/* With no time between them, a period differs from a thread's id only by its width and its neighbour. */
static void parse_untimed(struct text line, struct script_heading *heading)
{
    struct text event = find_event(line);
    if (event.length)
        line = trim_end(before_part(line, event));
    heading->is_side_band = text_starts(event, "PERF_RECORD_");
    scan_suffix(&event, ":");
    heading->event = event;
    struct text rest = line;
    const struct text number = scan_last_word(&rest);
    struct text earlier = rest;
    heading->has_period = (line.length - rest.length >= PERIOD_WIDTH || is_cpu(scan_last_word(&earlier))) &&
                          parse_integer(number, &heading->period);
    parse_origin(heading->has_period ? rest : line, heading);
}

struct script_heading script_parse_heading(struct text line)
{
    struct script_heading heading = {0};
    heading.frame = take_frame(&line);
    for (struct text rest = line; rest.length;) {
        const struct text word = scan_word(&rest);
        if (is_time(word)) {
            heading.has_time = parse_decimal(text_head(word, word.length - 1), 9, &heading.time);
            heading.has_exact_time =
                word.length - text_find_byte(word, '.') >= MICROSECOND_DIGITS + strlen(".:");
            parse_origin(before_part(line, word), &heading);
            parse_after_time(rest, &heading);
            return heading;
        }
    }
    parse_untimed(line, &heading);
    return heading;
}

bool script_heading_is_firm(const struct script_heading *heading)
{
    const bool has_origin = heading->thread.length || heading->has_cpu;
    return heading->has_time ? has_origin || heading->event.length || heading->frame.length
                             : heading->event.length && (heading->has_period || has_origin);
}

/* The offset of the bracket that matches the last byte. A path may hold brackets that match nothing. */
static size_t find_module(struct text text)
{
    size_t depth = 0;
    for (size_t at = text.length; at-- > 0;) {
        depth += text.start[at] == ')';
        if (text.start[at] == '(' && (--depth == 0 || (at + 1 < text.length && text.start[at + 1] == '/')))
            return at;
    }
    return TEXT_NOT_FOUND;
}

static bool scan_module(struct text *text, struct text *module)
{
    const size_t at = text_ends(*text, ")") ? find_module(*text) : TEXT_NOT_FOUND;
    if (at == TEXT_NOT_FOUND || (at > 0 && !is_blank(text->start[at - 1])) ||
        text_starts(text_from(*text, at), "(.llvm."))
        return false;
    *module = text_head(text_from(*text, at + 1), text->length - at - 2);
    scan_offset(module);
    *text = trim_end(text_head(*text, at));
    return true;
}

/* A sample without a call chain has its further fields on the frame's own line. */
static struct text without_trailer(struct text text)
{
    static const char *const starts[] = {" ilen: ", " insn: ", " ABI:", " IPC: "};
    if (text_ends(text, ")") && !text_holds(text, " IPC: "))
        return text;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        text = text_head(text, text_find(text, starts[i]));
    const size_t module = MIN_OF(text_find(text, " (/"), text_find(text, " (["));
    const size_t end = text_find(text_from(text, module), ") ");
    return trim_end(end == TEXT_NOT_FOUND ? text : text_head(text, module + end + 1));
}

static bool is_kernel(uint64_t address, struct text module)
{
    return text_starts(module, "[kernel.") || text_starts(module, "[guest.kernel.") ||
           (address >> 56 == 0xff && !text_is(module, "[vsyscall]"));
}

bool script_parse_frame(struct text line, struct script_frame *frame)
{
    struct text rest = line;
    const struct text address = scan_word(&rest);
    *frame = (struct script_frame){.address_end = line_indent(line) + address.length};
    struct frame_spec *spec = &frame->spec;
    if (!parse_hex(address, &spec->address))
        return false;
    rest = without_trailer(rest);
    struct text module = {0};
    frame->has_module = scan_module(&rest, &module);
    const struct text symbol = rest;
    frame->has_offset =
        scan_offset(&rest) && parse_address(text_from(symbol, rest.length + 1), &frame->offset);
    if (text_is(module, "inlined"))
        spec->flags |= FRAME_INLINED;
    else if (!text_is(module, "[unknown]") && !text_is(module, "unknown"))
        spec->function.module = module;
    if (is_kernel(spec->address, module))
        spec->flags |= FRAME_KERNEL;
    if (!text_is(rest, "[unknown]"))
        spec->function.name = rest;
    names_split_jit_label(spec);
    return true;
}

bool script_parse_position(struct text line, struct frame_spec *frame)
{
    line = trim(line);
    const bool is_inlined = scan_suffix(&line, " (inlined)");
    line = text_head(line, text_find(line, " (discriminator "));
    uint32_t number = 0;
    /* Where perf finds no line, it prints MODULE[ADDRESS], SYMBOL+OFFSET or question marks. */
    if (!scan_line_number(&line, &number) && !is_inlined && !text_ends(line, "]") && !text_ends(line, "?") &&
        !(text_holds(line, "+") && !text_holds(line, " ")))
        return false;
    if (is_inlined)
        frame->flags |= FRAME_INLINED;
    if (number && line.length && !text_is(line, "??")) {
        frame->file = line;
        frame->line = number;
    }
    return true;
}

bool script_is_trailer(struct text line)
{
    const struct text word = scan_word(&line);
    return text_is(word, "ilen:") || text_is(word, "insn:") || text_is(word, "IPC:") ||
           text_starts(word, "ABI:") || (text_starts(word, "0x") && text_holds(word, "/")) ||
           (word.length > 1 && word.start[0] == '|' && is_digit(word.start[1]));
}
