/* gprof's text report: a flat table and a call graph, in either order, whole or in excerpts. An entry of
 * the graph is a function's row, with its callers above and its callees below. */
#include "core/base/scan.h"
#include "formats/read/common/reader.h"
#include "formats/read/gprof/caveat.h"
#include "formats/read/gprof/listing.h"
#include "formats/read/gprof/run.h"

/* A row that waits to learn whether it is below one entry or above the next. */
struct neighbour {
    struct gprof_row row; /* without its name */
    uint32_t function;    /* NO_ID for what can only be a function's calls to itself */
    uint64_t line_number;
    bool follows_gap, may_be_prose;
};

struct gprof_entry {
    struct gprof_row row; /* without its name */
    uint32_t function;    /* NO_ID if there is no entry, or it could not be read */
};

struct gprof_report {
    struct reader *reader;
    struct gprof_run run;
    struct listing listing;
    struct gprof_entry entry;
    ARRAY(struct neighbour) neighbours;
    enum row_kind previous;
    enum heading previous_heading;
    struct gprof_row top_row; /* of the flat table, without its name; ROW_PROSE until it is met */
    bool follows_gap, has_entries, has_rules, has_gnu_columns, is_over;
};

static const struct gprof_entry NO_ENTRY = {.function = NO_ID};

/* Guile's statprof has rows of the same shape, but its second column is no running sum. */
static bool continues_flat_table(const struct gprof_row *row, struct text previous)
{
    const double rounding = 0.016;
    const struct gprof_row above = gprof_scan_row(&previous, 0);
    return above.kind == ROW_FLAT && !above.lacks_per_call && row->self > rounding &&
           fabs(above.cumulative + row->self - row->cumulative) < rounding;
}

static bool is_flat_heading(struct text line)
{
    scan_blanks(&line);
    return (text_starts(line, "%") || text_starts(line, "time") || text_starts(line, "Flat profile:")) &&
           text_holds(line, "/call") && text_holds(line, "name");
}

static enum claim gprof_sniff(struct text line, struct text previous)
{
    struct text rest = line;
    const struct gprof_row row = gprof_scan_row(&rest, 0);
    if (row.kind == ROW_ENTRY || row.kind == ROW_ARC)
        return CLAIM_LIKELY;
    if (row.lacks_per_call && !row.index)
        return CLAIM_NONE;
    if (row.kind == ROW_FLAT && (row.index || continues_flat_table(&row, previous)))
        return CLAIM_LIKELY;
    if (row.kind == ROW_FLAT)
        return is_known(row.calls) ? CLAIM_MAYBE : CLAIM_NONE;
    if (gprof_is_heading(line))
        return CLAIM_CERTAIN;
    return is_flat_heading(line) || text_is(line, "Flat profile:") ? CLAIM_LIKELY : CLAIM_NONE;
}

/* A row without times is an arc only within a cycle or from a function to itself. */
static bool can_adjoin(const struct gprof_entry *entry, const struct gprof_row *row)
{
    if (entry->function == NO_ID)
        return false;
    if (row->kind == ROW_ARC || (row->cycle && row->cycle == entry->row.cycle))
        return true;
    return row->index == entry->row.index && row->calls == entry->row.recursive_calls;
}

static void attach(struct gprof_report *report, struct range range, const struct gprof_entry *entry,
                   bool are_callers)
{
    for (uint32_t i = range.begin; i < range.end; i++) {
        const struct neighbour *neighbour = &report->neighbours.items[i];
        const uint32_t function = neighbour->function == NO_ID ? entry->function : neighbour->function;
        if (!can_adjoin(entry, &neighbour->row)) {
            if (!neighbour->may_be_prose)
                reader_skip_line_at(report->reader, neighbour->line_number);
        } else if (entry->row.is_whole_cycle && neighbour->row.kind == ROW_MEMBER) {
            listing_add_entry(&report->listing, function, &neighbour->row);
        } else {
            listing_add_arc(&report->listing, are_callers ? function : entry->function,
                            are_callers ? entry->function : function, &neighbour->row);
        }
    }
}

/* Where the callers of `next` begin. An excerpt may have no rule between its entries. Then a blank line
 * parts them, or failing that the callers are those whose calls are a part of its calls. */
