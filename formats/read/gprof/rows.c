#include "formats/read/gprof/rows.h"

#include "core/base/limits.h"
#include "core/base/scan.h"

static bool starts_with_digit(struct text text)
{
    return text.length && is_digit(text.start[0]);
}

/* Moves to `rest`, if a field ends there. */
static bool end_field(struct text *text, struct text rest)
{
    if (!scan_blanks(&rest))
        return false;
    *text = rest;
    return true;
}

/* The point is what tells a time or a percentage from a count. ncprof's own report marks estimates. */
static bool scan_fixed(struct text *text, int power, double *value)
{
    struct text rest = *text;
    double number;
    scan_literal(&rest, "~");
    if (!starts_with_digit(rest) || !scan_decimal(&rest, power, &number) ||
        text_find_byte(text_head(*text, text->length - rest.length), '.') == TEXT_NOT_FOUND ||
        !end_field(text, rest))
        return false;
    *value = number;
    return true;
}

/* A count, and perhaps `mark` and a second one. */
static bool scan_counts(struct text *text, const char *mark, double *first, double *second)
{
    struct text rest = *text;
    uint64_t counts[2];
    if (!scan_integer(&rest, &counts[0]))
        return false;
    const bool is_pair = mark && scan_literal(&rest, mark);
    if ((is_pair && !scan_integer(&rest, &counts[1])) || !end_field(text, rest))
        return false;
    *first = (double)counts[0];
    if (is_pair)
        *second = (double)counts[1];
    return true;
}

static bool parse_positive(struct text text, uint32_t *number)
{
    uint64_t value;
    if (!parse_integer(text, &value) || value == 0 || value > LIMIT_INDEX)
        return false;
    *number = (uint32_t)value;
    return true;
}

/* Round brackets mean that the function's own entry was left out. */
static bool scan_last_index(struct text *text, uint32_t *index)
{
    struct text rest = *text, word = scan_last_word(&rest);
    const bool bracketed = text_ends(word, "]") ? scan_literal(&word, "[") && scan_suffix(&word, "]")
                                                : scan_literal(&word, "(") && scan_suffix(&word, ")");
    if (!bracketed || !parse_positive(word, index))
        return false;
    *text = rest;
    return true;
}

/* The one number among a few words, whatever is stuck to its end: "cycle 2", "2. ciklus", "hela cykel 2". */
static bool parse_cycle_mark(struct text mark, uint32_t *cycle)
{
    struct text digits = {0};
    int words = 0, numbers = 0;
    for (; mark.length; words++) {
        const struct text word = scan_word(&mark);
        struct text ending = word;
        uint64_t number;
        if (scan_integer(&ending, &number)) {
            digits = text_head(word, word.length - ending.length);
            numbers++;
        }
    }
    return words > 1 && numbers == 1 && parse_positive(digits, cycle);
}

/* "<cycle 2>" after a name, or "<cycle 2 as a whole>" in place of one, in any language. */
static void scan_cycle(struct gprof_row *row)
{
    struct text name = row->name, mark;
    if (!scan_suffix(&name, ">") || !scan_after_last(&name, "<", &mark) ||
        (name.length && !is_blank(name.start[name.length - 1])) || text_holds(mark, ",") ||
        text_holds(mark, ">") || !parse_cycle_mark(mark, &row->cycle))
        return;
    row->is_whole_cycle = name.length == 0;
    if (name.length)
        row->name = trim_end(name);
}

/* Whether it was meant as a number, however bad a one. */
static bool is_numeric(struct text word)
{
    scan_literal(&word, "-");
    if (text_is(word, "nan") || text_is(word, "inf"))
        return true;
    for (size_t i = 0; i < word.length; i++)
        if (!is_digit(word.start[i]) && !strchr(".,/+-e", word.start[i]))
            return false;
    return starts_with_digit(word);
}

/* Returns false if there is no name, or if a bad figure stands where it should. */
static bool take_name(struct gprof_row *row, struct text name)
{
    row->name = trim_end(name);
    scan_last_index(&row->name, &row->index);
    scan_cycle(row);
    return row->name.length &&
           ((!starts_with_digit(name) && !strchr("-ni", name.start[0])) || !is_numeric(scan_word(&name)));
}

static bool starts_flat_row(struct text text)
{
    double figure;
    for (int column = 0; column < 3; column++)
        if (!scan_fixed(&text, 0, &figure))
            return false;
    return true;
}

struct text gprof_from_flat_row(struct text text)
{
    scan_blanks(&text);
    while (text.length && !starts_flat_row(text))
        scan_word(&text);
    return text;
}

