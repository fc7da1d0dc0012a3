#include "core/present/tables.h"

#include "core/query/lines.h"
#include "core/query/owners.h"

static const struct column flat_columns[] = {
    {"self%", QUANTITY_SELF, FORM_SHARE, 9},
    {"self", QUANTITY_SELF, FORM_FIGURE, 7},
    {"total%", QUANTITY_TOTAL, FORM_SHARE, 8},
    {"total", QUANTITY_TOTAL, FORM_FIGURE, 3},
    {"calls", QUANTITY_CALLS, FORM_FIGURE, 6},
    {"self/call", QUANTITY_SELF_PER_CALL, FORM_FIGURE, 1},
    {"total/call", QUANTITY_TOTAL_PER_CALL, FORM_FIGURE, 2},
    {"", QUANTITY_SELF, FORM_BAR, 4},
    {0},
};

static const struct column compared_flat_columns[] = {
    {"before", QUANTITY_SELF, FORM_BEFORE, 6},
    {"after", QUANTITY_SELF, FORM_AFTER, 6},
    {"+/- self", QUANTITY_SELF, FORM_FIGURE, 9},
    {"before", QUANTITY_TOTAL, FORM_BEFORE, 4},
    {"after", QUANTITY_TOTAL, FORM_AFTER, 4},
    {"+/- total", QUANTITY_TOTAL, FORM_FIGURE, 5},
    {"before", QUANTITY_CALLS, FORM_BEFORE, 1},
    {"after", QUANTITY_CALLS, FORM_AFTER, 1},
    {"+/- calls", QUANTITY_CALLS, FORM_FIGURE, 3},
    {"+/- own", QUANTITY_OWN, FORM_FIGURE, 10},
    {0},
};

static const struct column plain_columns[] = {
    {"total%", QUANTITY_TOTAL, FORM_SHARE, 9},
    {"total", QUANTITY_TOTAL, FORM_FIGURE, 6},
    {"self", QUANTITY_SELF, FORM_FIGURE, 2},
    {"", QUANTITY_TOTAL, FORM_BAR, 1},
    {0},
};

static const struct column compared_plain_columns[] = {
    {"before", QUANTITY_TOTAL, FORM_BEFORE, 6},
    {"after", QUANTITY_TOTAL, FORM_AFTER, 6},
    {"+/- total", QUANTITY_TOTAL, FORM_FIGURE, 9},
    {"+/- self", QUANTITY_SELF, FORM_FIGURE, 1},
    {0},
};

static const struct column line_columns[] = {
    {"total%", QUANTITY_TOTAL, FORM_SHARE, 9},
    {"total", QUANTITY_TOTAL, FORM_FIGURE, 3},
    {"self", QUANTITY_SELF, FORM_FIGURE, 8},
    {"", QUANTITY_SELF, FORM_BAR, 1},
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
    struct row row = function_row(table->view, function);
    if (table->view->owners && !table->view->owners->may_own[function])
        row.blank |= QUANTITY_BIT(QUANTITY_OWN);
    return row;
}

static int figure_column(const struct table *table, enum quantity quantity)
{
    int found = NOT_SORTED;
    for (int i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (column->quantity == quantity && (column->form == FORM_FIGURE || column->form == FORM_SHARE))
            found = i;
    }
    return found;
}

static bool sort_by_quantity(struct table *table, enum quantity quantity)
{
    const int column = figure_column(table, quantity);
    return column == NOT_SORTED || table_sort(table, column);
}

/* Sorting keeps the order of ties, so what matters least goes first. */
static bool sort_flat(struct table *table)
{
    if (!table_sort(table, SORTED_BY_INDEX))
        return false;
    if (cost_weight(table->view->metric->total) > 0)
        return sort_by_quantity(table, QUANTITY_TOTAL) && sort_by_quantity(table, QUANTITY_SELF) &&
               sort_by_quantity(table, QUANTITY_OWN);
    /* In a run too short to sample, calls are all there is. */
    return sort_by_quantity(table, QUANTITY_SELF) && sort_by_quantity(table, QUANTITY_CALLS);
}