static uint32_t find_first_caller(const struct gprof_report *report, const struct gprof_entry *next)
{
    const struct neighbour *rows = report->neighbours.items;
    if (report->entry.function == NO_ID)
        return 0;
    uint32_t first = report->neighbours.count, gaps = report->follows_gap, last_gap = first;
    for (uint32_t i = 0; i < report->neighbours.count; i++) {
        if (rows[i].follows_gap) {
            gaps++;
            last_gap = i;
        }
    }
    if (gaps == 1)
        return last_gap;
    for (double calls = 0; first > 0 && can_adjoin(next, &rows[first - 1].row); first--) {
        const struct gprof_row *row = &rows[first - 1].row;
        if (row->index != next->row.index)
            calls += row->calls;
        if (!(calls <= next->row.calls) ||
            (row->kind == ROW_ARC && !next->row.cycle && row->all_calls != next->row.calls))
            break;
    }
    return first;
}

/* Shares the waiting rows between the entry that ends and the one that begins. */
static void begin_entry(struct gprof_report *report, struct gprof_entry next)
{
    const uint32_t count = report->neighbours.count;
    const uint32_t first_caller = next.function == NO_ID ? count : find_first_caller(report, &next);
    attach(report, (struct range){0, first_caller}, &report->entry, false);
    attach(report, (struct range){first_caller, count}, &next, true);
    report->neighbours.count = 0;
    report->entry = next;
}

static void read_entry(struct gprof_report *report, const struct gprof_row *row)
{
    const uint32_t function = listing_function(&report->listing, row);
    listing_add_entry(&report->listing, function, row);
    gprof_run_add_row(&report->run, row);
    begin_entry(report, (struct gprof_entry){*row, function});
    report->has_entries = true;
}

static void read_neighbour(struct gprof_report *report, const struct gprof_row *row)
{
    /* A sentence can start with a number and end with an [index]. */
    const bool is_bare = row->kind != ROW_ARC && !row->cycle;
    const struct neighbour neighbour = {*row, is_bare ? NO_ID : listing_function(&report->listing, row),
                                        report->reader->line_number, report->follows_gap,
                                        is_bare && row->kind == ROW_INNER_ARC && text_holds(row->name, " ")};
    array_push(&report->neighbours, neighbour);
}

static bool tops_flat_table(const struct gprof_row *row)
{
    return row->self > 0 && row->cumulative == row->self;
}

/* The running sum falls where a text quotes some rows again. */
static void read_flat_row(struct gprof_report *report, const struct gprof_row *row)
{
    begin_entry(report, NO_ENTRY);
    if (row->cumulative < report->run.cumulative ||
        (row->cumulative == report->run.cumulative && tops_flat_table(row))) {
        reader_skip_line(report->reader);
        return;
    }
    if (tops_flat_table(row))
        report->top_row = *row;
    listing_add_flat_row(&report->listing, row);
    gprof_run_add_row(&report->run, row);
}

/* A report has one table of each kind. BSD's has a line of granularity above each, and GNU's only one. */
static bool heading_starts_another(const struct gprof_report *report, enum heading heading)
{
    const bool has_flat_table = report->listing.flat_rows.count > 0;
    if (heading == HEADING_FLAT)
        return has_flat_table;
    return heading == HEADING_GRANULARITY && report->has_entries &&
           (has_flat_table || report->has_gnu_columns);
}

/* Where there are no headings to go by, it is the figures that tell. */
static bool starts_another(const struct gprof_report *report, const struct gprof_row *row, struct text line)
{
    if (row->kind == ROW_PROSE)
        return heading_starts_another(report, gprof_run_heading(&report->run, line));
    if (row->kind == ROW_ENTRY)
        return listing_contradicts(&report->listing, row);
    if (row->kind != ROW_FLAT)
        return false;
    const bool goes_on = report->previous == ROW_FLAT && row->cumulative >= report->run.cumulative;
    if (!goes_on && gprof_run_contradicts(&report->run, row))
        return true;
    if (!tops_flat_table(row))
        return false;
    if (report->top_row.kind == ROW_FLAT)
        return row->self != report->top_row.self || row->percent != report->top_row.percent;
    return report->listing.flat_rows.count == 0 && listing_contradicts_flat_row(&report->listing, row);
}

