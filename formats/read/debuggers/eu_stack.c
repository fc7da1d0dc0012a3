/* eu-stack's backtraces: #N  0xADDRESS NAME - MODULE, and perhaps a line with FILE:LINE:COLUMN. */
#include "core/base/scan.h"
#include "formats/read/common/reader.h"
#include "formats/read/debuggers/numbered.h"

enum { LONGEST_ID = 10 };

static bool parse_position(struct text text, struct frame_spec *spec)
{
    uint32_t line;
    if (!scan_line_number(&text, &line))
        return false;
    scan_line_number(&text, &line); /* the first was the column, unless it is alone */
    spec->file = text;
    spec->line = line;
    return true;
}

/* The address is padded to the width of a pointer. */
static bool scan_frame_address(struct text *frame, uint64_t *address)
{
    const struct text word = scan_word(frame);
    return (word.length == strlen("0x") + 8 || word.length == strlen("0x") + 16) &&
           parse_address(word, address);
}

static bool parse_frame(struct text frame, struct text caller, struct frame_spec *spec)
{
    (void)caller;
    struct text rest = frame, part;
    while (scan_after_last(&rest, "\t", &part) && parse_position(part, spec))
        frame = rest;
    if (!scan_frame_address(&frame, &spec->address))
        return false;
    /* With -a, a return address is marked as one. */
    if (scan_literal(&frame, "- 1"))
        scan_blanks(&frame);
    rest = frame;
    if (scan_literal(&rest, "- ")) {
        spec->function.module = rest;
        return true;
    }
    /* A template argument can hold a subtraction too. */
    if (scan_after_last(&rest, " - ", &part) && !text_holds(part, ">")) {
        spec->function.module = part;
        frame = rest;
    }
    spec->function.name = trim_end(frame);
    return true;
}

static bool continues(struct text frame, struct text line)
{
    (void)frame;
    struct frame_spec spec;
    return parse_position(line, &spec);
}

static bool parse_title(struct text line, struct backtrace_title *title)
{
    uint64_t id;
    const struct text kind = scan_word(&line);
    struct text number = scan_word(&line);
    if (text_is(kind, "PID") && text_starts(line, "- "))
        title->thread.process = number;
    else if (text_is(kind, "TID") && line.length == 0 && scan_suffix(&number, ":"))
        title->thread.id = number;
    else
        return false;
    return number.length <= LONGEST_ID && parse_integer(number, &id);
}

static bool eu_stack_read(struct reader *reader)
{
    static const struct backtrace_style style = {parse_title, continues, parse_frame, NULL, true};
    return read_numbered_backtraces(reader, &style);
}

static enum claim eu_stack_sniff(struct text line, struct text previous)
{
    uint64_t number;
    struct backtrace_title title;
    if (!scan_frame_number(&line, &number) || !scan_frame_address(&line, &number))
        return CLAIM_NONE;
    if (parse_title(previous, &title))
        return CLAIM_CERTAIN;
    /* gdb and the sanitizers number their frames too. */
    return text_starts(line, "in ") || text_holds(line, "+0x") ? CLAIM_NONE : CLAIM_LIKELY;
}

const struct format eu_stack_format = {
    .name = "eu-stack",
    .summary = "backtraces from eu-stack",
    .caveat = BACKTRACES_CAVEAT,
    .sniff_line = eu_stack_sniff,
    .may_stay_open = true,
    .read = eu_stack_read,
};
