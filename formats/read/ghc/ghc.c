/* GHC's time and allocation report, the .prof file of +RTS -p, -P or -pa. */
#include <inttypes.h>

#include "core/base/memo.h"
#include "core/base/scan.h"
#include "formats/read/common/indented_tree.h"
#include "formats/read/common/reader.h"
#include "formats/read/ghc/ghc_rows.h"

struct summary_row {
    uint32_t frame;
    double self[GHC_METRICS];
};

struct ghc {
    struct reader *reader;
    struct indented_tree tree;
    struct memo frames;
    struct buffer key; /* room to make a key of `frames` */
    ARRAY(struct summary_row) summary;
    double wholes[GHC_METRICS]; /* ticks and bytes */
    double tick;                /* in nanoseconds */
    bool uses_counts[GHC_METRICS];
    bool has_sources, in_summary;
    uint64_t last_row; /* its line number */
};

static bool is_title(struct text line)
{
    return text_ends(line, ")") && text_holds(line, "Time and Allocation Profiling Report");
}

static bool is_heading(struct text line)
{
    return text_starts(line, "COST CENTRE") && text_holds(line, "%alloc");
}

static enum claim ghc_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct ghc_row row;
    if (is_title(line) || is_heading(trim(line)))
        return CLAIM_CERTAIN;
    return ghc_parse_tree_row(line, &row) && ghc_names_module(&row) ? CLAIM_LIKELY : CLAIM_NONE;
}

static uint32_t find_frame(struct ghc *ghc, struct text centre)
{
    /* The padding after the name changes with the depth, so it is no part of the key. */
    struct text rest = centre;
    buffer_set(&ghc->key, scan_word(&rest));
    buffer_add_string(&ghc->key, " ");
    buffer_add(&ghc->key, rest);
    uint32_t *frame = memo_id(&ghc->frames, buffer_text(&ghc->key));
    if (*frame == NO_ID)
        *frame = ghc_frame(ghc->reader->builder, centre, ghc->has_sources);
    return *frame;
}

static uint32_t function_of(const struct ghc *ghc, uint32_t frame)
{
    return builder_profile(ghc->reader->builder)->frames.items[frame].function;
}

/* The first row decides whether the figures are kept as ticks and bytes, or as tenths of a percent. */
static void choose_units(struct ghc *ghc, const struct ghc_row *first)
{
    for (int i = 0; i < GHC_METRICS; i++) {
        ghc->uses_counts[i] = first->has_counts && is_known(ghc->wholes[i]);
        const double whole = ghc->uses_counts[i] ? ghc->wholes[i] : GHC_ALL_TENTHS;
        ghc->tree.metrics[i].whole = whole;
        ghc->tree.metrics[i].rounding = whole / GHC_ALL_TENTHS / 2;
    }
}

static double self_of(const struct ghc *ghc, const struct ghc_row *row, int metric)
{
    return ghc->uses_counts[metric] && row->has_counts
               ? (double)row->counts[metric]
               : round(row->self[metric] * ghc->tree.metrics[metric].whole / GHC_ALL_TENTHS);
}

static void read_tree_row(struct ghc *ghc, const struct ghc_row *row, size_t column)
{
    if (ghc->tree.rows == 0)
        choose_units(ghc, row);
    struct indented_row added = {column, ghc->reader->line_number, find_frame(ghc, row->centre)};
    for (int i = 0; i < GHC_METRICS; i++) {
        added.self[i] = self_of(ghc, row, i);
        added.total[i] = row->total[i] * ghc->tree.metrics[i].whole / GHC_ALL_TENTHS;
    }
    indented_add(&ghc->tree, &added);
    add_figure(builder_calls(ghc->reader->builder, function_of(ghc, added.frame)), (double)row->entries);
    ghc->last_row = ghc->reader->line_number;
}

static void read_summary_row(struct ghc *ghc, const struct ghc_row *row)
{
    if (ghc->summary.count == 0)
        choose_units(ghc, row);
    const struct summary_row added = {find_frame(ghc, row->centre),
                                      {self_of(ghc, row, GHC_TIME), self_of(ghc, row, GHC_ALLOC)}};
    array_push(&ghc->summary, added);
}

/* total time = 1.01 secs (1012 ticks @ 1000 us, 1 processor). The seconds are per processor. */
static bool read_total_time(struct ghc *ghc, struct text line)
{
    struct text seconds;
    uint64_t ticks, interval;
    if (!scan_until(&line, "(", &seconds) || !scan_integer(&line, &ticks) ||
        !scan_literal(&line, " ticks @ ") || !scan_integer(&line, &interval) ||
        !(text_starts(line, " us") || text_starts(line, " ms")))
        return false;
    ghc->wholes[GHC_TIME] = (double)ticks;
    ghc->tick = (double)interval * (text_starts(line, " us") ? 1e3 : 1e6);
    return true;
}

/* total alloc = 1,632,475,680 bytes */
static bool read_total_alloc(struct ghc *ghc, struct text line)
{
    struct text before;
    uint64_t group;
    double bytes = 0;
    scan_until(&line, "=", &before);
    scan_blanks(&line);
    do {
        if (!scan_integer(&line, &group))
            return false;
        bytes = bytes * 1000 + (double)group;
    } while (scan_literal(&line, ","));
    if (!text_starts(line, " bytes") || bytes > (double)UINT64_MAX)
        return false;
    ghc->wholes[GHC_ALLOC] = bytes;
    return true;
}

