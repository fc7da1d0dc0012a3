#include "tui/panes/orders.h"

#include "core/base/scan.h"

static bool is_column(int by)
{
    return by != SORTED_BY_INDEX && by != SORTED_BY_NAME && by != NOT_SORTED;
}

static struct orders all_orders(const struct table *table)
{
    struct orders orders = {{SORTED_BY_INDEX, SORTED_BY_NAME}, 2};
    for (int column = 0; column < table->column_count; column++)
        orders.by[orders.count++] = column;
    return orders;
}

static bool is_offered(const struct table *table, int by)
{
    if (!is_column(by))
        return true;
    /* A share sorts as its figure does, so it counts only where it stands alone. */
    for (int i = 0; i < table->column_count && table->columns[by].form == FORM_SHARE; i++)
        if (table->columns[i].form == FORM_FIGURE &&
            table->columns[i].quantity == table->columns[by].quantity)
            return false;
    return table->columns[by].form != FORM_BAR;
}

struct orders orders_offered(const struct table *table)
{
    const struct orders all = all_orders(table);
    struct orders offered = {0};
    for (int i = 0; i < all.count; i++)
        if (is_offered(table, all.by[i]))
            offered.by[offered.count++] = all.by[i];
    return offered;
}

int order_next(const struct table *table)
{
    if (table->sorted_by == SORTED_BY_NAME)
        return SORTED_BY_INDEX;
    const int first = is_column(table->sorted_by) ? table->sorted_by + 1 : 0;
    for (int column = first; column < table->column_count; column++)
        if (is_offered(table, column))
            return column;
    return SORTED_BY_NAME;
}

int order_named(const struct table *table, const char *name)
{
    const struct orders all = all_orders(table);
    for (int i = 0; i < all.count; i++) {
        struct text title = text_of(table_sort_name(table, all.by[i]));
        if (text_is(title, name) || (scan_literal(&title, "+/- ") && text_is(title, name)))
            return all.by[i];
    }
    return NOT_SORTED;
}

enum quantity order_quantity(const struct table *table, int by)
{
    return is_column(by) ? table->columns[by].quantity : QUANTITY_COUNT;
}

int order_like(const struct table *table, const char *title, enum quantity quantity)
{
    const struct orders all = all_orders(table);
    for (int i = 0; i < all.count; i++)
        if (strcmp(table_sort_name(table, all.by[i]), title) == 0 &&
            order_quantity(table, all.by[i]) == quantity)
            return all.by[i];
    return NOT_SORTED;
}
