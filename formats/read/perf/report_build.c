/* Gives perf report's rows to the builder. Under --no-children, a row's graph shares out its self among its
 * callers, which makes stacks. Otherwise the rows have totals, and the first level of each graph gives arcs.
 */
#include "formats/read/perf/report.h"

#include "core/base/ids.h"
#include "core/model/bound.h"
#include "core/model/threads.h"
#include "formats/read/common/metrics.h"
#include "formats/read/perf/event_name.h"

/* Of a printed share. */
static const double ROUNDING = 0.011;

struct building {
    const struct perf_report *report;
    struct builder *builder;
    uint32_t metric;
    double whole;      /* the run */
    double scale;      /* from a share to the metric */
    uint32_t *rows_of; /* for each text: the row of that name, NO_ID or SEVERAL_IDS */
    uint32_t *frames;  /* for each text: the frame of that name in a graph, once it has one */
    double *shares;    /* for each node, of the run */
    bool is_leaf_first;
};

/* Rounding can take it past 100. */
static double sum_of_selves(const struct perf_report *report)
{
    double sum = 0;
    for (uint32_t i = 0; i < report->rows.count; i++)
        sum += report->rows.items[i].self;
    return sum;
}

static void add_metric(struct building *building)
{
    const struct perf_report *report = building->report;
    const struct text event = event_name_parse(buffer_text(&report->event)).plain;
    const bool is_clock = text_is(event, "cpu-clock") || text_is(event, "task-clock"),
               has_count = report->count > 0 && event.length;
    const struct metric_spec share = {text_of("share"), UNIT_OTHER, METRIC_OTHER,
                                      "Parts in ten thousand of the run. The text does not say of what.",
                                      .unit_word = text_of("in 10,000")};
    building->metric = builder_metric(
        building->builder, has_count ? metric_named(event, is_clock ? UNIT_NANOSECONDS : UNIT_PLAIN) : share);
    building->whole = has_count ? report->count : 1e4;
    building->scale = building->whole / fmax(sum_of_selves(report), 100);
    builder_metric_samples(building->builder, building->metric, report->samples);
    builder_metric_is_estimate(building->builder, building->metric);
}

static void index_names(struct building *building)
{
    const struct perf_report *report = building->report;
    building->rows_of = alloc_ids(report->texts.entries.count);
    building->frames = alloc_ids(report->texts.entries.count);
    for (uint32_t i = 0; i < report->rows.count; i++) {
        uint32_t *row = &building->rows_of[report->rows.items[i].name];
        if (*row == NO_ID)
            *row = i;
        else if (*row != SEVERAL_IDS && report->rows.items[*row].module != report->rows.items[i].module)
            *row = SEVERAL_IDS;
    }
}

static struct frame_spec frame_of_row(const struct perf_report *report, const struct report_row *row)
{
    return (struct frame_spec){
        {dictionary_key(&report->texts, row->name), dictionary_key(&report->texts, row->module)},
        .flags = row->is_kernel ? FRAME_KERNEL : 0};
}

/* A graph has only names, so the rest is taken from the row of that name. */
static struct frame_spec frame_of_name(const struct building *building, uint32_t name)
{
    const struct perf_report *report = building->report;
    const uint32_t row = building->rows_of[name];
    return row < report->rows.count ? frame_of_row(report, &report->rows.items[row])
                                    : (struct frame_spec){{dictionary_key(&report->texts, name)}};
}

static double whole_of(const struct report_row *row)
{
    return known_or(row->total, row->self);
}

/* With -g fractal each share is of its parent's, and then the branches of some node add up to more than it.
 */
static bool shares_are_relative(const struct perf_report *report, double *rest)
{
    for (const struct report_row *row = report->rows.items; row < report->rows.items + report->rows.count;
         row++) {
        /* With totals, the graphs of callers and of callees can both count a sample. */
        double unplaced = is_known(row->total) ? INFINITY : row->self;
        for (uint32_t i = row->nodes.begin; i < row->nodes.end; i++) {
            const struct report_node *node = &report->nodes.items[i];
            double *above = node->parent == NO_ID ? &unplaced : &rest[node->parent];
            rest[i] = known_or(node->share, fmin(*above, whole_of(row)));
            *above -= rest[i] - ROUNDING;
            if (*above < -ROUNDING)
                return true;
        }
    }
    return false;
}

static void find_shares(struct building *building)
{
    const struct perf_report *report = building->report;
    double *shares = building->shares = alloc(report->nodes.count, sizeof *shares);
    const bool is_relative = !report->counts_paths && shares_are_relative(report, shares);
    for (const struct report_row *row = report->rows.items; row < report->rows.items + report->rows.count;
         row++) {
        double counted = 0;
        for (uint32_t i = row->nodes.begin; i < row->nodes.end; i++)
            counted += known_or(report->nodes.items[i].share, 0);
        for (uint32_t i = row->nodes.begin; i < row->nodes.end; i++) {
            const struct report_node *node = &report->nodes.items[i];
            const double above = node->parent == NO_ID ? whole_of(row) : shares[node->parent];
            double share = node->share;
            if (report->counts_paths || is_relative)
                share *= above / (is_relative ? 100 : fmax(counted, 1));
            shares[i] = fmin(known_or(share, above), above);
        }
    }
}

/* The way to a row's self starts with its own name only if the graph has the leaf first. A small self may
 * have no way shown, and an inlined leaf has another name, so the rows vote. */
static bool is_leaf_first(const struct perf_report *report)
{
    uint32_t own = 0, other = 0;
    for (const struct report_row *row = report->rows.items; row < report->rows.items + report->rows.count;
         row++) {
        bool has_other = false;
        for (uint32_t i = row->nodes.begin; i < row->nodes.end; i++)
            has_other |= report->nodes.items[i].parent == NO_ID && report->nodes.items[i].name != row->name;
        if (row->self >= 1 && row->nodes.begin < row->nodes.end)
            ++*(has_other ? &other : &own);
    }
    return own > other || (own == other && !is_known(report->rows.items[0].total));
}