/* Returns false for a line that should have held figures. */
static bool read_other(struct ghc *ghc, struct text line)
{
    struct ghc_row row;
    if (is_heading(line)) {
        ghc->has_sources = text_holds(line, "SRC");
        ghc->in_summary = !text_holds(line, "entries");
    } else if (ghc->tree.rows) {
        return line.length == 0 ||
               (ghc->last_row != ghc->reader->previous_line_number && !ghc_parse_summary_row(line, &row));
    } else if (text_starts(line, "total time ") && text_holds(line, "=")) {
        return read_total_time(ghc, line);
    } else if (text_starts(line, "total alloc =")) {
        return read_total_alloc(ghc, line);
    } else if (ghc->in_summary && ghc_parse_summary_row(line, &row)) {
        read_summary_row(ghc, &row);
    }
    return true;
}

static void read_report(struct ghc *ghc)
{
    struct reader *reader = ghc->reader;
    struct ghc_row row;
    for (struct text line; reader_line(reader, &line);) {
        if (ghc_parse_tree_row(line, &row)) {
            read_tree_row(ghc, &row, line_indent(line));
        } else if ((is_title(line) && (ghc->tree.rows || ghc->summary.count)) ||
                   (is_heading(trim(line)) && ghc->tree.rows)) {
            reader_repeat_line(reader);
            return;
        } else if (!read_other(ghc, trim(line))) {
            reader_skip_line(reader);
        }
    }
}

static void define_metric(struct ghc *ghc, int which)
{
    static const struct {
        const char *name;
        enum unit unit;
        const char *about;
        enum metric_kind kind;
    } metrics[GHC_METRICS] = {
        {"time", UNIT_NANOSECONDS, "Time spent running Haskell code, summed over processors.", METRIC_CPU},
        {"alloc", UNIT_BYTES, "Bytes allocated on the heap, freed or not. This makes work for the collector.",
         METRIC_MEMORY},
    };
    struct builder *builder = ghc->reader->builder;
    const struct indented_metric *metric = &ghc->tree.metrics[which];
    const bool has_whole = is_known(ghc->wholes[which]);
    const double worth = which == GHC_TIME ? ghc->tick : 1;
    const double run = has_whole ? ghc->wholes[which] * worth : 100;
    /* Rounded shares can add up to a little more than all. */
    const double units =
        ghc->uses_counts[which] ? metric->whole : MAX_OF(metric->whole, ghc->tree.held[which]);
    const double scale = units > 0 ? run / units : 0;
    const struct metric_spec spec = {text_of(metrics[which].name),
                                     has_whole ? metrics[which].unit : UNIT_PERCENT, metrics[which].kind,
                                     metrics[which].about};
    builder_define_metric(builder, metric->id, spec, scale);
    builder_metric_total(builder, metric->id, run, false);
    for (uint32_t i = 0; i < ghc->summary.count && ghc->tree.rows == 0; i++) {
        const struct summary_row *row = &ghc->summary.items[i];
        add_figure(builder_figure(builder, FUNCTION_SELF, function_of(ghc, row->frame), metric->id),
                   row->self[which] * scale);
    }
}

static void note_limits(const struct ghc *ghc)
{
    struct builder *builder = ghc->reader->builder;
    if (ghc->tree.rows == 0)
        builder_note(builder,
                     "The text stops before the call tree, so it gives only the largest cost centres' "
                     "own costs.");
    else if (!ghc->uses_counts[GHC_TIME])
        builder_note(builder, "These costs are estimates, from percentages with one decimal in each row. A "
                              "whole report of +RTS -P has exact ones.");
    for (int i = 0; i < GHC_METRICS && ghc->tree.rows; i++)
        if (ghc->uses_counts[i] && ghc->tree.held[i] != ghc->wholes[i])
            builder_note(builder,
                         "The rows do not add up to the header's totals: some may have been cut off.");
}

static bool ghc_read(struct reader *reader)
{
    struct ghc ghc = {.reader = reader, .wholes = {UNKNOWN, UNKNOWN}};
    ghc.tree = (struct indented_tree){reader, .step = 1, .metric_count = GHC_METRICS,
                                      .unlisted = "(rounded away or cut off)"};
    for (int i = 0; i < GHC_METRICS; i++)
        ghc.tree.metrics[i].id = builder_reserve_metric(reader->builder);
    read_report(&ghc);
    const bool ok = indented_finish(&ghc.tree);
    if (ghc.tree.rows == 0)
        builder_use_arcs(reader->builder);
    for (int i = 0; i < GHC_METRICS; i++)
        define_metric(&ghc, i);
    builder_metric_samples(reader->builder, ghc.tree.metrics[GHC_TIME].id, ghc.wholes[GHC_TIME]);
    if (ghc.wholes[GHC_TIME] == 0)
        builder_default_metric(reader->builder, ghc.tree.metrics[GHC_ALLOC].id);
    note_limits(&ghc);
    memo_free(&ghc.frames);
    buffer_free(&ghc.key);
    free(ghc.summary.items);
    return ok && (ghc.tree.rows || ghc.summary.count ||
                  reader_fail(reader, "the report ends with no cost centres"));
}

const struct format ghc_format = {
    .name = "ghc",
    .summary = "GHC's .prof (+RTS -p or -P)",
    .caveat = "GHC charges only cost centres, so code without any shows as its caller's own cost. It folds "
              "recursion away, and leaves out the garbage collector unless run with -pa.",
    .sniff_line = ghc_sniff,
    .read = ghc_read,
};
