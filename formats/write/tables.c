/* The reports that are a heading and a table or text, as a pane would show them. */
#include "formats/write/writers.h"

#include "core/present/heading.h"
#include "core/present/summary.h"
#include "core/present/tables.h"

enum { SUMMARY_COLUMNS = 79, MEASURED_ROWS = 1000, BATCH_ROWS = 16384 };

/* An estimated tree can have exponentially many paths. Below this share of the run, a function's callees are
 * listed only the first time. */
static const double SMALLEST_REPEATED_SHARE = 0.001;
enum { MOST_REPEATED_NODES = 200000 };

void report_add_table(struct report *report, struct table *table)
{
    const uint32_t count = table->items.count;
    table_measure(table, (struct range){0, MIN_OF(count, MEASURED_ROWS)});
    table_write_titles(&report->text, table);
    for (uint32_t at = 0; at < count && report_flush(report); at += BATCH_ROWS)
        table_write_rows(&report->text, table, (struct range){at, MIN_OF(count, at + BATCH_ROWS)});
}

bool write_flat(struct report *report)
{
    struct table table;
    if (flat_table(&table, report->view, NULL)) {
        heading_write(&report->text, report->view);
        report_add_table(report, &table);
    } else {
        report_cancel(report);
    }
    table_free(&table);
    return true;
}

struct tree_writer {
    struct report *report;
    struct tree *tree;
    struct table table;
    bool *opened; /* for each function */
    uint32_t repeats;
};

static bool should_open(struct tree_writer *writer, const struct tree_node *node)
{
    const struct view *view = writer->report->view;
    if (profile_has(view->profile, HAS_PATH_COSTS) || !node->has_children)
        return true;
    if (!writer->opened[node->function]) {
        writer->opened[node->function] = true;
        return true;
    }
    const bool is_large =
        cost_weight(node->total) > SMALLEST_REPEATED_SHARE * cost_weight(view->metric->total);
    if (!is_large || writer->repeats == MOST_REPEATED_NODES)
        return false;
    writer->repeats++;
    return true;
}

static enum tree_visit write_node(void *context, uint32_t node)
{
    struct tree_writer *writer = context;
    if (node == TREE_ROOT)
        return VISIT_CHILDREN;
    const struct row row = writer->table.make_row(&writer->table, node);
    const bool opens = should_open(writer, tree_node(writer->tree, node));
    struct buffer *text = &writer->report->text;
    table_write_row(text, &writer->table, &row);
    if (!opens)
        buffer_splice(text, text->length - 1, 0, text_of(" (callees as above)"));
    if (!report_flush(writer->report))
        return VISIT_STOP;
    return opens ? VISIT_CHILDREN : VISIT_SKIP;
}

bool write_tree(struct report *report)
{
    const struct view *view = report->view;
    struct tree *tree = tree_new(view, CALLEES, NO_ID);
    if (!tree)
        return report_cancel(report);
    struct tree_writer writer = {report, tree,
                                 .opened = alloc_zeroed(view->profile->functions.count, sizeof(bool))};
    tree_table(&writer.table, writer.tree);

    heading_write(&report->text, view);
    table_write_titles(&report->text, &writer.table);
    if (!tree_walk(tree, write_node, &writer))
        report_cancel(report);
    table_free(&writer.table);
    tree_free(writer.tree);
    free(writer.opened);
    return true;
}

bool write_summary(struct report *report)
{
    summary lines = summary_new(report->view, SUMMARY_COLUMNS, false);
    if (lines.count == 0)
        return report_cancel(report);
    heading_write(&report->text, report->view);
    buffer_add_string(&report->text, "\n");
    for (uint32_t i = 0; i < lines.count; i++)
        buffer_printf(&report->text, "%s\n", buffer_string(&lines.items[i].text));
    summary_free(&lines);
    return true;
}