static bool starts_graph_row(struct text text)
{
    if (text_starts(text, "["))
        scan_word(&text);
    return starts_with_digit(text) || text_starts(text, "---");
}

/* What follows the row of the call graph that the text starts within. A name can hold "[4]", but not
 * with a blank and another row after it. */
static struct text from_next_graph_row(struct text text)
{
    for (size_t at; (at = text_find_byte(text, ']')) != TEXT_NOT_FOUND;) {
        const bool ends_number = at > 0 && is_digit(text.start[at - 1]);
        text = text_from(text, at + 1);
        if (ends_number && scan_blanks(&text) && starts_graph_row(text))
            return text;
    }
    return text_from(text, text.length);
}

static bool scan_graph_name(struct text *line, struct gprof_row *row)
{
    const struct text name = *line;
    *line = from_next_graph_row(name);
    return take_name(row, text_head(name, name.length - line->length)) && row->index;
}

static enum row_kind scan_flat_rest(struct text *line, struct gprof_row *row)
{
    double per_call;
    row->lacks_per_call = scan_counts(line, NULL, &row->calls, NULL) && !scan_fixed(line, 0, &per_call);
    if (is_known(row->calls) && !row->lacks_per_call)
        scan_fixed(line, 0, &per_call);
    const struct text name = *line;
    *line = gprof_from_flat_row(name);
    return take_name(row, text_head(name, name.length - line->length)) && !row->is_whole_cycle ? ROW_FLAT
                                                                                               : ROW_BROKEN;
}

/* gprof cuts the first [index] to six characters, so the one after the name is the true one. */
static enum row_kind scan_entry(struct text *line, int power, struct gprof_row *row)
{
    if (!starts_with_digit(text_from(scan_word(line), 1)))
        return ROW_PROSE;
    if (!scan_fixed(line, 0, &row->percent))
        return is_numeric(scan_word(line)) ? ROW_BROKEN_ENTRY : ROW_PROSE;
    if (!scan_fixed(line, power, &row->self) || !scan_fixed(line, power, &row->children))
        return ROW_BROKEN_ENTRY;
    scan_counts(line, "+", &row->calls, &row->recursive_calls);
    return scan_graph_name(line, row) ? ROW_ENTRY : ROW_BROKEN_ENTRY;
}

static enum row_kind scan_arc_rest(struct text *line, struct gprof_row *row)
{
    if (!scan_counts(line, "/", &row->calls, &row->all_calls) &&
        !scan_counts(line, "+", &row->calls, &row->recursive_calls))
        return ROW_BROKEN;
    if (!scan_graph_name(line, row))
        return ROW_BROKEN;
    return is_known(row->all_calls) ? ROW_ARC : ROW_MEMBER;
}

static enum row_kind scan_figures(struct text *line, int power, struct gprof_row *row)
{
    struct text start = *line;
    double first, second;
    if (scan_fixed(line, power, &first) && scan_fixed(line, power, &second)) {
        if (scan_fixed(line, power, &row->self)) {
            scan_fixed(&start, 0, &row->percent);
            row->cumulative = second;
            return scan_flat_rest(line, row);
        }
        row->self = first;
        row->children = second;
        return scan_arc_rest(line, row);
    }
    *line = start;
    if (scan_counts(line, NULL, &row->calls, NULL) && scan_graph_name(line, row))
        return ROW_INNER_ARC;
    const struct text word = scan_word(&start);
    return is_numeric(word) && is_numeric(scan_word(&start)) ? ROW_BROKEN : ROW_PROSE;
}

static enum row_kind scan_row(struct text *line, int power, struct gprof_row *row)
{
    const bool is_indented = scan_blanks(line);
    if (text_starts(*line, "["))
        return scan_entry(line, power, row);
    if (text_starts(*line, "----------")) {
        scan_word(line);
        return ROW_RULE;
    }
    if (scan_literal(line, "<spontaneous>"))
        return ROW_SPONTANEOUS;
    /* The same in another language. */
    if (is_indented && text_starts(*line, "<") && text_find_byte(*line, '>') == line->length - 1) {
        line->length = 0;
        return ROW_SPONTANEOUS;
    }
    return line->length && (starts_with_digit(*line) || strchr("~-ni", line->start[0]))
               ? scan_figures(line, power, row)
               : ROW_PROSE;
}

struct gprof_row gprof_scan_row(struct text *line, int power)
{
    struct gprof_row row = {ROW_PROSE, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    row.kind = scan_row(line, power, &row);
    if (row.kind == ROW_PROSE || row.kind == ROW_BROKEN || row.kind == ROW_BROKEN_ENTRY)
        line->length = 0;
    return row;
}
