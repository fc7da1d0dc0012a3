#include "core/present/table.h"

#include "core/base/sort.h"
#include "core/text/escape.h"

enum { DEEPEST_WRITTEN_INDENT = 200 };

/* Past this, a count is written in G or T, which is shorter. */
static const double WIDEST_COUNT = 999999999;

static size_t cell_width(const struct view *view, const struct row *row, const struct column *column)
{
    struct buffer cell = {0};
    cell_text(&cell, view, row, column, true);
    const size_t width = cell.length;
    buffer_free(&cell);
    return width;
}

static size_t usual_width(const struct view *view, const struct column *column, struct extent extent)
{
    const bool is_calls = column->quantity == QUANTITY_CALLS || column->quantity == QUANTITY_CALLS_PER_CALL;
    const bool is_time = view->metric->unit == UNIT_NANOSECONDS, is_size = view->metric->unit == UNIT_BYTES;
    const bool is_change = profile_is_comparison(view->profile) && column->form == FORM_FIGURE;
    const double run = fmax(view->metric->total.on[AFTER], view->metric->total.on[BEFORE]);
    const double cost = is_time || is_size ? run : fmin(run, WIDEST_COUNT);
    const double calls = fmax(extent.most_calls.on[AFTER], extent.most_calls.on[BEFORE]);
    struct row largest = row_new(view, NO_ID);
    largest.self = largest.total = largest.whole = (struct cost){{cost, is_change ? 0 : cost}};
    largest.calls = (struct cost){{calls, is_change ? 0 : calls}};
    largest.all_calls = extent.has_arcs ? largest.calls : COST_UNKNOWN;
    size_t width = cell_width(view, &largest, column);
    if (!is_calls && column->form != FORM_SHARE && !view->scaling.by_share)
        width = MAX_OF(width, (is_time ? strlen("10.0 ms") : is_size ? strlen("10.0 MiB") : 0) + is_change);
    const bool has_tilde = extent.estimated & QUANTITY_BIT(column->quantity) && column->form != FORM_SHARE &&
                           column->form != FORM_BAR;
    width += (size_t)has_tilde + (is_change && !is_calls);
    return MAX_OF(width, strlen(column->title));
}

void table_init(struct table *table, const struct view *view, const struct column *columns,
                struct extent extent)
{
    *table = (struct table){.view = view, .label_title = "function", .sorted_by = NOT_SORTED};
    /* Percentages would be shown twice. */
    const bool has_unit = view->metric->unit != UNIT_PERCENT || profile_is_comparison(view->profile);
    const bool has_shares = view->metric->total.on[AFTER] != 0 && is_known(view->metric->total.on[AFTER]);
    for (const struct column *column = columns; column->title; column++) {
        const bool is_share = column->form == FORM_SHARE || column->form == FORM_BAR;
        if (extent.known & QUANTITY_BIT(column->quantity) &&
            (is_share ? has_shares : has_unit || column->quantity > QUANTITY_TOTAL)) {
            table->usual_widths[table->column_count] = usual_width(view, column, extent);
            table->columns[table->column_count++] = *column;
        }
    }
    table_measure(table, (struct range){0, 0});
}

void table_free(struct table *table)
{
    free(table->items.items);
    table->items = (id_list){0};
}

struct extent table_extent(const struct view *view)
{
    struct extent extent = {.most_calls = COST_UNKNOWN};
    bool self = view->profile->body == BODY_STACKS, total = self;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        self = self || cost_is_known(view->totals->functions[i].self);
        total = total || cost_is_known(view->totals->functions[i].total);
        const struct estimates estimated = function_estimates(view, i);
        if (estimated.total)
            extent.estimated |= QUANTITY_BIT(QUANTITY_TOTAL);
        if (estimated.self && view_lists(view, i))
            extent.estimated |= QUANTITY_BIT(QUANTITY_SELF);
        for (int side = 0; side < SIDES && cost_is_known(view_calls(view, i)); side++)
            extent.most_calls.on[side] = fmax(extent.most_calls.on[side], view_calls(view, i).on[side]);
    }
    const bool calls = cost_is_known(extent.most_calls);
    extent.known = (self ? QUANTITY_BIT(QUANTITY_SELF) : 0) | (total ? QUANTITY_BIT(QUANTITY_TOTAL) : 0) |
                   (calls ? QUANTITY_BIT(QUANTITY_CALLS) | QUANTITY_BIT(QUANTITY_CALLS_PER_CALL) : 0) |
                   (calls && self ? QUANTITY_BIT(QUANTITY_SELF_PER_CALL) : 0) |
                   (calls && total ? QUANTITY_BIT(QUANTITY_TOTAL_PER_CALL) : 0);
    return extent;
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

