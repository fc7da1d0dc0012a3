#include "formats/read/guile/statprof_rows.h"

#include "core/base/scan.h"

/* Takes FILE:LINE:COLUMN off the front. It ends at the first such numbers, since a name may follow. */
static bool scan_position(struct text *text, struct statprof_procedure *procedure)
{
    struct text rest = *text, before;
    while (scan_until(&rest, ":", &before)) {
        struct text after = rest;
        uint64_t line, column;
        if (scan_integer(&after, &line) && line <= UINT32_MAX && scan_literal(&after, ":") &&
            scan_integer(&after, &column)) {
            procedure->file = text_head(*text, text->length - rest.length - 1);
            procedure->position = text_head(*text, text->length - after.length);
            procedure->line = (uint32_t)line;
            *text = after;
            return true;
        }
    }
    return false;
}

/* A name with blanks is a sentence, unless it is a procedure as Guile 2.0 wrote one. */
static bool take_name(struct text name, struct statprof_procedure *procedure)
{
    struct text rest = name;
    scan_literal(&rest, "anon ");
    if (scan_literal(&rest, "#x") && scan_hex(&rest, &procedure->address) && rest.length == 0)
        return true;
    procedure->name = name;
    return name.length && (text_find_byte(name, ' ') == TEXT_NOT_FOUND || text_starts(name, "#<") ||
                           text_starts(name, "#{"));
}

/* Guile always prints the fraction. */
static bool scan_figure(struct text *text, int power, double *value)
{
    scan_blanks(text);
    const struct text start = *text;
    return scan_decimal(text, power, value) &&
           text_find_byte(text_head(start, start.length - text->length), '.') != TEXT_NOT_FOUND;
}

static double scan_calls(struct text *text)
{
    struct text rest = *text;
    uint64_t calls;
    double self_per_call, total_per_call; /* which only Guile 2.0 prints */
    if (!scan_integer(&rest, &calls) || !scan_blanks(&rest))
        return UNKNOWN;
    *text = rest;
    if (scan_figure(&rest, 0, &self_per_call) && scan_figure(&rest, 0, &total_per_call) && scan_blanks(&rest))
        *text = rest;
    return (double)calls;
}

bool statprof_parse_flat_row(struct text line, struct statprof_flat_row *row)
{
    if (!scan_figure(&line, 0, &row->percent) || row->percent > 100 ||
        !scan_figure(&line, 9, &row->cumulative) || !scan_figure(&line, 9, &row->self) || !scan_blanks(&line))
        return false;
    row->calls = scan_calls(&line);
    row->procedure = (struct statprof_procedure){0};
    if (text_starts(line, "#<") || !scan_position(&line, &row->procedure))
        return take_name(line, &row->procedure);
    return line.length == 0 || (scan_literal(&line, ":") && take_name(line, &row->procedure));
}

bool statprof_split_tree_row(struct text line, double *percent, struct text *frames)
{
    *frames = line;
    return scan_figure(frames, 0, percent) && *percent <= 100 && scan_literal(frames, "%") &&
           scan_blanks(frames);
}

bool statprof_scan_frame(struct text *frames, struct statprof_procedure *procedure)
{
    struct text name = scan_word(frames);
    *procedure = (struct statprof_procedure){0};
    if (scan_suffix(&name, ",") || frames->length == 0)
        return take_name(name, procedure);
    return take_name(name, procedure) && scan_literal(frames, "at ") && scan_position(frames, procedure) &&
           (frames->length == 0 || scan_literal(frames, ", "));
}

struct frame_spec statprof_frame(struct statprof_procedure procedure)
{
    const struct function_spec function = {.name =
                                               procedure.name.length ? procedure.name : procedure.position,
                                           .file = procedure.file,
                                           .tag = procedure.line,
                                           .line = procedure.line};
    return (struct frame_spec){function, .line = procedure.line, .address = procedure.address};
}