/* Rows that wait for an entry may be the callers of the next report's first, so they go to neither. */
static void end_report(struct gprof_report *report, struct text rest)
{
    for (uint32_t i = 0; i < report->neighbours.count; i++)
        reader_skip_line_at(report->reader, report->neighbours.items[i].line_number);
    report->neighbours.count = 0;
    reader_repeat_rest(report->reader, rest);
    report->is_over = true;
}

static void read_row(struct gprof_report *report, const struct gprof_row *row)
{
    switch (row->kind) {
    case ROW_FLAT:
        read_flat_row(report, row);
        break;
    case ROW_ENTRY:
        read_entry(report, row);
        break;
    case ROW_ARC:
    case ROW_MEMBER:
    case ROW_INNER_ARC:
        read_neighbour(report, row);
        break;
    case ROW_BROKEN_ENTRY:
        begin_entry(report, NO_ENTRY);
        reader_skip_line(report->reader);
        break;
    case ROW_BROKEN:
        reader_skip_line(report->reader);
        break;
    case ROW_RULE:
        report->has_rules |= report->entry.function != NO_ID;
        begin_entry(report, NO_ENTRY);
        break;
    case ROW_SPONTANEOUS:
    case ROW_PROSE:
        /* After a broken row, prose is the rest of a long name that a mail program has wrapped. */
        if (report->previous != ROW_BROKEN || report->follows_gap || row->kind != ROW_PROSE)
            begin_entry(report, NO_ENTRY);
        break;
    }
    report->previous = row->kind;
    report->follows_gap = false;
}

static bool is_within_entry(const struct gprof_report *report)
{
    return report->entry.function != NO_ID || report->neighbours.count || report->previous == ROW_SPONTANEOUS;
}

static void read_prose(struct gprof_report *report, struct text line)
{
    if (report->previous_heading == HEADING_GRANULARITY && text_holds(line, "%"))
        report->has_gnu_columns = true;
    report->previous_heading = gprof_run_heading(&report->run, line);
    gprof_run_read_prose(&report->run, line);
}

static void read_line(struct gprof_report *report, struct text line)
{
    const bool within_table =
        is_within_entry(report) || (report->previous == ROW_FLAT && !report->follows_gap);
    report->follows_gap |= line.length == 0;
    while (line.length) {
        const struct text start = trim(line);
        const struct gprof_row row = gprof_scan_row(&line, report->run.power);
        if (starts_another(report, &row, start)) {
            if (row.kind != ROW_ENTRY)
                begin_entry(report, NO_ENTRY);
            end_report(report, start);
            return;
        }
        read_row(report, &row);
        if (row.kind != ROW_PROSE)
            continue;
        read_prose(report, start);
        if (is_flat_heading(start))
            line = gprof_from_flat_row(start);
        else if (report->reader->line_is_cut && within_table && start.length &&
                 strchr("0123456789[", *start.start))
            reader_note_cut(report->reader);
    }
}

static bool gprof_read(struct reader *reader)
{
    struct builder *builder = reader->builder;
    struct gprof_report report = {
        reader, gprof_run_new(), {builder, builder_reserve_metric(builder)}, NO_ENTRY};
    builder_use_arcs(builder);
    for (struct text line; !report.is_over && reader_line(reader, &line);)
        read_line(&report, line);
    if (!report.is_over && report.has_rules && is_within_entry(&report))
        reader_note_cut(reader);
    begin_entry(&report, NO_ENTRY);
    const bool has_rows = report.has_entries || report.listing.flat_rows.count;
    listing_finish(&report.listing, gprof_run_last_digit(&report.run));
    free(report.neighbours.items);
    gprof_run_define_metric(&report.run, builder, report.listing.metric);
    return has_rows ||
           reader_fail(reader, "no flat row or call graph entry of gprof's found; gprof prints none if the "
                               "program was not built with -pg, or is not the one that wrote gmon.out");
}

const struct format gprof_format = {
    .name = "gprof",
    .summary = "gprof's text report (GNU, BSD, Tru64)",
    .caveat = GPROF_CAVEAT,
    .sniff_line = gprof_sniff,
    .read = gprof_read,
};