struct keying {
    const struct table *table;
    uint64_t *keys; /* for each function */
};

static void find_keys(void *context, unsigned part, struct range functions)
{
    (void)part;
    const struct keying *keying = context;
    const struct table *table = keying->table;
    for (uint32_t i = functions.begin; i < functions.end; i++) {
        if (table->sorted_by == SORTED_BY_INDEX) {
            keying->keys[i] = profile_function(table->view->profile, i)->index;
        } else {
            const struct row row = table->make_row(table, i);
            keying->keys[i] =
                key_descending(cell_value(table->view, &row, &table->columns[table->sorted_by]));
        }
    }
}

void table_sort(struct table *table, int by)
{
    table->sorted_by = by;
    if (by == SORTED_BY_NAME) {
        sort_by_name(table);
        return;
    }
    /* The keys are found in the functions' own order, which is that of memory. */
    const uint32_t function_count = table->view->profile->functions.count;
    struct keying keying = {table, alloc_zeroed(function_count, sizeof *keying.keys)};
    parallel_for((struct range){0, function_count}, find_keys, &keying, NULL);
    struct keyed *order = alloc(table->items.count, sizeof *order);
    for (uint32_t i = 0; i < table->items.count; i++)
        order[i] = (struct keyed){keying.keys[table->items.items[i]], table->items.items[i]};
    free(keying.keys);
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

void table_measure(struct table *table, struct range rows)
{
    memcpy(table->widths, table->usual_widths, sizeof table->widths);
    for (uint32_t i = rows.begin; i < rows.end; i++) {
        const struct row row = table_row(table, i);
        for (int column = 0; column < table->column_count; column++) {
            const size_t width = cell_width(table->view, &row, &table->columns[column]);
            table->widths[column] = MAX_OF(table->widths[column], width);
        }
    }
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

/* A report has no use for a bar, and has room for all else. */
static bool is_shown(const struct table *table, int column, bool in_report)
{
    return in_report ? table->columns[column].form != FORM_BAR : !table->is_dropped[column];
}

static void add_titles(struct buffer *to, const struct table *table, bool in_report)
{
    for (int i = 0; i < table->column_count; i++)
        if (is_shown(table, i, in_report))
            buffer_printf(to, "%*s%*s", (int)table->widths[i], table->columns[i].title, COLUMN_GAP, "");
    buffer_repeat(to, ' ', COLUMN_GAP);
}

static void add_cells(struct buffer *to, const struct table *table, const struct row *row, bool ascii,
                      bool in_report)
{
    for (int i = 0; i < table->column_count; i++) {
        if (!is_shown(table, i, in_report))
            continue;
        const size_t start = to->length;
        cell_text(to, table->view, row, &table->columns[i], ascii);
        align(to, start, table->widths[i]);
    }
    buffer_repeat(to, ' ', COLUMN_GAP);
}

void table_add_titles(struct buffer *to, const struct table *table)
{
    add_titles(to, table, false);
}

void table_add_cells(struct buffer *to, const struct table *table, const struct row *row, bool ascii)
{
    add_cells(to, table, row, ascii, false);
}

void table_write_titles(struct buffer *to, const struct table *table)
{
    add_titles(to, table, true);
    buffer_printf(to, "%s\n", table->label_title);
}

void table_write_row(struct buffer *to, const struct table *table, const struct row *row)
{
    add_cells(to, table, row, true, true);
    buffer_repeat(to, ' ', MIN_OF(row->indent, DEEPEST_WRITTEN_INDENT));
    if (row->indent > DEEPEST_WRITTEN_INDENT)
        buffer_printf(to, "(level %u) ", (unsigned)row->indent / 2 + 1);
    add_row_label(to, table->view, row, SIZE_MAX, false);
    buffer_add_string(to, "\n");
}
