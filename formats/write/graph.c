/* The call graph in gprof's layout, for any format. */
#include "formats/write/writers.h"

#include "core/present/entry.h"
#include "core/present/heading.h"
#include "core/present/tables.h"
#include "core/text/escape.h"
#include "core/text/number.h"

enum { INDEX_WIDTH = 6, PERCENT_WIDTH = 6, CALLS_WIDTH = 17, NARROWEST_FIGURE = 8 };

struct graph {
    struct report *report;
    struct entry entry;
    double divisor; /* gprof gives time in seconds */
    int decimals, width;
    struct buffer cell;
};

static void choose_scale(struct graph *graph)
{
    const struct metric *metric = graph->report->view->metric;
    const bool is_time = metric->unit == UNIT_NANOSECONDS;
    graph->divisor = is_time ? 1e9 : 1;
    const double total = fabs(known_or(metric->total.on[AFTER], 0)) / graph->divisor;
    /* gprof's two, or for a short run enough for a hundredth of a percent. */
    graph->decimals = 2;
    while (total > 0 && total * pow(10, graph->decimals) < (is_time ? 1e4 : 1e2) && graph->decimals < 9)
        graph->decimals++;
    graph->width = MAX_OF(snprintf(NULL, 0, "%.*f", graph->decimals, total), NARROWEST_FIGURE);
}

static void add_figure_cell(struct graph *graph, double figure, bool is_estimate)
{
    buffer_cut(&graph->cell, 0);
    if (is_known(figure))
        buffer_printf(&graph->cell, "%s%.*f", is_estimate ? "~" : "", graph->decimals,
                      figure / graph->divisor);
    buffer_printf(&graph->report->text, " %*s", graph->width,
                  is_known(figure) ? buffer_string(&graph->cell) : "-");
}

static void add_costs(struct graph *graph, const struct row *row, bool has_estimated_children)
{
    /* Where an arc's cost comes unsplit, all of it stands under children. */
    const double self = row->self.on[AFTER];
    add_figure_cell(graph, self, row->estimated.self);
    add_figure_cell(graph, row->total.on[AFTER] - known_or(self, 0), has_estimated_children);
}

static void add_calls(struct graph *graph, double calls, const char *joint, double others)
{
    struct buffer *cell = &graph->cell;
    buffer_cut(cell, 0);
    if (is_known(calls))
        buffer_printf(cell, "%8.0f", calls);
    if (is_known(calls) && is_known(others))
        buffer_printf(cell, "%s%.0f", joint, others);
    buffer_printf(&graph->report->text, " %-*s ", CALLS_WIDTH, buffer_string(cell));
}

static void add_name(struct graph *graph, const struct row *row, const char *indent)
{
    buffer_add_string(&graph->report->text, indent);
    add_row_label(&graph->report->text, graph->report->view, row, SIZE_MAX, false);
    buffer_add_string(&graph->report->text, "\n");
}

static void add_arc_line(struct graph *graph, uint32_t number)
{
    const struct row row = table_row(&graph->entry.table, number);
    buffer_repeat(&graph->report->text, ' ', INDEX_WIDTH + PERCENT_WIDTH);
    if (is_known(row.total.on[AFTER]))
        add_costs(graph, &row, row.children_are_estimate);
    else
        buffer_repeat(&graph->report->text, ' ', 2 * ((size_t)graph->width + 1));
    add_calls(graph, row.calls.on[AFTER], "/", row.all_calls.on[AFTER]);
    add_name(graph, &row, "    ");
}

static void add_percent(struct graph *graph, const struct row *row)
{
    const double share = row->total.on[AFTER] / row->whole.on[AFTER];
    buffer_cut(&graph->cell, 0);
    if (is_known(row->total.on[AFTER]))
        buffer_printf(&graph->cell, "%s%.1f", row->share_is_estimate ? "~" : "",
                      isfinite(share) ? 100 * share : 0);
    else
        buffer_add_string(&graph->cell, "-");
    buffer_printf(&graph->report->text, "%*s", PERCENT_WIDTH - 1, buffer_string(&graph->cell));
}

static void add_own_line(struct graph *graph)
{
    const struct entry *entry = &graph->entry;
    const struct row row = function_row(graph->report->view, entry->function);
    const double outer = entry->outer_calls[entry->function].on[AFTER];
    buffer_cut(&graph->cell, 0);
    add_index(&graph->cell, profile_function(graph->report->view->profile, entry->function));
    buffer_printf(&graph->report->text, "%-*s ", INDEX_WIDTH, buffer_string(&graph->cell) + 1);
    add_percent(graph, &row);
    add_costs(graph, &row, row.estimated.total);
    const bool has_members = is_cycle(graph->report->view->profile, entry->function);
    double all = has_members ? 0 : row.calls.on[AFTER];
    for (uint32_t i = entry->own_row + 1; has_members && i < entry->table.items.count; i++)
        all += table_row(&entry->table, i).calls.on[AFTER];
    add_calls(graph, outer, "+", all > outer ? all - outer : UNKNOWN);
    add_name(graph, &row, "");
}

static void add_entry(struct graph *graph)
{
    const struct entry *entry = &graph->entry;
    if (entry->own_row == 0 &&
        is_known(graph->report->view->totals->functions[entry->function].total.on[AFTER]))
        buffer_printf(&graph->report->text, "%*s<spontaneous>\n",
                      INDEX_WIDTH + PERCENT_WIDTH + 2 * graph->width + CALLS_WIDTH + 8, "");
    for (uint32_t i = 0; i < entry->own_row; i++)
        add_arc_line(graph, i);
    add_own_line(graph);
    for (uint32_t i = entry->own_row + 1; i < entry->table.items.count; i++)
        add_arc_line(graph, i);
}

static void add_titles(struct graph *graph)
{
    struct buffer *text = &graph->report->text;
    const char *unit = graph->divisor == 1 ? graph->report->view->metric->unit_word : "seconds";
    buffer_add_string(text, "Figures are in ");
    escape_text(text, text_of(unit), false);
    buffer_printf(text, ".\n\nindex %% time %*s %*s   called           name\n", graph->width, "self",
                  graph->width, "children");
}

bool write_graph(struct report *report)
{
    struct graph graph = {.report = report};
    id_list functions = report_functions_by_index(report->view);
    const bool compares = profile_has(report->view->profile, HAS_TWO_SIDES);
    entry_init(&graph.entry, report->view);
    choose_scale(&graph);
    heading_write(&report->text, report->view);
    if (!compares)
        add_titles(&graph);
    for (uint32_t i = 0; i < functions.count && report_flush(report); i++) {
        if (!entry_show(&graph.entry, functions.items[i], NULL)) {
            report_cancel(report);
            break;
        }
        /* gprof's columns have no room for a before and an after. */
        if (compares)
            report_add_table(report, &graph.entry.table);
        else
            add_entry(&graph);
        buffer_add_string(&report->text, "-----------------------------------------------\n");
    }
    entry_free(&graph.entry);
    buffer_free(&graph.cell);
    free(functions.items);
    return true;
}
