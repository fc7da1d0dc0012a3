#include "core/table/table.h"

#include "core/table/escape.h"
#include "core/util/sort.h"

enum { DEEPEST_WRITTEN_INDENT = 200 };

/* Room for the longest figure that a scaled unit usually gives, so that columns seldom have to widen. */
static size_t usual_width(const struct view *view, const struct column *column)
{
    const bool is_cost = column->quantity != QUANTITY_CALLS && column->quantity != QUANTITY_CALLS_PER_CALL;
    if (column->form == FORM_SHARE)
        return strlen("100.0%");
    if (is_cost && strcmp(view->metric->unit, "nanoseconds") == 0)
        return strlen("10.0 ms");
    return is_cost && strcmp(view->metric->unit, "bytes") == 0 ? strlen("10.0 MiB") : 0;
}

void table_init(struct table *table, const struct view *view, const struct column *columns, unsigned known)
{
    *table = (struct table){.view = view, .label_title = "function", .sorted_by = NOT_SORTED};
    /* Percentages would be shown twice. */
    const bool has_unit = strcmp(view->metric->unit, "percent") != 0 || profile_is_comparison(view->profile);
    const bool has_shares = view->metric->total.on[AFTER] != 0 && is_known(view->metric->total.on[AFTER]);
    for (const struct column *column = columns; column->title; column++) {
        const bool is_share = column->form == FORM_SHARE || column->form == FORM_BAR;
        if (known & QUANTITY_BIT(column->quantity) &&
            (is_share ? has_shares : has_unit || column->quantity > QUANTITY_TOTAL)) {
            table->widths[table->column_count] = MAX_OF(strlen(column->title), usual_width(view, column));
            table->columns[table->column_count++] = *column;
        }
    }
}

void table_free(struct table *table)
{
    free(table->items.items);
    table->items = (id_list){0};
}

unsigned table_known_quantities(const struct view *view)
{
    bool self = view->profile->body == BODY_STACKS, total = self, calls = false;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        self = self || cost_is_known(view->totals->functions[i].self);
        total = total || cost_is_known(view->totals->functions[i].total);
        calls = calls || cost_is_known(view_calls(view, i));
    }
    return (self ? QUANTITY_BIT(QUANTITY_SELF) : 0) | (total ? QUANTITY_BIT(QUANTITY_TOTAL) : 0) |
           (calls ? QUANTITY_BIT(QUANTITY_CALLS) | QUANTITY_BIT(QUANTITY_CALLS_PER_CALL) : 0) |
           (calls && self ? QUANTITY_BIT(QUANTITY_SELF_PER_CALL) : 0) |
           (calls && total ? QUANTITY_BIT(QUANTITY_TOTAL_PER_CALL) : 0);
}

struct named {
    const char *name;
    uint32_t item, position;
};

static int by_name(const void *left, const void *right)
{
    const struct named *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : ORDER_OF(a->position, b->position);
}

static void sort_by_name(struct table *table)
{
    struct named *order = alloc(table->items.count, sizeof *order);
    for (uint32_t i = 0; i < table->items.count; i++)
        order[i] = (struct named){profile_function(table->view->profile, table_row(table, i).function)->name,
                                  table->items.items[i], i};
    sort_items(order, table->items.count, sizeof *order, by_name);
    for (uint32_t i = 0; i < table->items.count; i++)
        table->items.items[i] = order[i].item;
    free(order);
}

void table_sort(struct table *table, int by)
{
    table->sorted_by = by;
    if (by == SORTED_BY_NAME) {
        sort_by_name(table);
        return;
    }
    struct keyed *order = alloc(table->items.count, sizeof *order);
    for (uint32_t i = 0; i < table->items.count; i++) {
        const struct row row = table_row(table, i);
        order[i].id = table->items.items[i];
        order[i].key = by == SORTED_BY_INDEX
                           ? profile_function(table->view->profile, row.function)->index
                           : key_descending(cell_value(table->view, &row, &table->columns[by]));
    }
    sort_keyed(order, table->items.count);
    for (uint32_t i = 0; i < table->items.count; i++)
        table->items.items[i] = order[i].id;
    free(order);
}

void table_reverse(struct table *table)
{
    for (uint32_t i = 0, j = table->items.count; i + 1 < j; i++) {
        const uint32_t item = table->items.items[i];
        table->items.items[i] = table->items.items[--j];
        table->items.items[j] = item;
    }
}

const char *table_sort_name(const struct table *table, int by)
{
    return by == SORTED_BY_NAME ? "name" : by < 0 ? "index" : table->columns[by].title;
}

