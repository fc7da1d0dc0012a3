/* The tables that a view can be shown as. Each is released with table_free, and needs what it was made
 * from to outlast it. */
#ifndef NCPROF_CORE_PRESENT_TABLES_H
#define NCPROF_CORE_PRESENT_TABLES_H

#include "core/present/table.h"
#include "core/query/tree.h"

/* A function's own figures. */
struct row function_row(const struct view *view, uint32_t function);

/* The listed functions, or only those of them that `only` marks. Items are functions. If cancelled, it
 * returns false and the table has no rows. */
bool flat_table(struct table *table, const struct view *view, const bool *only);

/* Starts a table without rows, whose items are the tree's nodes. */
void tree_table(struct table *table, const struct tree *tree);
struct row tree_node_row(const struct view *view, const struct tree_node *node);

/* Adds the node's total in one phrase, as "1.20 s, 34.5%". */
void tree_describe_node(struct buffer *to, const struct tree *tree, uint32_t node);

/* Each starts a table without rows: of totals alone, or for lines of source. */
void plain_table(struct table *table, const struct view *view);
void line_table(struct table *table, const struct view *view);

/* In a table of lines, the row that is next in the order of heat. After the last, a blank one or NO_ID comes
 * the hottest, or failing any the first row. */
uint32_t table_next_hottest(const struct table *table, uint32_t after);

#endif
