/* A table is columns and rows. Rows are made when they are asked for, so a million functions cost only
 * their order. Panes and text reports draw a table, and do no arithmetic of their own. */
#ifndef NCPROF_CORE_PRESENT_TABLE_H
#define NCPROF_CORE_PRESENT_TABLE_H

#include "core/present/cells.h"

enum { MOST_COLUMNS = 12 };

/* The blanks after each column on the screen. */
enum { COLUMN_GAP = 2 };

struct table {
    const struct view *view;
    id_list items; /* what the rows stand for, in order: functions, arcs or nodes, as `make_row` takes them */
    struct row (*make_row)(const struct table *table, uint32_t item);
    const void *source; /* for `make_row` */
    const char *label_title;

    struct column columns[MOST_COLUMNS];
    size_t usual_widths[MOST_COLUMNS]; /* enough for nearly any row of the view, so that scrolling is calm */
    size_t widths[MOST_COLUMNS];
    bool is_dropped[MOST_COLUMNS];
    int column_count;
    int sorted_by; /* a column, or one of the values below */
};

enum { SORTED_BY_NAME = -1, SORTED_BY_INDEX = -2, NOT_SORTED = -3 };

/* What a table's rows can hold. */
struct extent {
    unsigned known, estimated; /* bits of quantities */
    struct cost most_calls;
    bool has_arcs; /* whose calls are written as a part of all */
};

/* That of the view's functions. */
struct extent table_extent(const struct view *view);

/* Starts a table with those of the columns whose quantity is known. The list ends in a column without a
 * title. */
void table_init(struct table *table, const struct view *view, const struct column *columns,
                struct extent extent);
void table_free(struct table *table);

static inline struct row table_row(const struct table *table, uint32_t row)
{
    return table->make_row(table, table->items.items[row]);
}

/* For a table whose items are functions. Largest first, or for names and indexes smallest. Ties keep their
 * order. If cancelled, it returns false and leaves the table as it was. */
bool table_sort(struct table *table, int by);
void table_reverse(struct table *table);
const char *table_sort_name(const struct table *table, int by);

/* Gives the columns their usual widths, or more where these rows need it. */
void table_measure(struct table *table, struct range rows);

/* The columns that labels need, and that they would like. */
struct label_width {
    size_t needed, liked;
};

/* Drops columns for the labels, which keep at least a fair part of the width, and returns what they have. */
size_t table_fit(struct table *table, size_t width, struct label_width wanted);

/* Each adds a cell of that column at its full width, and no gap. */
void table_add_title(struct buffer *to, const struct table *table, int column);
void table_add_cell(struct buffer *to, const struct table *table, const struct row *row, int column,
                    bool ascii);

/* Adds a report's line up to where its label starts: the row's figures or, if that is NULL, the titles. */
void table_write_cells(struct buffer *to, const struct table *table, const struct row *row);

void table_write_indent(struct buffer *to, const struct row *row);

/* Each adds a whole line of a report, in which nothing is shortened. */
void table_write_titles(struct buffer *to, const struct table *table);
void table_write_row(struct buffer *to, const struct table *table, const struct row *row);

/* Adds those lines of a report, on several cores. */
void table_write_rows(struct buffer *to, const struct table *table, struct range rows);

#endif
