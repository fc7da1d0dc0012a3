/* Guile's statprof, as a flat table or a tree. The rows wait for the end of the report, since only its
 * last lines say what the percentages are of. */
#include <inttypes.h>

#include "core/base/ids.h"
#include "core/base/memo.h"
#include "core/base/scan.h"
#include "formats/read/common/indented_tree.h"
#include "formats/read/common/reader.h"
#include "formats/read/guile/statprof_rows.h"

static const double PERCENT_ROUNDING = 0.05; /* in a tree */
static const double TIME_ROUNDING = 5e6;     /* in a table */

/* Below this many samples, a tree's percentages give the counts back exactly. */
static const double EXACT_SAMPLES = 1000;

/* In a shorter run, a table's percentages are finer than its seconds. */
static const double SHORT_RUN = 100e9;

struct table_row {
    uint32_t function;
    double percent, cumulative, self, calls;
};

struct branch {
    uint64_t line_number;
    double percent;
    uint32_t column;
    uint32_t frames; /* where they start in `frame_runs` */
};

struct statprof {
    struct reader *reader;
    struct builder *builder;
    ARRAY(struct table_row) table;
    ARRAY(struct branch) branches;
    struct memo runs;   /* by a tree row's text */
    id_list frame_runs; /* each outermost first, and ended by NO_ID */
    double samples, time;
    bool has_heading;
};

static bool is_heading(struct text line)
{
    if (!text_is(scan_word(&line), "time") || !text_is(scan_word(&line), "seconds") ||
        !text_is(scan_word(&line), "seconds"))
        return false;
    return text_is(line, "name") || text_is(scan_last_word(&line), "procedure");
}

static bool parse_time(struct text line, double *time)
{
    return scan_literal(&line, "Total time: ") && text_ends(line, " seconds in GC)") &&
           parse_decimal(scan_word(&line), 9, time);
}

static bool parse_samples(struct text line, double *samples)
{
    uint64_t count;
    if (!scan_literal(&line, "Sample count: ") || !parse_integer(line, &count))
        return false;
    *samples = (double)count;
    return true;
}

static enum claim claim_frames(struct text frames)
{
    /* Scheme's names have no semicolon, and the paths of perf report do. */
    enum claim claim = text_holds(frames, ";") ? CLAIM_NONE : CLAIM_MAYBE;
    for (struct statprof_procedure procedure; frames.length;) {
        if (!statprof_scan_frame(&frames, &procedure))
            return CLAIM_NONE;
        if (procedure.address || procedure.position.length)
            claim = CLAIM_LIKELY;
    }
    return claim;
}

static enum claim statprof_sniff(struct text line, struct text previous)
{
    struct statprof_flat_row row;
    struct text frames;
    double figure;
    line = trim(line);
    if (is_heading(line) || parse_time(line, &figure))
        return CLAIM_CERTAIN;
    if (text_is(line, "No samples recorded.") ||
        (parse_samples(line, &figure) && text_starts(trim(previous), "Total time: ")))
        return CLAIM_LIKELY;
    if (statprof_split_tree_row(line, &figure, &frames))
        return claim_frames(frames);
    /* The figures alone could be gprof's, but nothing else puts these after them. */
    const bool is_row = statprof_parse_flat_row(line, &row) &&
                        (row.procedure.address || text_ends(row.procedure.file, ".scm"));
    return is_row ? CLAIM_CERTAIN : CLAIM_NONE;
}

/* ---- Collecting the rows ---- */

static void collect_table_row(struct statprof *statprof, const struct statprof_flat_row *row)
{
    const uint32_t frame = builder_frame(statprof->builder, statprof_frame(row->procedure));
    const uint32_t function = builder_profile(statprof->builder)->frames.items[frame].function;
    array_push(&statprof->table,
               (struct table_row){function, row->percent, row->cumulative, row->self, row->calls});
}

/* Mutual recursion is one row, in which "b, a, c" stands for a calling b calling c. */
static uint32_t add_run(struct statprof *statprof, struct text frames)
{
    id_list *runs = &statprof->frame_runs;
    const uint32_t start = runs->count;
    for (struct statprof_procedure procedure; frames.length && statprof_scan_frame(&frames, &procedure);) {
        const uint32_t frame = builder_frame(statprof->builder, statprof_frame(procedure));
        array_push(runs, frame);
    }
    /* All but the last. */
    if (runs->count > start)
        ids_reverse(runs->items + start, runs->count - start - 1);
    array_push(runs, NO_ID);
    return start;
}

