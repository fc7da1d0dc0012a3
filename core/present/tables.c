#include "core/present/tables.h"

static const struct column flat_columns[] = {
    {"self%", QUANTITY_SELF, FORM_SHARE, 9},
    {"self", QUANTITY_SELF, FORM_FIGURE, 7},
    {"total%", QUANTITY_TOTAL, FORM_SHARE, 8},
    {"total", QUANTITY_TOTAL, FORM_FIGURE, 6},
    {"calls", QUANTITY_CALLS, FORM_FIGURE, 5},
    {"self/call", QUANTITY_SELF_PER_CALL, FORM_FIGURE, 1},
    {"total/call", QUANTITY_TOTAL_PER_CALL, FORM_FIGURE, 3},
    {"", QUANTITY_SELF, FORM_BAR, 2},
    {0},
};

static const struct column compared_flat_columns[] = {
    {"before", QUANTITY_SELF, FORM_BEFORE, 7},     {"after", QUANTITY_SELF, FORM_AFTER, 7},
    {"+/- self", QUANTITY_SELF, FORM_FIGURE, 9},   {"before", QUANTITY_TOTAL, FORM_BEFORE, 4},
    {"after", QUANTITY_TOTAL, FORM_AFTER, 4},      {"+/- total", QUANTITY_TOTAL, FORM_FIGURE, 8},
    {"before", QUANTITY_CALLS, FORM_BEFORE, 1},    {"after", QUANTITY_CALLS, FORM_AFTER, 1},
    {"+/- calls", QUANTITY_CALLS, FORM_FIGURE, 3}, {0},
};

static const struct column plain_columns[] = {
    {"total%", QUANTITY_TOTAL, FORM_SHARE, 9},
    {"total", QUANTITY_TOTAL, FORM_FIGURE, 8},

    {"self", QUANTITY_SELF, FORM_FIGURE, 2},
    {0},
};

static const struct column compared_plain_columns[] = {
    {"before", QUANTITY_TOTAL, FORM_BEFORE, 7},
    {"after", QUANTITY_TOTAL, FORM_AFTER, 7},
    {"+/- total", QUANTITY_TOTAL, FORM_FIGURE, 9},
    {"+/- self", QUANTITY_SELF, FORM_FIGURE, 1},
    {0},
};

struct row function_row(const struct view *view, uint32_t function)
{
    struct row row = row_new(view, function);
    row.self = view->totals->functions[function].self;
    row.total = view->totals->functions[function].total;
    row.calls = view_calls(view, function);
    row_mark(&row, function_estimates(view, function));
    return row;
}

static struct row flat_row(const struct table *table, uint32_t function)
{
    return function_row(table->view, function);
}

static int figure_column(const struct table *table, enum quantity quantity)
{
    int found = NOT_SORTED;
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].quantity == quantity && table->columns[i].form <= FORM_SHARE)
            found = i;
    return found;
}

void flat_table(struct table *table, const struct view *view, const bool *only)
{
    table_init(table, view, profile_has(view->profile, HAS_TWO_SIDES) ? compared_flat_columns : flat_columns,
               table_extent(view));
    table->make_row = flat_row;
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        if (view_lists(view, i) && (!only || only[i]))
            array_push(&table->items, i);
    table_sort(table, SORTED_BY_INDEX);
    /* In a run too short to sample, calls are all there is. */
    const bool has_cost = cost_weight(view->metric->total) > 0;
    const enum quantity order[] = {has_cost ? QUANTITY_TOTAL : QUANTITY_SELF,
                                   has_cost ? QUANTITY_SELF : QUANTITY_CALLS};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (figure_column(table, order[i]) != NOT_SORTED)
            table_sort(table, figure_column(table, order[i]));
}

static void start_plain(struct table *table, const struct view *view, bool has_self, bool has_estimates)
{
    const unsigned known = QUANTITY_BIT(QUANTITY_TOTAL) | (has_self ? QUANTITY_BIT(QUANTITY_SELF) : 0);
    table_init(table, view,
               profile_has(view->profile, HAS_TWO_SIDES) ? compared_plain_columns : plain_columns,
               (struct extent){known, has_estimates ? known : 0});
}

void plain_table(struct table *table, const struct view *view, bool has_self)
{
    start_plain(table, view, has_self, false);
}

static struct row tree_row(const struct table *table, uint32_t item)
{
    const struct tree_node *node = tree_node(table->source, item);
    struct row row = row_new(table->view, node->function);
    row.text = text_of("all");
    row.total = node->total;
    row.self = node->self;
    row.indent = node->depth ? 2 * (node->depth - 1) : 0;
    row_mark(&row, node->estimated);
    return row;
}

void tree_table(struct table *table, const struct tree *tree)
{
    start_plain(table, tree->view, tree->way == CALLEES, !profile_has(tree->view->profile, HAS_PATH_COSTS));
    table->make_row = tree_row;
    table->source = tree;
}

void tree_describe_node(struct buffer *to, const struct tree *tree, uint32_t node)
{
    struct table table;
    tree_table(&table, tree);
    const struct row row = tree_row(&table, node);
    for (int i = 0; i < table.column_count && table.columns[i].quantity == QUANTITY_TOTAL; i++) {
        buffer_add_string(to, i == 0 ? "" : table.columns[i].form == FORM_AFTER ? " -> " : ", ");
        cell_text(to, tree->view, &row, &table.columns[i], true);
    }
}
