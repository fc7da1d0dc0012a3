/* What perf report --stdio prints for one event: a heading, and rows that may each have a call graph. */
#include "formats/read/perf/report.h"

#include "core/base/scan.h"

enum { MOST_FIELDS = 16 };

/* A branch of the graph that later lines may continue. */
struct branch {
    size_t column;
    uint32_t last; /* node */
};

struct reading {
    struct perf_report report;
    bool has_titles, has_totals;
    bool is_under_row;               /* with no blank line between */
    int module_field, command_field; /* among those after the shares, or -1 */
    ARRAY(struct branch) branches;
};

static bool scan_share(struct text *line, double *share)
{
    struct text rest = *line;
    if (!scan_decimal(&rest, 0, share) || !scan_literal(&rest, "%") || *share > 1e4)
        return false;
    *line = rest;
    return true;
}

/* Fields have single blanks within them, and more between. */
static int split_fields(struct text line, struct text *fields)
{
    int count = 0;
    for (line = trim(line); line.length && count < MOST_FIELDS;
         line = trim(text_from(line, fields[count++].length)))
        fields[count] = text_head(line, MIN_OF(text_find(line, "  "), text_find_byte(line, '\t')));
    return count;
}

static bool is_symbol(struct text field)
{
    return field.length > 4 && field.start[0] == '[' && field.start[2] == ']' && field.start[3] == ' ';
}

struct row_text {
    double shares[MOST_FIELDS];
    struct text fields[MOST_FIELDS];
    int share_count, field_count, symbol;
};

/* A row copied from perf's own browser starts with + or -. */
static bool parse_row(struct text line, struct row_text *row)
{
    scan_blanks(&line);
    if (scan_literal(&line, "+ ") || scan_literal(&line, "- "))
        scan_blanks(&line);
    for (row->share_count = 0;
         row->share_count < MOST_FIELDS && scan_share(&line, &row->shares[row->share_count]);
         row->share_count++)
        scan_blanks(&line);
    if (row->share_count == 0)
        return false;
    row->field_count = split_fields(line, row->fields);
    for (row->symbol = 0; row->symbol < row->field_count; row->symbol++)
        if (is_symbol(row->fields[row->symbol]))
            return true;
    return false;
}

static bool is_titles(struct text line)
{
    scan_literal(&line, "#");
    const struct text first = scan_word(&line);
    return (text_is(first, "Overhead") || text_is(first, "Children")) &&
           (text_holds(line, "Symbol") || text_holds(line, "Shared Object") || text_holds(line, "Command"));
}

static bool scan_heading(struct text *line, const char *start)
{
    struct text rest = *line;
    scan_literal(&rest, "#");
    scan_blanks(&rest);
    if (!scan_literal(&rest, start))
        return false;
    *line = rest;
    return true;
}

static bool is_event_heading(struct text line)
{
    return scan_heading(&line, "Samples: ") && text_holds(line, " of event");
}

static enum claim report_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct row_text row;
    if (is_titles(line) || is_event_heading(line))
        return CLAIM_CERTAIN;
    return parse_row(line, &row) ? CLAIM_LIKELY : CLAIM_NONE;
}

static void read_titles(struct reading *reading, struct text line)
{
    struct text fields[MOST_FIELDS];
    scan_literal(&line, "#");
    const int count = split_fields(line, fields);
    reading->has_titles = true;
    reading->has_totals = text_starts(trim(line), "Children");
    if (!text_holds(line, "Symbol"))
        reader_fail(reading->report.reader,
                    "the report has no column of symbols. Print it with --sort=comm,dso,sym");
    for (int i = 0, field = 0; i < count; i++) {
        if (text_is(fields[i], "Shared Object"))
            reading->module_field = field;
        else if (text_is(fields[i], "Command"))
            reading->command_field = field;
        field += !text_is(fields[i], "Overhead") && !text_is(fields[i], "Children") &&
                 !text_is(fields[i], "Self") && !text_is(fields[i], "sys") && !text_is(fields[i], "usr");
    }
}

/* Samples: 1K of event 'cycles', and in perf's browser the count follows. A count with K or M is rounded. */
static void read_heading(struct perf_report *report, struct text line)
{
    struct text part;
    uint64_t number;
    if (scan_heading(&line, "Samples: ")) {
        report->samples = parse_integer(scan_word(&line), &number) ? (double)number : UNKNOWN;
        if (scan_until(&line, " '", &part) && scan_until(&line, "'", &part))
            buffer_set(&report->event, part);
    }
    if (scan_until(&line, "Event count (approx.): ", &part) && scan_integer(&line, &number))
        report->count = (double)number;
}

static uint32_t name_of(struct perf_report *report, struct text name)
{
    scan_suffix(&name, " (inlined)");
    return dictionary_add(&report->texts, name);
}

