/* The orders that a table of functions can be put in, each as the `by` that table_sort takes. */
#ifndef NCPROF_TUI_PANES_ORDERS_H
#define NCPROF_TUI_PANES_ORDERS_H

#include "core/present/table.h"

struct orders {
    int by[MOST_COLUMNS + 2];
    int count;
};

/* Those worth offering. */
struct orders orders_offered(const struct table *table);

/* The one that the sort key goes to from the table's present one. */
int order_next(const struct table *table);

/* Each gives NOT_SORTED if there is none. The first takes what the user types. The second finds an order
 * again in another table, where several columns may have the same title. */
int order_named(const struct table *table, const char *name);
int order_like(const struct table *table, const char *title, enum quantity quantity);

/* QUANTITY_COUNT for an order that is no column's. */
enum quantity order_quantity(const struct table *table, int by);

#endif