bool flat_table(struct table *table, const struct view *view, const bool *only)
{
    const bool compares = profile_has(view->profile, HAS_TWO_SIDES);
    struct extent extent = table_extent(view);
    if (compares && view->owners->any_may_own && view->owners->libraries_cost)
        extent.known |= QUANTITY_BIT(QUANTITY_OWN);
    if (compares && view->owners->guessed)
        extent.estimated |= QUANTITY_BIT(QUANTITY_OWN);
    table_init(table, view, compares ? compared_flat_columns : flat_columns, extent);
    table->make_row = flat_row;
    struct task task = view_task(view, "listing functions");
    for (uint32_t i = 0; i < view->profile->functions.count && task_goes_on(&task, 1); i++)
        if (view_lists(view, i) && (!only || only[i]))
            array_push(&table->items, i);
    if (!task.is_cancelled && sort_flat(table))
        return true;
    table->items.count = 0;
    return false;
}

static void start_plain(struct table *table, const struct view *view, const struct column *columns,
                        bool has_self, bool has_estimates)
{
    const unsigned known = QUANTITY_BIT(QUANTITY_TOTAL) | (has_self ? QUANTITY_BIT(QUANTITY_SELF) : 0);
    table_init(table, view, profile_has(view->profile, HAS_TWO_SIDES) ? compared_plain_columns : columns,
               (struct extent){known, has_estimates ? known : 0});
}

void plain_table(struct table *table, const struct view *view)
{
    start_plain(table, view, plain_columns, false, false);
}

void line_table(struct table *table, const struct view *view)
{
    start_plain(table, view, line_columns, true, false);
}

/* Below 0 for a blank row. */
static double heat_of_row(const struct table *table, uint32_t number)
{
    const struct row row = table_row(table, number);
    return row.blank ? -1 : place_heat(table->view, row.self, row.total);
}

uint32_t table_next_hottest(const struct table *table, uint32_t after)
{
    const double limit = after < table->items.count ? heat_of_row(table, after) : -1;
    uint32_t hottest = 0, next = NO_ID;
    double most = -1, most_below = -1;
    for (uint32_t i = 0; i < table->items.count; i++) {
        const double heat = heat_of_row(table, i);
        if (heat > most) {
            hottest = i;
            most = heat;
        }
        if (heat > most_below && (heat < limit || (heat == limit && i > after))) {
            next = i;
            most_below = heat;
        }
    }
    return next != NO_ID ? next : hottest;
}

struct row tree_node_row(const struct view *view, const struct tree_node *node)
{
    struct row row = row_new(view, node->function);
    row.text = text_of("all");
    row.total = node->total;
    row.self = node->self;
    row.indent = node->depth ? 2 * (node->depth - 1) : 0;
    row_mark(&row, node->estimated);
    return row;
}

static struct row tree_row(const struct table *table, uint32_t item)
{
    return tree_node_row(table->view, tree_node(table->source, item));
}

void tree_table(struct table *table, const struct tree *tree)
{
    start_plain(table, tree->view, plain_columns, tree->way == CALLEES,
                !profile_has(tree->view->profile, HAS_PATH_COSTS));
    table->make_row = tree_row;
    table->source = tree;
}

void tree_describe_node(struct buffer *to, const struct tree *tree, uint32_t node)
{
    struct table table;
    tree_table(&table, tree);
    const struct row row = tree_row(&table, node);
    for (int i = 0; i < table.column_count && table.columns[i].quantity == QUANTITY_TOTAL &&
                    table.columns[i].form != FORM_BAR;
         i++) {
        if (i > 0)
            buffer_add_string(to, table.columns[i].form == FORM_AFTER ? " -> " : ", ");
        cell_text(to, tree->view, &row, &table.columns[i], true);
    }
}
