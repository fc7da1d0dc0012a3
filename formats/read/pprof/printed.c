/* What pprof prints. -traces has stacks. -top has only selves and totals, and -tree and -peek add callers and
 * callees. */
#include "core/base/memo.h"
#include "core/base/scan.h"
#include "core/model/bound.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/reader.h"
#include "formats/read/pprof/printed_line.h"

static const char TRACE_RULE[] = "-----------+---", SHOWING[] = "Showing nodes accounting for ",
                  TYPE[] = "Type: ";

struct printed_caller {
    uint32_t function;
    double cost;
};

struct printed {
    struct reader *reader;
    enum { NOT_BEGUN, IN_TABLE, IN_TRACES, PAST_TRACES } part;
    uint32_t metric;
    struct buffer type;
    enum unit unit;
    double run;
    double shown; /* the sum of the selves, or UNKNOWN before the first */

    /* In a table. */
    uint32_t row; /* the function of this block of a tree, or NO_ID before it */
    ARRAY(struct printed_caller) callers;

    bool has_fine_rows; /* for each line or address */

    /* In traces. */
    double value; /* of the open one, or UNKNOWN */
    uint32_t labels;
    struct memo frames;
};

static bool is_titles(struct text line)
{
    return text_is(scan_word(&line), "flat") && text_is(scan_word(&line), "flat%") &&
           text_is(scan_word(&line), "sum%");
}

static enum claim printed_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct printed_figure self, total;
    struct text name;
    line = trim(line);
    if (is_titles(line) || text_starts(line, SHOWING) || text_starts(line, TRACE_RULE))
        return CLAIM_CERTAIN;
    return printed_parse_row(line, &self, &total, &name) ? CLAIM_LIKELY : CLAIM_NONE;
}

static double take_figure(struct printed *printed, struct printed_figure figure)
{
    if (figure.value < 0)
        reader_fail(
            printed->reader,
            "a figure is negative, as in a comparison. Open the two profiles themselves, with --base");
    if (figure.unit != UNIT_PLAIN && printed->unit != UNIT_PLAIN && figure.unit != printed->unit)
        reader_fail(printed->reader, "times and sizes are mixed");
    printed->unit = figure.unit != UNIT_PLAIN ? figure.unit : printed->unit;
    return fmax(figure.value, 0);
}

/* ---- Tables ---- */

static uint32_t function_named(const struct printed *printed, struct text name)
{
    const struct frame_spec frame = printed_frame(name);
    return builder_function(
        printed->reader->builder,
        (struct function_spec){frame.function.name.length ? frame.function.name : name, .file = frame.file});
}

/* Each arc is printed at both its ends. */
static void set_arc(const struct printed *printed, uint32_t caller, uint32_t callee, double cost)
{
    struct builder *builder = printed->reader->builder;
    double *figure =
        builder_figure(builder, ARC_TOTAL, builder_arc(builder, caller, callee), printed->metric);
    *figure = fmax(*figure, cost);
}

/* With -lines or -addresses a function has several rows, and in a recursion a sample is in the totals of
 * several. */
static void add_row(struct printed *printed, struct printed_figure self, struct printed_figure total,
                    struct text name)
{
    struct builder *builder = printed->reader->builder;
    const double own = take_figure(printed, self), whole = fmax(take_figure(printed, total), own);
    const struct frame_spec frame = printed_frame(name);
    add_figure(&printed->shown, own);
    printed->has_fine_rows |= frame.line || frame.address;
    printed->row = function_named(printed, name);
    if (is_known(*builder_figure(builder, FUNCTION_TOTAL, printed->row, printed->metric)))
        builder_flag_function(builder, printed->row, FUNCTION_TOTAL_ESTIMATED);
    add_figure(builder_figure(builder, FUNCTION_SELF, printed->row, printed->metric), own);
    add_figure(builder_figure(builder, FUNCTION_TOTAL, printed->row, printed->metric), whole);
    for (uint32_t i = 0; i < printed->callers.count; i++)
        set_arc(printed, printed->callers.items[i].function, printed->row, printed->callers.items[i].cost);
    printed->callers.count = 0;
}

static void read_table_line(struct printed *printed, struct text line)
{
    struct printed_figure self, total;
    struct text name;
    if (printed_parse_row(line, &self, &total, &name)) {
        add_row(printed, self, total, name);
    } else if (printed_parse_neighbour(line, &total, &name)) {
        const struct printed_caller other = {function_named(printed, name), take_figure(printed, total)};
        if (printed->row == NO_ID)
            array_push(&printed->callers, other);
        else
            set_arc(printed, printed->row, other.function, other.cost);
    } else if (text_starts(line, "---")) {
        printed->row = NO_ID;
    } else if (line.length && is_digit(line.start[0])) {
        reader_skip_line(printed->reader);
    }
}

/* ---- Traces: between rules, labels and then the frames from the leaf up, of which the first follows the
 * value ---- */

