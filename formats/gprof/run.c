#include "formats/gprof/run.h"

#include <stdio.h>

#include "core/util/scan.h"

enum { NANOSECONDS_POWER = 9 };

/* Rounded percentages that add up to this much are those of a whole table. */
static const double WHOLE_PERCENT = 99.5;

struct gprof_run gprof_run_new(void)
{
    return (struct gprof_run){"seconds", NANOSECONDS_POWER, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
}

struct metric_spec gprof_metric(struct text unit)
{
    if (text_is(unit, "seconds"))
        return (struct metric_spec){
            text_of("time"), text_of("nanoseconds"), METRIC_CPU,
            "Time spent running the program's own code, found by sampling. Waiting is not in it."};
    if (text_is(unit, "cycles"))
        return (struct metric_spec){unit, unit, METRIC_CPU, "Processor cycles. Waiting is not in them."};
    return (struct metric_spec){unit, unit, METRIC_OTHER, "What the program's histogram counted."};
}

/* Takes the words, however many blanks lie between them. */
static bool scan_words(struct text *line, const char *words)
{
    struct text rest = *line;
    for (struct text wanted = text_of(words); wanted.length;)
        if (!text_same(scan_word(&rest), scan_word(&wanted)))
            return false;
    *line = rest;
    return true;
}

/* AIX has lost the backslash of a "\n". */
static bool scan_granularity(struct text *line)
{
    return scan_words(line, "granularity: each sample hit") ||
           scan_words(line, "granularity: Each sample hit") ||
           scan_words(line, "ngranularity: Each sample hit");
}

static bool scan_graph_heading(struct text *line)
{
    return scan_words(line, "index % time self") || scan_words(line, "index %time self") ||
           scan_words(line, "index % self children");
}

bool gprof_is_heading(struct text line)
{
    scan_blanks(&line);
    return line.length && strchr("Egin", line.start[0]) &&
           (scan_words(&line, "Each sample counts as") || scan_granularity(&line) ||
            scan_graph_heading(&line));
}

static void set_unit(struct gprof_run *run, struct text unit)
{
    snprintf(run->unit, sizeof run->unit, "%.*s", TEXT_ARGS(unit));
    run->power = text_is(unit, "seconds") ? NANOSECONDS_POWER : 0;
}

/* "0.01 seconds." */
static void read_period(struct gprof_run *run, struct text line)
{
    const struct text number = scan_word(&line);
    struct text unit = scan_word(&line);
    double period;
    if (!scan_suffix(&unit, ".") || unit.length == 0 || !parse_decimal(number, 0, &period))
        return;
    set_unit(run, unit);
    parse_decimal(number, run->power, &run->period);
}

/* "covers 2 byte(s) for 0.52% of 1.93 seconds", or on AIX "covers 4 bytes. Time: 1.17 seconds". */
static void read_granularity(struct gprof_run *run, struct text line)
{
    double figure;
    while (line.length) {
        struct text word = scan_word(&line);
        if (scan_suffix(&word, "%") && parse_decimal(word, 0, &figure))
            run->sample_percent = figure;
        else if (text_starts(line, "seconds") && parse_decimal(word, run->power, &figure))
            run->announced = figure;
    }
}

/* Xtensa's gprof counts cycles, and has a row such as "(K) (K)" under a heading to scale them. */
static void read_multiple(struct gprof_run *run, struct text line)
{
    static const char *const rows[] = {"(K) (K)", "(M) (M)", "(G) (G)", "(T) (T)"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (scan_words(&line, rows[i])) {
            set_unit(run, text_of("cycles"));
            run->power = 3 * ((int)i + 1);
        }
    }
}

void gprof_run_read_prose(struct gprof_run *run, struct text line)
{
    if (scan_words(&line, "Each sample counts as"))
        read_period(run, line);
    else if (scan_words(&line, "Figures are in") && scan_suffix(&line, ".") && !text_holds(line, " "))
        set_unit(run, line); /* as ncprof's own graph report says it */
    else if (scan_granularity(&line))
        read_granularity(run, line);
    else if (scan_words(&line, "% cycles cycles") || scan_words(&line, "index % self children"))
        set_unit(run, text_of("cycles"));
    else
        read_multiple(run, line);
}

static void keep_larger(struct share *largest, struct share share)
{
    if (share.percent > largest->percent && share.time > 0)
        *largest = share;
}

void gprof_run_add_row(struct gprof_run *run, const struct gprof_row *row)
{
    /* BSD's graph leaves out the profiler's own time, which its flat table has. */
    run->stated = fmax(run->stated, run->announced);
    if (row->kind == ROW_ENTRY) {
        keep_larger(&run->largest_entry, (struct share){row->self + row->children, row->percent});
        return;
    }
    keep_larger(&run->largest_flat, (struct share){row->self, row->percent});
    run->cumulative = row->cumulative;
    run->flat_percent += row->percent;
    run->flat_reaches_zero = row->self == 0 && row->percent == 0;
}

/* UNKNOWN if no row has a share. */
static double estimate_total(const struct gprof_run *run)
{
    const struct share share = run->largest_flat.percent > 0 ? run->largest_flat : run->largest_entry;
    return share.percent > 0 ? fmax(round(share.time * 100 / share.percent), run->cumulative) : UNKNOWN;
}

static double count_samples(const struct gprof_run *run, double total)
{
    if (run->period > 0)
        return round(total / run->period);
    /* A smaller percentage has too few digits to give the count. */
    return run->sample_percent >= 1 ? round(100 / run->sample_percent) : UNKNOWN;
}

void gprof_run_define_metric(const struct gprof_run *run, struct builder *builder, uint32_t metric)
{
    const bool flat_is_whole = run->flat_reaches_zero || run->flat_percent >= WHOLE_PERCENT;
    const double given = known_or(run->stated, flat_is_whole ? run->cumulative : UNKNOWN);
    const double estimate = estimate_total(run);
    const bool is_estimate = !is_known(given) && is_known(estimate);
    builder_define_metric(builder, metric, gprof_metric(text_of(run->unit)), 1);
    builder_metric_total(builder, metric, known_or(given, estimate), is_estimate);
    builder_metric_samples(builder, metric, count_samples(run, known_or(given, estimate)));
    if (is_estimate)
        builder_note(builder, "This is only a part of a gprof report. The run's total is estimated from its "
                              "percentages.");
}
