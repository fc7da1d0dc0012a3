/* gprof's text report: a flat table and a call graph, in either order, whole or in excerpts. An entry of
 * the graph is a function's row, with its callers above and its callees below. */
#include <inttypes.h>

#include "core/util/scan.h"
#include "formats/format.h"
#include "formats/gprof/caveat.h"
#include "formats/gprof/listing.h"
#include "formats/gprof/run.h"

/* A row that waits to learn whether it is below one entry or above the next. */
struct neighbour {
    struct gprof_row row; /* without its name */
    uint32_t function;    /* NO_ID for what can only be a function's calls to itself */
    uint64_t line_number;
    bool follows_gap, may_be_prose;
};

struct entry {
    struct gprof_row row; /* without its name */
    uint32_t function;    /* NO_ID if there is no entry, or it could not be read */
};

struct report {
    struct reader *reader;
    struct gprof_run run;
    struct listing listing;
    struct entry entry;
    ARRAY(struct neighbour) neighbours;
    enum row_kind previous;
    bool follows_gap, has_entries, has_rules, flat_has_ended;
    uint64_t other_run_line;
};

static const struct entry NO_ENTRY = {.function = NO_ID};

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
static bool can_adjoin(const struct entry *entry, const struct gprof_row *row)
{
    if (entry->function == NO_ID)
        return false;
    if (row->kind == ROW_ARC || (row->cycle && row->cycle == entry->row.cycle))
        return true;
    return row->index == entry->row.index && row->calls == entry->row.recursive_calls;
}

static void attach(struct report *report, struct range range, const struct entry *entry, bool are_callers)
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
static uint32_t find_first_caller(const struct report *report, const struct entry *next)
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
static void begin_entry(struct report *report, struct entry next)
{
    const uint32_t count = report->neighbours.count;
    const uint32_t first_caller = next.function == NO_ID ? count : find_first_caller(report, &next);
    attach(report, (struct range){0, first_caller}, &report->entry, false);
    attach(report, (struct range){first_caller, count}, &next, true);
    report->neighbours.count = 0;
    report->entry = next;
}

static void read_entry(struct report *report, const struct gprof_row *row)
{
    if (listing_contradicts(&report->listing, row)) {
        report->other_run_line = report->reader->line_number;
        report->neighbours.count = 0;
        return;
    }
    const uint32_t function = listing_function(&report->listing, row);
    listing_add_entry(&report->listing, function, row);
    gprof_run_add_row(&report->run, row);
    begin_entry(report, (struct entry){*row, function});
    report->has_entries = true;
}

static void read_neighbour(struct report *report, const struct gprof_row *row)
{
    /* A sentence can start with a number and end with an [index]. */
    const bool is_bare = row->kind != ROW_ARC && !row->cycle;
    const struct neighbour neighbour = {*row, is_bare ? NO_ID : listing_function(&report->listing, row),
                                        report->reader->line_number, report->follows_gap,
                                        is_bare && row->kind == ROW_INNER_ARC && text_holds(row->name, " ")};
    array_push(&report->neighbours, neighbour);
}

/* The running sum falls only where rows are repeated, or are those of another run. */
static void read_flat_row(struct report *report, const struct gprof_row *row)
{
    begin_entry(report, NO_ENTRY);
    if (!report->flat_has_ended && row->cumulative < report->run.cumulative) {
        report->flat_has_ended = true;
        builder_note(report->reader->builder,
                     "The flat table starts again at line %" PRIu64 ". Only the first one was read.",
                     report->reader->line_number);
    }
    if (report->flat_has_ended)
        return;
    listing_add_flat_row(&report->listing, row);
    gprof_run_add_row(&report->run, row);
}

static void read_row(struct report *report, const struct gprof_row *row)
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

static bool is_within_entry(const struct report *report)
{
    return report->entry.function != NO_ID || report->neighbours.count || report->previous == ROW_SPONTANEOUS;
}

static void read_line(struct report *report, struct text line)
{
    const bool within_table =
        is_within_entry(report) || (report->previous == ROW_FLAT && !report->follows_gap);
    report->follows_gap |= line.length == 0;
    while (line.length && !report->other_run_line) {
        const struct text start = trim(line);
        const struct gprof_row row = gprof_scan_row(&line, report->run.power);
        read_row(report, &row);
        if (row.kind != ROW_PROSE)
            continue;
        gprof_run_read_prose(&report->run, start);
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
    struct report report = {reader, gprof_run_new(), {builder, builder_reserve_metric(builder)}, NO_ENTRY};
    builder_use_arcs(builder);
    for (struct text line; !report.other_run_line && reader_line(reader, &line);)
        read_line(&report, line);
    if (report.other_run_line)
        builder_note(builder,
                     "The report of another run starts by line %" PRIu64 ". Only the first was read.",
                     report.other_run_line);
    else if (report.has_rules && is_within_entry(&report))
        reader_note_cut(reader);
    begin_entry(&report, NO_ENTRY);
    const bool has_rows = report.has_entries || report.listing.flat_rows.count;
    listing_finish(&report.listing);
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
