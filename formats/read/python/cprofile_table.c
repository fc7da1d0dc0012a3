/* The table that cProfile and pstats print. It has no callers, and its times are rounded to the millisecond.
 */
#include "core/base/scan.h"
#include "core/model/bound.h"
#include "formats/read/common/reader.h"
#include "formats/read/python/stats.h"

struct table_row {
    uint64_t calls;
    double self, total;
    struct text place;
};

/* A column "per call" is blank where there were no calls. */
static bool scan_seconds(struct text *line, bool has_calls, double *nanoseconds)
{
    double per_call;
    return parse_decimal(scan_word(line), 9, nanoseconds) && *nanoseconds < 1e24 &&
           (!has_calls || parse_decimal(scan_word(line), 0, &per_call));
}

/* CALLS[/OUTERMOST] SELF PER_CALL TOTAL PER_CALL FILE:LINE(NAME), or {NAME} for what is built in. */
static bool parse_row(struct text line, struct table_row *row)
{
    struct text calls = scan_word(&line);
    if (!scan_integer(&calls, &row->calls))
        return false;
    uint64_t outermost = row->calls;
    if (calls.length && !(scan_literal(&calls, "/") && parse_integer(calls, &outermost)))
        return false;
    if (!scan_seconds(&line, row->calls > 0, &row->self) || !scan_seconds(&line, outermost > 0, &row->total))
        return false;
    row->place = line;
    return (text_starts(line, "{") && text_ends(line, "}")) ||
           (text_ends(line, ")") && text_holds(line, ":"));
}

/* N function calls (M primitive calls) in 2.300 seconds */
static bool parse_heading(struct text line, double *nanoseconds)
{
    struct text seconds;
    return scan_suffix(&line, " seconds") && scan_after_last(&line, " in ", &seconds) &&
           text_holds(line, " function calls") && parse_decimal(scan_word(&seconds), 9, nanoseconds) &&
           *nanoseconds < 1e24;
}

static bool is_titles(struct text line)
{
    return text_is(scan_word(&line), "ncalls") && text_is(scan_word(&line), "tottime") &&
           text_is(scan_word(&line), "percall");
}

static enum claim table_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct table_row row;
    if (is_titles(line) || parse_heading(line, &row.total))
        return CLAIM_CERTAIN;
    return parse_row(line, &row) ? CLAIM_LIKELY : CLAIM_NONE;
}

/* The names are those of the file that pstats writes, so that the two can be compared. */
static uint32_t add_function(struct builder *builder, struct text place, struct buffer *room)
{
    struct function_spec spec = {place};
    struct text file = place, name;
    if (scan_literal(&file, "{") && scan_suffix(&file, "}")) {
        buffer_cut(room, 0);
        buffer_printf(room, "<%.*s>", TEXT_ARGS(file));
        spec.name = buffer_text(room);
    } else if (scan_suffix(&file, ")") && scan_after_last(&file, "(", &name) &&
               scan_line_number(&file, &spec.line)) {
        spec = (struct function_spec){name, .file = file, .tag = spec.line, .line = spec.line};
    }
    return builder_function(builder, spec);
}

static bool table_read(struct reader *reader)
{
    struct builder *builder = reader->builder;
    builder_use_arcs(builder);
    const uint32_t metric = builder_metric(builder, cprofile_metric());
    struct buffer name = {0};
    double run = UNKNOWN, stated;
    bool has_folders = false;
    for (struct text line; reader_line(reader, &line);) {
        const bool has_rows = builder_profile(builder)->functions.count > 0;
        struct table_row row;
        if (parse_row(line, &row)) {
            const uint32_t function = add_function(builder, row.place, &name);
            has_folders |= text_holds(row.place, "/") || text_holds(row.place, "\\");
            add_figure(builder_calls(builder, function), (double)row.calls);
            add_figure(builder_figure(builder, FUNCTION_SELF, function, metric), row.self);
            add_figure(builder_figure(builder, FUNCTION_TOTAL, function, metric), fmax(row.total, row.self));
        } else if (has_rows && (is_titles(line) || parse_heading(line, &stated))) {
            reader_repeat_line(reader);
            break;
        } else if (parse_heading(line, &stated)) {
            run = stated;
        } else if (has_rows && trim(line).length && is_digit(trim(line).start[0])) {
            reader_skip_line(reader);
        }
    }
    buffer_free(&name);
    if (!has_folders)
        builder_note_as(
            builder, NOTE_CAUTION,
            "The table gives files without their folders, so libraries cannot be told from your code. "
            "python3 -m cProfile -o FILE keeps them.");
    bound_totals(builder, metric, run);
    return builder_profile(builder)->functions.count > 0 || reader_fail(reader, "no row of the table found");
}

const struct format cprofile_table_format = {
    .name = "cprofile-table",
    .summary = "the table that Python's cProfile prints",
    .caveat = "The table has no callers, and rounds to the millisecond; python3 -m cProfile -o FILE keeps "
              "both. cProfile times every call, which makes small "
              "functions look slower than they are.",
    .sniff_line = table_sniff,
    .read = table_read,
};
