#include "formats/read/ghc/ghc_rows.h"

#include "core/base/scan.h"

/* In a name, a module and a source together. More are rows that have run together into one line. */
enum { MOST_WORDS = 10 };

static bool scan_last_integer(struct text *text, uint64_t *value)
{
    return parse_integer(scan_last_word(text), value);
}

static bool scan_last_shares(struct text *text, double *tenths)
{
    for (int i = GHC_METRICS; i-- > 0;) {
        const struct text word = scan_last_word(text);
        if (word.length < 3 || word.start[word.length - 2] != '.' || !parse_decimal(word, 1, &tenths[i]) ||
            tenths[i] > GHC_ALL_TENTHS)
            return false;
    }
    return true;
}

/* The columns that both tables end with. */
static bool scan_last_figures(struct text *line, struct ghc_row *row, double *tenths)
{
    if (line->length < 2 || !is_digit(line->start[line->length - 1]))
        return false;
    row->has_counts = line->start[line->length - 2] != '.';
    if (row->has_counts && !(scan_last_integer(line, &row->counts[GHC_ALLOC]) &&
                             scan_last_integer(line, &row->counts[GHC_TIME])))
        return false;
    return scan_last_shares(line, tenths);
}

static bool take_centre(struct text text, struct ghc_row *row)
{
    row->centre = trim(text);
    unsigned words = 0;
    while (words <= MOST_WORDS && scan_word(&text).length)
        words++;
    return words >= 2 && words <= MOST_WORDS;
}

bool ghc_parse_tree_row(struct text line, struct ghc_row *row)
{
    uint64_t number;
    return scan_last_figures(&line, row, row->total) && scan_last_shares(&line, row->self) &&
           scan_last_integer(&line, &row->entries) && scan_last_integer(&line, &number) &&
           take_centre(line, row);
}

bool ghc_parse_summary_row(struct text line, struct ghc_row *row)
{
    return scan_last_figures(&line, row, row->self) && take_centre(line, row);
}

static bool is_module(struct text word)
{
    scan_literal(&word, ":");
    return word.length && is_capital(word.start[0]);
}

bool ghc_names_module(const struct ghc_row *row)
{
    struct text centre = row->centre;
    scan_word(&centre);
    return is_module(scan_word(&centre));
}

/* FILE:LINE:COLUMN[-COLUMN] or FILE:(LINE,COLUMN)-(LINE,COLUMN). Others, such as <built-in>, are no place. */
static void take_source(struct text source, struct function_spec *function)
{
    struct text span;
    uint64_t line;
    if (!scan_after_last(&source, ":", &span))
        return;
    if (scan_literal(&span, "(") && scan_integer(&span, &line) && line <= UINT32_MAX)
        function->line = (uint32_t)line;
    else if (!scan_line_number(&source, &function->line))
        return;
    function->file = source;
    function->tag = function->line;
}

static struct text scan_last_source(struct text *centre)
{
    const struct text whole = *centre;
    if (scan_suffix(centre, "<no location info>"))
        return text_from(whole, whole.length);
    /* The path starts after the module, and may hold blanks. So may a name, in old SCC annotations. */
    struct text rest = whole;
    scan_word(&rest);
    while (rest.length && !is_module(scan_word(&rest)))
        continue;
    if (rest.length == 0)
        return scan_last_word(centre);
    centre->length -= rest.length;
    return rest;
}

uint32_t ghc_frame(struct builder *builder, struct text centre, bool has_source)
{
    struct frame_spec frame = {0};
    /* Without the heading, only its form shows a source position. */
    if (has_source || text_ends(centre, ">") || text_ends(centre, ")") || text_holds(centre, "hs:"))
        take_source(scan_last_source(&centre), &frame.function);
    frame.function.module = scan_last_word(&centre);
    frame.line = frame.function.line;
    struct buffer name = {0};
    buffer_add(&name, frame.function.module);
    buffer_add_string(&name, ".");
    buffer_add(&name, centre);
    frame.function.name = buffer_text(&name);
    const uint32_t id = builder_frame(builder, frame);
    buffer_free(&name);
    return id;
}