static void measure_row(struct table *table, const struct row *row)
{
    struct buffer cell = {0};
    for (int column = 0; column < table->column_count; column++) {
        buffer_cut(&cell, 0);
        cell_text(&cell, table->view, row, &table->columns[column], true);
        table->widths[column] = MAX_OF(table->widths[column], cell.length);
    }
    buffer_free(&cell);
}

void table_measure(struct table *table, struct range rows)
{
    for (uint32_t i = rows.begin; i < rows.end; i++) {
        const struct row row = table_row(table, i);
        measure_row(table, &row);
    }
}

void table_measure_extremes(struct table *table)
{
    double largest[MOST_COLUMNS] = {0};
    uint32_t rows[MOST_COLUMNS] = {0};
    for (uint32_t i = 0; i < table->items.count; i++) {
        const struct row row = table_row(table, i);
        for (int column = 0; column < table->column_count; column++) {
            const double value = fabs(cell_value(table->view, &row, &table->columns[column]));
            rows[column] = value > largest[column] ? i : rows[column];
            largest[column] = fmax(largest[column], value);
        }
    }
    for (int column = 0; column < table->column_count && table->items.count; column++)
        table_measure(table, (struct range){rows[column], rows[column] + 1});
}

void table_measure_run(struct table *table, bool estimates)
{
    struct row row = row_new(table->view, NO_ID);
    row.self = row.total = row.whole;
    measure_row(table, &row);
    for (int column = 0; column < table->column_count; column++)
        table->widths[column] +=
            (estimates ? strlen("~") : 0) + (profile_is_comparison(table->view->profile) ? strlen("+?") : 0);
}

size_t table_fit(struct table *table, size_t room)
{
    memset(table->is_dropped, 0, sizeof table->is_dropped);
    for (;;) {
        size_t used = COLUMN_GAP;
        int weakest = -1;
        for (int i = 0; i < table->column_count; i++) {
            if (table->is_dropped[i])
                continue;
            used += table->widths[i] + COLUMN_GAP;
            if (weakest < 0 || weakest == table->sorted_by ||
                (i != table->sorted_by && table->columns[i].priority < table->columns[weakest].priority))
                weakest = i;
        }
        if (used <= room || weakest < 0)
            return used;
        /* Columns of one priority make sense only together, as a before and an after do. */
        for (int i = 0; i < table->column_count; i++)
            table->is_dropped[i] |=
                i == weakest ||
                (i != table->sorted_by && table->columns[i].priority == table->columns[weakest].priority);
    }
}

/* Pads what was added since `start` on its left. */
static void align(struct buffer *to, size_t start, size_t width)
{
    static const char spaces[] = "                                ";
    const size_t used = text_columns(text_from(buffer_text(to), start));
    if (used < width)
        buffer_splice(to, start, 0, text_head(text_of(spaces), width - used));
    buffer_repeat(to, ' ', COLUMN_GAP);
}

void table_add_titles(struct buffer *to, const struct table *table)
{
    for (int i = 0; i < table->column_count; i++)
        if (!table->is_dropped[i])
            buffer_printf(to, "%*s%*s", (int)table->widths[i], table->columns[i].title, COLUMN_GAP, "");
    buffer_repeat(to, ' ', COLUMN_GAP);
}

void table_add_cells(struct buffer *to, const struct table *table, const struct row *row, bool ascii)
{
    for (int i = 0; i < table->column_count; i++) {
        if (table->is_dropped[i])
            continue;
        const size_t start = to->length;
        cell_text(to, table->view, row, &table->columns[i], ascii);
        align(to, start, table->widths[i]);
    }
    buffer_repeat(to, ' ', COLUMN_GAP);
}

/* A report has no use for a bar, and has room for all else. */
static struct table for_writing(const struct table *table)
{
    struct table written = *table;
    for (int i = 0; i < table->column_count; i++)
        written.is_dropped[i] = table->columns[i].form == FORM_BAR;
    return written;
}

void table_write_titles(struct buffer *to, const struct table *table)
{
    const struct table written = for_writing(table);
    table_add_titles(to, &written);
    buffer_printf(to, "%s\n", table->label_title);
}

void table_write_row(struct buffer *to, const struct table *table, const struct row *row)
{
    const struct table written = for_writing(table);
    table_add_cells(to, &written, row, true);
    buffer_repeat(to, ' ', MIN_OF(row->indent, DEEPEST_WRITTEN_INDENT));
    if (row->indent > DEEPEST_WRITTEN_INDENT)
        buffer_printf(to, "(level %u) ", (unsigned)row->indent / 2 + 1);
    add_row_label(to, table->view, row, SIZE_MAX, false);
    buffer_add_string(to, "\n");
}
