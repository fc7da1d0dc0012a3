#include "formats/read/gprof/run.h"

#include <stdio.h>

#include "core/base/scan.h"

enum { NANOSECONDS_POWER = 9 };

/* Rounded percentages that add up to this much are those of a whole table. */
static const double WHOLE_PERCENT = 99.5;

/* No system samples less often than 50 times a second. */
static const double LONGEST_PERIOD = 0.02;

/* Half of a percentage's last digit in BSD's tables, which have the fewest. */
static const double PERCENT_ROUNDING = 0.05;

struct gprof_run gprof_run_new(void)
{
    return (struct gprof_run){"seconds", NANOSECONDS_POWER, UNKNOWN, UNKNOWN,
                              UNKNOWN,   UNKNOWN,           UNKNOWN, .follows_title = true};
}

struct metric_spec gprof_metric(struct text unit)
{
    if (text_is(unit, "seconds"))
        return (struct metric_spec){
            text_of("time"), UNIT_NANOSECONDS, METRIC_CPU,
            "Time spent running the program's own code, found by sampling. Waiting is not in it."};
    if (text_is(unit, "cycles"))
        return (struct metric_spec){unit, unit_named(unit), METRIC_CPU,
                                    "Processor cycles. Waiting is not in them.", .unit_word = unit};
    return (struct metric_spec){unit, unit_named(unit), METRIC_OTHER, "What the program's histogram counted.",
                                .unit_word = unit};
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

enum { MOST_NUMBERS = 3 };

/* The numbers in a sentence. Translations keep their order, and their decimal points. */
struct numbers {
    struct text items[MOST_NUMBERS];
    int count; /* of all, which may be more than are kept */
};

static struct numbers find_numbers(struct text line)
{
    struct numbers numbers = {0};
    while (line.length) {
        const struct text word = scan_word(&line);
        struct text ending = word;
        double value;
        if (!is_digit(word.start[0]) || !scan_decimal(&ending, 0, &value))
            continue;
        if (numbers.count < MOST_NUMBERS)
            numbers.items[numbers.count] = text_head(word, word.length - ending.length);
        numbers.count++;
    }
    return numbers;
}

static bool parse_hundredths(struct text number, int power, double *value)
{
    return number.length > 3 && number.start[number.length - 3] == '.' && parse_decimal(number, power, value);
}

/* "Jedes Muster zählt als 0.01 seconds." The unit comes from gmon.out, so it is not translated. */
static bool parse_translated_period(const struct gprof_run *run, struct text line, double *nanoseconds)
{
    if (!run->follows_title || !text_ends(line, ".") || !text_holds(line, " seconds"))
        return false;
    const struct numbers numbers = find_numbers(line);
    return numbers.count == 1 && parse_decimal(numbers.items[0], NANOSECONDS_POWER, nanoseconds) &&
           *nanoseconds > 0 && *nanoseconds <= LONGEST_PERIOD * 1e9;
}

/* "WORD: ... 2 ... 0.52% ... 1.93 ...", where that share of that time is one sample. */
static bool is_translated_granularity(struct text line)
{
    struct text title;
    if (!scan_until(&line, ": ", &title) || find_numbers(title).count || !text_holds(line, "%"))
        return false;
    const struct numbers numbers = find_numbers(line);
    uint64_t bytes;
    double percent, seconds;
    const double rounding = 0.005;
    return numbers.count == MOST_NUMBERS && parse_integer(numbers.items[0], &bytes) &&
           parse_hundredths(numbers.items[1], 0, &percent) &&
           parse_hundredths(numbers.items[2], 0, &seconds) &&
           (percent - rounding) / 100 * seconds <= LONGEST_PERIOD;
}

/* "covers 2 byte(s) for 0.52% of 1.93 seconds", or on AIX "covers 4 bytes. Time: 1.17 seconds". */
static void read_granularity(struct gprof_run *run, struct text line)
{
    const struct numbers numbers = find_numbers(line);
    if (numbers.count == MOST_NUMBERS)
        parse_decimal(numbers.items[1], 0, &run->sample_percent);
    if (numbers.count == MOST_NUMBERS || (numbers.count == 2 && text_holds(line, "seconds")))
        parse_decimal(numbers.items[numbers.count - 1], run->power, &run->announced);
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

/* As ncprof's own graph report says it. */
static bool parse_unit(struct text line, struct text *unit)
{
    *unit = line;
    return scan_words(unit, "Figures are in") && scan_suffix(unit, ".") && !text_holds(*unit, " ");
}

enum heading gprof_run_heading(const struct gprof_run *run, struct text line)
{
    double period;
    struct text unit;
    if (text_is(line, "Flat profile:") || scan_words(&line, "Each sample counts as") ||
        parse_translated_period(run, line, &period))
        return HEADING_FLAT;
    if (scan_granularity(&line) || is_translated_granularity(line) || parse_unit(line, &unit))
        return HEADING_GRANULARITY;
    return HEADING_NONE;
}

void gprof_run_read_prose(struct gprof_run *run, struct text line)
{
    double period;
    struct text unit;
    const bool is_title = text_ends(line, ":");
    if (scan_words(&line, "Each sample counts as"))
        read_period(run, line);
    else if (parse_translated_period(run, line, &period))
        run->period = period;
    else if (parse_unit(line, &unit))
        set_unit(run, unit);
    else if (scan_granularity(&line) || is_translated_granularity(line))
        read_granularity(run, line);
    else if (scan_words(&line, "% cycles cycles") || scan_words(&line, "index % self children"))
        set_unit(run, text_of("cycles"));
    else
        read_multiple(run, line);
    run->follows_title = is_title;
}

static void keep_larger(struct share *largest, struct share share)
{
    if (share.percent > largest->percent && share.time > 0)
        *largest = share;
}

void gprof_run_add_row(struct gprof_run *run, const struct gprof_row *row)
{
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

double gprof_run_last_digit(const struct gprof_run *run)
{
    return pow(10, run->power - 2);
}

/* The least and the most that a share can be of, however it was rounded. */
static double least_whole(const struct gprof_run *run, struct share share)
{
    return (share.time - gprof_run_last_digit(run) / 2) * 100 / (share.percent + PERCENT_ROUNDING);
}

static double most_whole(const struct gprof_run *run, struct share share)
{
    if (share.percent <= PERCENT_ROUNDING)
        return INFINITY;
    return (share.time + gprof_run_last_digit(run) / 2) * 100 / (share.percent - PERCENT_ROUNDING);
}

bool gprof_run_contradicts(const struct gprof_run *run, const struct gprof_row *row)
{
    const struct share share = {row->self, row->percent};
    return least_whole(run, share) > most_whole(run, run->largest_flat) ||
           least_whole(run, run->largest_flat) > most_whole(run, share);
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

/* The call graph's total leaves out the profiler's own time. The flat table has it, and so does the run. */
static double given_total(const struct gprof_run *run)
{
    if (run->flat_reaches_zero || run->flat_percent >= WHOLE_PERCENT)
        return fmax(run->stated, run->cumulative);
    const bool flat_has_more =
        least_whole(run, run->largest_flat) > run->stated + gprof_run_last_digit(run) / 2;
    return flat_has_more ? UNKNOWN : run->stated;
}

void gprof_run_define_metric(const struct gprof_run *run, struct builder *builder, uint32_t metric)
{
    const double given = given_total(run);
    const double estimate = estimate_total(run);
    const bool is_estimate = !is_known(given) && is_known(estimate);
    builder_define_metric(builder, metric, gprof_metric(text_of(run->unit)), 1);
    builder_metric_total(builder, metric, known_or(given, estimate), is_estimate);
    builder_metric_samples(builder, metric, count_samples(run, known_or(given, estimate)));
    if (is_estimate)
        builder_note(builder, "This is only a part of a gprof report. The run's total is estimated from its "
                              "percentages.");
}