static uint32_t field_of(struct perf_report *report, const struct row_text *row, int field)
{
    return dictionary_add(&report->texts, field >= 0 && field < row->field_count && field != row->symbol
                                              ? row->fields[field]
                                              : text_of(""));
}

/* A group of events has a share for each, of which the first counts. */
static void add_row(struct reading *reading, const struct row_text *text)
{
    struct perf_report *report = &reading->report;
    const bool has_totals = reading->has_titles ? reading->has_totals : text->share_count == 2;
    const struct text symbol = text->fields[text->symbol];
    struct report_row row = {
        .name = name_of(report, text_from(symbol, strlen("[.] "))),
        .module = field_of(report, text, reading->has_titles ? reading->module_field : text->symbol - 1),
        .command = field_of(report, text, reading->command_field),
        .is_kernel = symbol.start[1] == 'k',
        .self = text->shares[has_totals ? text->share_count / 2 : 0],
        .total = has_totals ? text->shares[0] : UNKNOWN,
        .nodes = {report->nodes.count, report->nodes.count},
    };
    array_push(&report->rows, row);
    reading->branches.count = 0;
    reading->is_under_row = true;
}

static uint32_t add_node(struct perf_report *report, struct text name, uint32_t parent, double share)
{
    array_push(&report->nodes, (struct report_node){name_of(report, name), parent, share});
    array_last(&report->rows).nodes.end = report->nodes.count;
    return report->nodes.count - 1;
}

/* With -g folded: SHARE NAME;NAME;NAME */
static bool read_folded_path(struct perf_report *report, struct text line)
{
    double share;
    if (!scan_decimal(&line, 0, &share) || share > 1e24)
        return false;
    const bool is_count = !scan_literal(&line, "%");
    if (!scan_blanks(&line))
        return false;
    report->counts_paths |= is_count;
    uint32_t parent = NO_ID;
    for (struct text name; scan_until(&line, ";", &name); share = UNKNOWN)
        parent = add_node(report, name, parent, share);
    add_node(report, line, parent, share);
    return true;
}

/* A branch starts with two dashes, and lies under the last that began further left. A bare name continues the
 * last branch.
 *
 *     ---first
 *        second
 *        |
 *        |--12.30%--third
 */
static void read_graph_line(struct reading *reading, struct text line)
{
    size_t column = 0;
    while (column < line.length && (is_blank(line.start[column]) || line.start[column] == '|'))
        column++;
    struct text name = text_from(line, column);
    double share = UNKNOWN;
    const bool may_be_path = reading->is_under_row && reading->branches.count == 0;
    if (name.length == 0 || (may_be_path && read_folded_path(&reading->report, name)))
        return;
    if (scan_literal(&name, "---") ||
        (scan_literal(&name, "--") && scan_share(&name, &share) && scan_literal(&name, "--"))) {
        while (reading->branches.count && array_last(&reading->branches).column >= column)
            reading->branches.count--;
        const uint32_t parent = reading->branches.count ? array_last(&reading->branches).last : NO_ID;
        array_push(&reading->branches,
                   (struct branch){column, add_node(&reading->report, trim(name), parent, share)});
    } else if (reading->branches.count && column > array_last(&reading->branches).column) {
        array_last(&reading->branches).last =
            add_node(&reading->report, name, array_last(&reading->branches).last, UNKNOWN);
    }
}

static void end_graph(struct reading *reading)
{
    reading->branches.count = 0;
    reading->is_under_row = false;
}

static bool report_read(struct reader *reader)
{
    struct reading reading = {
        {reader, .count = UNKNOWN, .samples = UNKNOWN}, .module_field = -1, .command_field = -1};
    struct perf_report *report = &reading.report;
    struct row_text row;
    for (struct text line; reader_line(reader, &line);) {
        if (report->rows.count && (is_event_heading(line) || is_titles(line))) {
            reader_repeat_line(reader);
            break;
        }
        if (parse_row(line, &row))
            add_row(&reading, &row);
        else if (report->rows.count && line.length == 0)
            end_graph(&reading);
        else if (report->rows.count && line.start[0] != '#')
            read_graph_line(&reading, line);
        else if (is_titles(line))
            read_titles(&reading, line);
        else
            read_heading(report, line);
    }
    const bool ok = reader_ok(reader) &&
                    (report->rows.count || reader_fail(reader, "no row with a share and a symbol found"));
    if (ok)
        perf_report_build(report);
    dictionary_free(&report->texts);
    free(report->rows.items);
    free(report->nodes.items);
    buffer_free(&report->event);
    free(reading.branches.items);
    return ok;
}

const struct format perf_report_format = {
    .name = "perf-report",
    .summary = "what perf report --stdio prints",
    .caveat = "perf prints rounded shares, and leaves small branches out of its call graphs, so every figure "
              "here is an estimate. perf.data, or the text of perf script, has the samples themselves.",
    .sniff_line = report_sniff,
    .read = report_read,
};