static void end_trace(struct printed *printed)
{
    struct reader *reader = printed->reader;
    if (is_known(printed->value)) {
        builder_add_value(reader->builder, reader_sample(reader, LEAF_FIRST, printed->labels),
                          printed->metric, printed->value);
        add_figure(&printed->shown, printed->value);
    }
    printed->value = UNKNOWN;
    printed->labels = NO_LABELS;
}

static void push_frame(struct printed *printed, struct text name)
{
    uint32_t *frame = memo_id(&printed->frames, name);
    if (*frame == NO_ID)
        *frame = builder_frame(printed->reader->builder, printed_frame(name));
    reader_push(printed->reader, *frame);
}

static void read_trace_line(struct printed *printed, struct text line)
{
    struct text rest = line, key;
    struct printed_figure figure;
    if (text_starts(line, TRACE_RULE)) {
        end_trace(printed);
        printed->part = IN_TRACES;
    } else if (line.length == 0 || printed->part == PAST_TRACES) {
        printed->part = is_known(printed->value) ? IN_TRACES : PAST_TRACES;
    } else if (is_known(printed->value)) {
        push_frame(printed, line);
    } else if (printed_parse_figure(scan_word(&rest), &figure) && rest.length) {
        printed->value = take_figure(printed, figure);
        push_frame(printed, rest);
    } else if (scan_until(&line, ":  ", &key) && !text_is(key, "bytes")) {
        const uint32_t labels = builder_reserve_labels(printed->reader->builder);
        builder_define_labels_as(printed->reader->builder, labels, printed->labels,
                                 (struct label_spec){key, line});
        printed->labels = labels;
    }
}

/* ---- The whole ---- */

static void read_heading_line(struct printed *printed, struct text line)
{
    struct printed_figure figure, other;
    struct text part, rest = line;
    if (scan_literal(&rest, TYPE)) {
        buffer_set(&printed->type, rest);
    } else if (scan_literal(&rest, "Duration: ") &&
               printed_parse_figure(text_head(rest, text_find_byte(rest, ',')), &figure)) {
        builder_duration(printed->reader->builder, figure.value);
    } else if (scan_literal(&rest, SHOWING) && scan_after_last(&rest, " of ", &part) &&
               printed_parse_figure(scan_word(&part), &figure)) {
        printed->run = take_figure(printed, figure);
    } else if (text_is(line, "Active filters:")) {
        builder_note(printed->reader->builder,
                     "pprof had filters on, so the figures are of only a part of the run.");
    } else if (text_starts(line, TRACE_RULE)) {
        printed->part = IN_TRACES;
    } else if (is_titles(line) || printed_parse_row(line, &figure, &other, &part)) {
        printed->part = IN_TABLE;
        builder_use_arcs(printed->reader->builder);
        read_table_line(printed, line);
    }
}

static bool starts_report(struct text line)
{
    return text_starts(line, TYPE) || text_starts(line, SHOWING) || is_titles(line);
}

static bool finish(struct printed *printed)
{
    struct reader *reader = printed->reader;
    if (is_known(printed->value))
        reader_note_cut(reader);
    reader->stack.count = 0;
    const char *unstated = printed->unit == UNIT_BYTES ? "space" : "time";
    const struct text name = printed->type.length
                                 ? buffer_text(&printed->type)
                                 : text_of(printed->unit == UNIT_PLAIN ? "samples" : unstated);
    builder_define_metric(reader->builder, printed->metric, metric_named(name, printed->unit), 1);
    /* Then a function that is listed may lack some of its rows. */
    if (printed->has_fine_rows && !(printed->shown >= printed->run))
        builder_metric_is_estimate(reader->builder, printed->metric);
    if (printed->part == IN_TABLE)
        bound_totals(reader->builder, printed->metric, printed->run);
    return is_known(printed->shown) || reader_fail(reader, "no row or stack found");
}

static bool printed_read(struct reader *reader)
{
    struct printed printed = {reader,
                              .metric = builder_reserve_metric(reader->builder),
                              .unit = UNIT_PLAIN,
                              .run = UNKNOWN,
                              .shown = UNKNOWN,
                              .row = NO_ID,
                              .value = UNKNOWN};
    for (struct text line; reader_line(reader, &line);) {
        line = trim(line);
        if (printed.part != NOT_BEGUN && starts_report(line)) {
            reader_repeat_line(reader);
            break;
        }
        if (printed.part == NOT_BEGUN)
            read_heading_line(&printed, line);
        else if (printed.part == IN_TABLE)
            read_table_line(&printed, line);
        else
            read_trace_line(&printed, line);
    }
    const bool ok = finish(&printed);
    buffer_free(&printed.type);
    free(printed.callers.items);
    memo_free(&printed.frames);
    return ok;
}

const struct format pprof_text_format = {
    .name = "pprof-text",
    .summary = "what pprof prints (-top, -tree, -peek, -traces)",
    .caveat = "pprof rounds what it prints, and leaves small functions out of its tables. The profile itself "
              "has all of them, and their stacks.",
    .sniff_line = printed_sniff,
    .read = printed_read,
};