static bool collect_branch(struct statprof *statprof, struct text line)
{
    const size_t column = line_indent(line);
    struct text frames;
    double percent;
    if (!statprof_split_tree_row(line, &percent, &frames))
        return false;
    uint32_t *run = memo_id(&statprof->runs, frames);
    if (*run == NO_ID && claim_frames(frames) != CLAIM_NONE)
        *run = add_run(statprof, frames);
    if (*run != NO_ID)
        array_push(&statprof->branches,
                   (struct branch){statprof->reader->line_number, percent, (uint32_t)column, *run});
    return *run != NO_ID;
}

static bool looks_like_row(struct text line)
{
    const struct text first = scan_word(&line);
    return first.length > 1 &&
           (text_ends(first, "%") || (is_digit(first.start[first.length - 1]) && text_holds(first, ".")));
}

/* Reads up to the end of the first report that has rows. */
static void collect_report(struct statprof *statprof)
{
    struct statprof_flat_row row;
    for (struct text line; reader_line(statprof->reader, &line);) {
        if (!statprof->table.count && !statprof->has_heading && collect_branch(statprof, line))
            continue;
        line = trim(line);
        const bool has_rows = statprof->table.count || statprof->branches.count;
        if ((statprof->has_heading || !statprof->branches.count) && statprof_parse_flat_row(line, &row))
            collect_table_row(statprof, &row);
        else if (has_rows && parse_time(line, &statprof->time))
            return;
        else if (is_heading(line))
            statprof->has_heading = true;
        else if (!(has_rows && parse_samples(line, &statprof->samples)) && looks_like_row(line))
            reader_skip_line(statprof->reader);
    }
}

static struct metric_spec time_metric(enum unit unit, const char *about)
{
    return (struct metric_spec){text_of("time"), unit, METRIC_CPU, about};
}

/* ---- The flat style ---- */

/* The largest self time, divided by its share. */
static double estimate_run(const struct statprof *statprof)
{
    const struct table_row *top = &statprof->table.items[0];
    for (uint32_t i = 1; i < statprof->table.count; i++)
        if (statprof->table.items[i].percent > top->percent)
            top = &statprof->table.items[i];
    return top->percent > 0 && top->self > 0 ? round(top->self / top->percent * 100) : UNKNOWN;
}

/* Guile counts every frame of a recursion, which shows for certain only where that passes the whole run. */
static void drop_impossible_totals(struct statprof *statprof, uint32_t metric, double run, double slack)
{
    for (uint32_t i = 0; i < builder_profile(statprof->builder)->functions.count; i++) {
        double *total = builder_figure(statprof->builder, FUNCTION_TOTAL, i, metric);
        if (*total > run + slack) {
            *total = UNKNOWN;
            builder_note(
                statprof->builder,
                "Guile's flat style counts a recursive procedure once for each of its frames. Totals "
                "above the whole run are left unknown, and those marked ~ may be "
                "too high. The tree style has true totals.");
        } else if (*total > run) {
            *total = run;
        }
    }
}

static void build_table(struct statprof *statprof)
{
    struct builder *builder = statprof->builder;
    builder_use_arcs(builder);
    const uint32_t metric =
        builder_metric(builder, time_metric(UNIT_NANOSECONDS,
                                            "Processor time, shared out by samples. A recursive procedure's "
                                            "total counts each of its frames, and so is too high."));
    for (uint32_t i = 0; i < statprof->table.count; i++) {
        const struct table_row *row = &statprof->table.items[i];
        const double self =
            statprof->time < SHORT_RUN ? round(statprof->time * row->percent / 100) : row->self;
        add_figure(builder_figure(builder, FUNCTION_SELF, row->function, metric), self);
        add_figure(builder_figure(builder, FUNCTION_TOTAL, row->function, metric),
                   row->cumulative > row->self ? MAX_OF(row->cumulative, self) : self);
        if (row->cumulative > row->self) /* nothing shows whether it is recursive */
            builder_flag_function(builder, row->function, FUNCTION_TOTAL_ESTIMATED);
        if (is_known(row->calls))
            add_figure(builder_calls(builder, row->function), row->calls);
    }
    const bool is_estimate = !is_known(statprof->time);
    const double run = is_estimate ? estimate_run(statprof) : statprof->time;
    drop_impossible_totals(statprof, metric, run, is_estimate ? run / 10 + TIME_ROUNDING : 2 * TIME_ROUNDING);
    builder_metric_total(builder, metric, run, is_estimate);
    builder_metric_samples(builder, metric, statprof->samples);
    if (is_estimate)
        builder_note(builder,
                     "The text stops before \"Total time\", so rows may be missing, and the length of "
                     "the run is estimated from the percentages.");
}

