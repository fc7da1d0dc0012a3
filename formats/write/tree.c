/* The report of the whole call tree. */
#include "core/present/heading.h"
#include "core/present/tables.h"
#include "core/query/tree_walk.h"
#include "formats/write/writers.h"

/* An estimated tree can have exponentially many paths. Below this share of the run, a function's callees are
 * listed only the first time. */
static const double SMALLEST_REPEATED_SHARE = 0.001;
enum { MOST_REPEATED_NODES = 200000 };

struct tree_writer {
    struct report *report;
    struct table table;
    bool *opened; /* for each function */
    uint32_t repeats;
    /* A function is in many rows, and most rows have the figures of the one before. */
    struct dictionary labels;
    struct text *label_of; /* for each function, once it has been written */
    struct buffer cells;
    struct row last; /* that those are of */
};

static bool should_open(void *context, const struct tree_node *node)
{
    struct tree_writer *writer = context;
    const struct view *view = writer->report->view;
    if (!node->has_children)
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

static struct text label_of(struct tree_writer *writer, const struct row *row)
{
    struct text *label = &writer->label_of[row->function];
    if (!label->start) {
        struct buffer text = {0};
        add_row_label(&text, writer->report->view, row, SIZE_MAX, false);
        *label = dictionary_keep(&writer->labels, buffer_text(&text));
        buffer_free(&text);
    }
    return *label;
}

static bool have_same_figures(const struct row *a, const struct row *b)
{
    for (int side = 0; side < SIDES; side++)
        if (a->total.on[side] != b->total.on[side] || a->self.on[side] != b->self.on[side])
            return false;
    return a->estimated.self == b->estimated.self && a->estimated.total == b->estimated.total;
}

static struct text cells_of(struct tree_writer *writer, const struct row *row)
{
    if (writer->cells.length == 0 || !have_same_figures(row, &writer->last)) {
        buffer_cut(&writer->cells, 0);
        table_write_cells(&writer->cells, &writer->table, row);
        writer->last = *row;
    }
    return buffer_text(&writer->cells);
}

static bool write_node(void *context, const struct tree_node *node)
{
    struct tree_writer *writer = context;
    if (node->depth == 0)
        return true;
    const struct row row = tree_node_row(writer->table.view, node);
    struct buffer *text = &writer->report->text;
    buffer_add(text, cells_of(writer, &row));
    table_write_indent(text, &row);
    buffer_add(text, label_of(writer, &row));
    buffer_add_string(text, node->has_children && !node->is_grown ? " (callees as above)\n" : "\n");
    return report_flush(writer->report);
}

bool write_tree(struct report *report)
{
    const struct view *view = report->view;
    struct tree *tree = tree_new(view, CALLEES, NO_ID);
    if (!tree)
        return report_cancel(report);
    struct tree_writer writer = {report, .opened = alloc_zeroed(view->profile->functions.count, sizeof(bool)),
                                 .label_of =
                                     alloc_zeroed(view->profile->functions.count, sizeof(struct text))};
    tree_table(&writer.table, tree);

    heading_write(&report->text, view);
    table_write_titles(&report->text, &writer.table);
    const bool is_exact = profile_has(view->profile, HAS_PATH_COSTS);
    if (!tree_walk(tree, &(struct tree_visitor){write_node, &writer, is_exact ? NULL : should_open}))
        report_cancel(report);
    table_free(&writer.table);
    tree_free(tree);
    free(writer.opened);
    free(writer.label_of);
    dictionary_free(&writer.labels);
    buffer_free(&writer.cells);
    return true;
}
