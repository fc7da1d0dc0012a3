/* A table is columns and rows. Rows are made when they are asked for, so a million functions cost only
 * their order. Panes and text reports draw a table, and do no arithmetic of their own. */
#ifndef NCPROF_TABLE_H
#define NCPROF_TABLE_H

#include "core/table/cells.h"

enum { MOST_COLUMNS = 12, COLUMN_GAP = 1 };

struct table {
    const struct view *view;
    id_list items; /* what the rows stand for, in order: functions, arcs or nodes, as `make_row` takes them */
    struct row (*make_row)(const struct table *table, uint32_t item);
    const void *source; /* for `make_row` */
    const char *label_title;

    struct column columns[MOST_COLUMNS];
    size_t widths[MOST_COLUMNS]; /* they only grow, so that scrolling is calm */
    bool is_dropped[MOST_COLUMNS];
    int column_count;
    int sorted_by; /* a column, or one of the values below */
};

enum { SORTED_BY_NAME = -1, SORTED_BY_INDEX = -2, NOT_SORTED = -3 };

/* Starts a table with those of the columns whose quantity is among the bits of `known`. The list ends in a
 * column without a title. */
void table_init(struct table *table, const struct view *view, const struct column *columns, unsigned known);
void table_free(struct table *table);

static inline struct row table_row(const struct table *table, uint32_t row)
{
    return table->make_row(table, table->items.items[row]);
}

/* The quantities that the view has any figure for. */
unsigned table_known_quantities(const struct view *view);

/* Largest first, or for names and indexes smallest. Ties keep their order. */
void table_sort(struct table *table, int by);
void table_reverse(struct table *table);
const char *table_sort_name(const struct table *table, int by);

/* Widens the columns for these rows. */
void table_measure(struct table *table, struct range rows);

/* Widens them for the largest figures of all the rows, or for rows as large as the run. */
void table_measure_extremes(struct table *table);
void table_measure_run(struct table *table, bool estimates);

/* Drops columns until the figures take at most `room`, and returns what they take. */
size_t table_fit(struct table *table, size_t room);

/* Each adds one line's figures, up to where its label starts. */
void table_add_titles(struct buffer *to, const struct table *table);
void table_add_cells(struct buffer *to, const struct table *table, const struct row *row, bool ascii);

/* Each adds a whole line of a report, in which nothing is shortened. */
void table_write_titles(struct buffer *to, const struct table *table);
void table_write_row(struct buffer *to, const struct table *table, const struct row *row);

#endif