/* ---- The tree style ---- */

static void add_branches(const struct statprof *statprof, struct indented_tree *tree)
{
    const bool is_exact = statprof->samples < EXACT_SAMPLES;
    const double whole = tree->metrics[0].whole;
    for (uint32_t i = 0; i < statprof->branches.count && reader_ok(tree->reader); i++) {
        const struct branch *branch = &statprof->branches.items[i];
        const uint32_t *frame = &statprof->frame_runs.items[branch->frames];
        const double total = round(branch->percent * 10) * (whole / 1000);
        const double count = is_exact ? round(total) : total;
        indented_add(tree, &(struct indented_row){branch->column, branch->line_number, *frame, {count}});
        while (*++frame != NO_ID)
            indented_extend(tree, *frame);
    }
}

static bool build_tree(struct statprof *statprof)
{
    struct builder *builder = statprof->builder;
    if (statprof->samples == 0)
        return error_set(statprof->reader->error, "the report has rows but no samples");
    /* Whole samples where they can be had, and else tenths of a percent, so that subtraction is exact. */
    const bool is_exact = statprof->samples < EXACT_SAMPLES, has_time = is_known(statprof->time);
    const double whole = is_exact ? statprof->samples : 1000;
    const uint32_t metric = builder_reserve_metric(builder);
    struct indented_tree tree = {.reader = statprof->reader, .step = 2, .metric_count = 1};
    tree.metrics[0] = (struct indented_metric){metric, whole * PERCENT_ROUNDING / 100, whole};
    add_branches(statprof, &tree);
    if (!has_time)
        indented_note_open_end(&tree);
    const bool ok = indented_finish(&tree);
    const double run = known_or(statprof->time, 100);
    const char *about = has_time ? "Processor time, shared out by samples."
                                 : "A share of the samples. The text does not say how long the run took.";
    /* Whole nanoseconds add up exactly. Rounded rows can hold a little more than all. */
    const double scale = run / MAX_OF(whole, tree.held[0]);
    builder_define_metric(builder, metric, time_metric(has_time ? UNIT_NANOSECONDS : UNIT_PERCENT, about),
                          has_time ? floor(scale) : scale);
    builder_metric_total(builder, metric, run, false);
    builder_metric_samples(builder, metric, statprof->samples);
    return ok;
}

static void explain_addresses(struct buffer *to, const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->functions.count && to->length == 0; i++)
        if (profile_function(profile, i)->flags & FUNCTION_UNNAMED)
            buffer_printf(
                to,
                "Names such as %s are addresses of bytecode in the Guile process, mostly stubs for "
                "procedures written in C. No file holds them, so they cannot be named now. To get names, "
                "record again: the flat style names primitives, and %s writes whole stacks with them.",
                profile_function(profile, i)->name, DATA_DIR "/statprof-folded.scm");
}

static bool build_body(struct statprof *statprof)
{
    if (statprof->table.count) {
        build_table(statprof);
        return true;
    }
    if (statprof->branches.count)
        return build_tree(statprof);
    return error_set(statprof->reader->error,
                     "the report has no samples for any procedure; run for longer or raise #:hz, and use "
                     "the flat or tree style, not anomalies");
}

/* Whoever pastes a tree of addresses wants to know what they are, even if it cannot be read. */
static bool build(struct statprof *statprof)
{
    struct buffer addresses = {0};
    explain_addresses(&addresses, builder_profile(statprof->builder));
    if (addresses.length)
        builder_note(statprof->builder, "%s", buffer_string(&addresses));
    const bool ok = build_body(statprof);
    if (!ok && addresses.length)
        error_add_sentences(statprof->reader->error, buffer_string(&addresses));
    buffer_free(&addresses);
    return ok;
}

static bool statprof_read(struct reader *reader)
{
    struct statprof statprof = {reader, reader->builder, .samples = UNKNOWN, .time = UNKNOWN};
    collect_report(&statprof);
    const bool ok = build(&statprof);
    free(statprof.table.items);
    free(statprof.branches.items);
    free(statprof.frame_runs.items);
    memo_free(&statprof.runs);
    return ok;
}

const struct format statprof_format = {
    .name = "statprof",
    .summary = "Guile's statprof, flat or tree",
    .caveat = "statprof samples processor time, so it does not see waiting. It sees no frames inside C code, "
              "and a tail call replaces its caller. Its tree style folds recursion away.",
    .sniff_line = statprof_sniff,
    .read = statprof_read,
};