static double cost_of(const struct building *building, double share)
{
    return round(share * building->scale);
}

/* ---- Stacks ---- */

static uint32_t frame_in_graph(const struct building *building, uint32_t name)
{
    if (building->frames[name] == NO_ID)
        building->frames[name] = builder_frame(building->builder, frame_of_name(building, name));
    return building->frames[name];
}

/* `end` is the last node of the path, or NO_ID for the row alone. The leaf is the row's function, whatever
 * the path says. */
static void add_path(const struct building *building, const struct report_row *row, uint32_t end,
                     double share)
{
    const struct perf_report *report = building->report;
    struct reader *reader = report->reader;
    const uint32_t leaf = builder_frame(building->builder, frame_of_row(report, row));
    if (!building->is_leaf_first)
        reader_push(reader, leaf);
    for (uint32_t at = end; at != NO_ID; at = report->nodes.items[at].parent) {
        const struct report_node *node = &report->nodes.items[at];
        const bool is_at_leaf = building->is_leaf_first ? node->parent == NO_ID : at == end;
        if (!is_at_leaf || node->name != row->name)
            reader_push(reader, frame_in_graph(building, node->name));
    }
    if (building->is_leaf_first)
        reader_push(reader, leaf);
    const uint32_t labels = builder_thread(
        building->builder, (struct thread_spec){.command = dictionary_key(&report->texts, row->command)});
    builder_add_value(building->builder,
                      reader_sample(reader, building->is_leaf_first ? ROOT_FIRST : LEAF_FIRST, labels),
                      building->metric, cost_of(building, share));
}

static double add_stacks_of_row(const struct building *building, const struct report_row *row)
{
    const struct report_node *nodes = building->report->nodes.items;
    double *rest = alloc_copy(building->shares + row->nodes.begin, range_length(row->nodes), sizeof *rest),
           unplaced = row->self, sum = 0;
    for (uint32_t i = row->nodes.begin; i < row->nodes.end; i++) {
        double *above = nodes[i].parent == NO_ID ? &unplaced : &rest[nodes[i].parent - row->nodes.begin];
        rest[i - row->nodes.begin] = fmin(rest[i - row->nodes.begin], *above);
        *above -= rest[i - row->nodes.begin];
    }
    for (uint32_t i = row->nodes.begin; i < row->nodes.end && reader_ok(building->report->reader); i++) {
        if (cost_of(building, rest[i - row->nodes.begin]) > 0)
            add_path(building, row, i, rest[i - row->nodes.begin]);
        sum += cost_of(building, rest[i - row->nodes.begin]);
    }
    if (cost_of(building, unplaced) > 0 || sum == 0)
        add_path(building, row, NO_ID, unplaced);
    free(rest);
    return sum + cost_of(building, unplaced);
}

static void add_stacks(const struct building *building)
{
    const struct perf_report *report = building->report;
    double sum = 0;
    for (uint32_t i = 0; i < report->rows.count && reader_ok(report->reader); i++)
        sum += add_stacks_of_row(building, &report->rows.items[i]);
    builder_metric_total(building->builder, building->metric, fmax(sum, building->whole), false);
    builder_note(
        building->builder,
        "perf leaves small branches out of its call graphs, so the totals of outer functions are too low.");
}

/* ---- Arcs ---- */

static uint32_t add_function(const struct building *building, struct frame_spec frame)
{
    const uint32_t function = builder_function(building->builder, frame.function);
    if (frame.flags & FRAME_KERNEL)
        builder_flag_function(building->builder, function, FUNCTION_KERNEL);
    return function;
}

static void add_arcs_of_row(const struct building *building, const struct report_row *row)
{
    struct builder *builder = building->builder;
    const struct report_node *nodes = building->report->nodes.items;
    const uint32_t function = add_function(building, frame_of_row(building->report, row));
    add_figure(builder_figure(builder, FUNCTION_SELF, function, building->metric),
               cost_of(building, row->self));
    if (is_known(row->total))
        add_figure(builder_figure(builder, FUNCTION_TOTAL, function, building->metric),
                   cost_of(building, fmax(row->total, row->self)));
    for (uint32_t i = row->nodes.begin; i < row->nodes.end; i++) {
        const uint32_t above = nodes[i].parent;
        if (above == NO_ID || nodes[above].parent != NO_ID || nodes[above].name != row->name)
            continue;
        const uint32_t other = add_function(building, frame_of_name(building, nodes[i].name));
        const uint32_t arc = building->is_leaf_first ? builder_arc(builder, other, function)
                                                     : builder_arc(builder, function, other);
        add_figure(builder_figure(builder, ARC_TOTAL, arc, building->metric),
                   cost_of(building, building->shares[i]));
    }
}

void perf_report_build(const struct perf_report *report)
{
    struct building building = {report, report->reader->builder, .is_leaf_first = is_leaf_first(report)};
    const bool has_stacks = report->nodes.count > 0 && !is_known(report->rows.items[0].total);
    if (!has_stacks)
        builder_use_arcs(building.builder);
    add_metric(&building);
    index_names(&building);
    find_shares(&building);
    if (has_stacks) {
        add_stacks(&building);
    } else {
        for (uint32_t i = 0; i < report->rows.count; i++)
            add_arcs_of_row(&building, &report->rows.items[i]);
        bound_totals(building.builder, building.metric, building.whole);
    }
    free(building.rows_of);
    free(building.frames);
    free(building.shares);
}
