#include "core/present/table.h"

#include <assert.h>

#include "core/base/ids.h"
#include "core/base/sort.h"
#include "core/text/escape.h"

enum { DEEPEST_WRITTEN_INDENT = 200, FAIR_LABEL_PERCENT = 30 };
enum { STEPS_TO_MAKE_ROW = 4, STEPS_TO_WRITE_ROW = 32, BATCH_ROWS = 32 };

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

/* The width of a figure just large enough to need a larger unit. */
static size_t least_width(enum unit unit)
{
    if (unit == UNIT_NANOSECONDS)
        return strlen("10.0 ms");
    return unit == UNIT_BYTES ? strlen("10.0 MiB") : 0;
}

static size_t usual_width(const struct view *view, const struct column *column, struct extent extent)
{
    const bool is_calls = column->quantity == QUANTITY_CALLS || column->quantity == QUANTITY_CALLS_PER_CALL;
    const bool is_time = view->metric->unit == UNIT_NANOSECONDS, is_size = view->metric->unit == UNIT_BYTES;
    const bool is_change = profile_has(view->profile, HAS_TWO_SIDES) && column->form == FORM_FIGURE;
    const double run = fmax(view->metric->total.on[AFTER], view->metric->total.on[BEFORE]);
    const double cost = is_time || is_size ? run : fmin(run, WIDEST_COUNT);
    const double calls = fmax(extent.most_calls.on[AFTER], extent.most_calls.on[BEFORE]);
    struct row largest = row_new(view, NO_ID);
    largest.self = largest.total = largest.whole = (struct cost){{cost, is_change ? 0 : cost}};
    if (column->quantity == QUANTITY_CHILDREN)
        largest.self = (struct cost){0};
    largest.calls = (struct cost){{calls, is_change ? 0 : calls}};
    largest.all_calls = extent.has_arcs ? largest.calls : COST_UNKNOWN;
    size_t width = cell_width(view, &largest, column);
    if (!is_calls && column->form != FORM_SHARE && column->form != FORM_BAR && !view->scaling.by_share)
        width = MAX_OF(width, least_width(view->metric->unit) + is_change);
    const bool has_tilde = extent.estimated & QUANTITY_BIT(column->quantity) && column->form != FORM_SHARE &&
                           column->form != FORM_BAR;
    width += (size_t)has_tilde + (is_change && !is_calls);
    return MAX_OF(width, strlen(column->title));
}

static bool is_worth_showing(const struct view *view, const struct column *column)
{
    const double run = view->metric->total.on[AFTER];
    if (column->form == FORM_SHARE || column->form == FORM_BAR)
        return run != 0 && is_known(run);
    /* Percentages would be shown twice. */
    const bool is_cost = column->quantity == QUANTITY_SELF || column->quantity == QUANTITY_TOTAL;
    return !is_cost || view->metric->unit != UNIT_PERCENT || profile_has(view->profile, HAS_TWO_SIDES);
}

static struct column retitled(const struct view *view, struct column column)
{
    if ((column.form == FORM_BEFORE || column.form == FORM_AFTER) && view_time_choice(view).is_against_rest)
        column.title = column.form == FORM_BEFORE ? "rest" : "range";
    return column;
}

void table_init(struct table *table, const struct view *view, const struct column *columns,
                struct extent extent)
{
    *table =
        (struct table){.view = view, .label_title = field_word(view->grouped_by), .sorted_by = NOT_SORTED};
    for (const struct column *column = columns; column->title; column++) {
        if (extent.known & QUANTITY_BIT(column->quantity) && is_worth_showing(view, column)) {
            assert(table->column_count < MOST_COLUMNS);
            table->usual_widths[table->column_count] = usual_width(view, column, extent);
            table->columns[table->column_count++] = retitled(view, *column);
        }
    }
    table_measure(table, (struct range){0, 0});
}

void table_free(struct table *table)
{
    free(table->items.items);
    table->items = (id_list){0};
}

static unsigned known_quantities(bool self, bool total, bool calls)
{
    unsigned known = calls ? QUANTITY_BIT(QUANTITY_CALLS) | QUANTITY_BIT(QUANTITY_CALLS_PER_CALL) : 0;
    if (self)
        known |= QUANTITY_BIT(QUANTITY_SELF) | (calls ? QUANTITY_BIT(QUANTITY_SELF_PER_CALL) : 0);
    if (total)
        known |= QUANTITY_BIT(QUANTITY_TOTAL) | (calls ? QUANTITY_BIT(QUANTITY_TOTAL_PER_CALL) : 0);
    return known;
}

struct extent table_extent(const struct view *view)
{
    struct extent extent = {.most_calls = COST_UNKNOWN};
    bool self = profile_has(view->profile, HAS_STACKS), total = self;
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
    extent.known = known_quantities(self, total, cost_is_known(extent.most_calls));
    return extent;
}

static void sort_by_name(const struct table *table, struct keyed *order, struct task *task)
{
    const char **names = profile_names(table->view->profile);
    sort_by_string(order, table->items.count, names, task);
    free((void *)names);
}

struct keying {
    const struct table *table;
    int by;
    uint64_t *keys; /* for each function */
};

static void find_keys(void *context, unsigned part, struct range functions, struct task *task)
{
    (void)part;
    const struct keying *keying = context;
    const struct table *table = keying->table;
    for (uint32_t i = functions.begin; i < functions.end && task_goes_on(task, STEPS_TO_MAKE_ROW); i++) {
        if (keying->by == SORTED_BY_INDEX) {
            keying->keys[i] = profile_function(table->view->profile, i)->index;
        } else {
            const struct row row = table->make_row(table, i);
            keying->keys[i] = key_descending(cell_value(table->view, &row, &table->columns[keying->by]));
        }
    }
}

/* The keys are found in the functions' own order, which is that of memory. */
static void sort_by_number(const struct table *table, int by, struct keyed *order, struct task *task)
{
    const uint32_t function_count = table->view->profile->functions.count;
    struct keying keying = {table, by, alloc_zeroed(function_count, sizeof *keying.keys)};
    const unsigned parts = parallel_parts(task, (uint64_t)function_count * STEPS_TO_MAKE_ROW, 0);
    parallel_run((struct parallel_loop){{0, function_count}, parts, find_keys, &keying}, task);
    for (uint32_t i = 0; i < table->items.count && task_goes_on(task, 1); i++)
        order[i].key = keying.keys[order[i].id];
    free(keying.keys);
    sort_keyed_in_task(order, table->items.count, task);
}

bool table_sort(struct table *table, int by)
{
    assert(by != NOT_SORTED && by < table->column_count);
    struct task task = view_task(table->view, "sorting");
    struct keyed *order = alloc_zeroed(table->items.count, sizeof *order);
    for (uint32_t i = 0; i < table->items.count && task_goes_on(&task, 1); i++)
        order[i].id = table->items.items[i];
    if (by == SORTED_BY_NAME)
        sort_by_name(table, order, &task);
    else
        sort_by_number(table, by, order, &task);
    if (!task.is_cancelled) {
        table->sorted_by = by;
        for (uint32_t i = 0; i < table->items.count; i++)
            table->items.items[i] = order[i].id;
    }
    free(order);
    return !task.is_cancelled;
}

void table_reverse(struct table *table)
{
    ids_reverse(table->items.items, table->items.count);
}

const char *table_sort_name(const struct table *table, int by)
{
    if (by >= 0)
        return table->columns[by].title;
    return by == SORTED_BY_NAME ? "name" : "index";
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

/* The least needed of the columns that are left, or NOT_SORTED. The one that is sorted by goes last. */
static int weakest_column(const struct table *table)
{
    int weakest = NOT_SORTED;
    for (int i = 0; i < table->column_count; i++) {
        if (table->is_dropped[i])
            continue;
        if (weakest == NOT_SORTED || weakest == table->sorted_by ||
            (i != table->sorted_by && table->columns[i].priority < table->columns[weakest].priority))
            weakest = i;
    }
    return weakest;
}

static size_t label_room(const struct table *table, size_t width)
{
    for (int i = 0; i < table->column_count; i++)
        width -= table->is_dropped[i] ? 0 : MIN_OF(table->widths[i] + COLUMN_GAP, width);
    return width;
}

static size_t gives_way_to(const struct table *table, int column, size_t width, struct label_width wanted)
{
    const int priority = table->columns[column].priority;
    if (priority >= ESSENTIAL || column == table->sorted_by)
        return MIN_OF(wanted.needed, width * FAIR_LABEL_PERCENT / 100);
    return priority >= USEFUL ? wanted.needed : wanted.liked;
}

size_t table_fit(struct table *table, size_t width, struct label_width wanted)
{
    memset(table->is_dropped, 0, sizeof table->is_dropped);
    for (int weakest; (weakest = weakest_column(table)) != NOT_SORTED;) {
        if (label_room(table, width) >= gives_way_to(table, weakest, width, wanted))
            break;
        /* Columns of one priority make sense only together, as a before and an after do. */
        for (int i = 0; i < table->column_count; i++)
            table->is_dropped[i] |=
                i == weakest ||
                (i != table->sorted_by && table->columns[i].priority == table->columns[weakest].priority);
    }
    return label_room(table, width);
}

void table_add_title(struct buffer *to, const struct table *table, int column)
{
    buffer_printf(to, "%*s", (int)table->widths[column], table->columns[column].title);
}

void table_add_cell(struct buffer *to, const struct table *table, const struct row *row, int column,
                    bool ascii)
{
    static const char spaces[] = "                                ";
    const size_t start = to->length;
    cell_text(to, table->view, row, &table->columns[column], ascii);
    const size_t used = text_columns(text_from(buffer_text(to), start));
    if (used < table->widths[column])
        buffer_splice(to, start, 0, text_head(text_of(spaces), table->widths[column] - used));
}

/* A report has no use for a bar, and has room for all else. */
void table_write_cells(struct buffer *to, const struct table *table, const struct row *row)
{
    for (int i = 0; i < table->column_count; i++) {
        if (table->columns[i].form == FORM_BAR)
            continue;
        if (row)
            table_add_cell(to, table, row, i, true);
        else
            table_add_title(to, table, i);
        buffer_add_string(to, " ");
    }
    buffer_add_string(to, " ");
}

void table_write_titles(struct buffer *to, const struct table *table)
{
    table_write_cells(to, table, NULL);
    buffer_printf(to, "%s\n", table->label_title);
}

void table_write_indent(struct buffer *to, const struct row *row)
{
    buffer_repeat(to, ' ', MIN_OF(row->indent, DEEPEST_WRITTEN_INDENT));
    if (row->indent > DEEPEST_WRITTEN_INDENT)
        buffer_printf(to, "(level %u) ", (unsigned)row->indent / 2 + 1);
}

void table_write_row(struct buffer *to, const struct table *table, const struct row *row)
{
    table_write_cells(to, table, row);
    table_write_indent(to, row);
    add_row_label(to, table->view, row, SIZE_MAX, false);
    buffer_add_string(to, "\n");
}

struct written_rows {
    const struct table *table;
    struct buffer texts[MOST_PARTS];
};

/* Rows lie all over memory. When several are made before any is written, they are fetched together. */
static void write_batch(struct buffer *to, const struct table *table, struct range numbers)
{
    struct row rows[BATCH_ROWS];
    const uint32_t count = range_length(numbers);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = table_row(table, numbers.begin + i);
    for (uint32_t i = 0; i < count; i++)
        if (rows[i].function != NO_ID)
            __builtin_prefetch(profile_function(table->view->profile, rows[i].function)->name);
    for (uint32_t i = 0; i < count; i++)
        table_write_row(to, table, &rows[i]);
}

static void write_part(void *context, unsigned part, struct range rows, struct task *task)
{
    (void)task;
    struct written_rows *written = context;
    struct buffer text = {0};
    for (uint32_t at = rows.begin; at < rows.end; at += BATCH_ROWS)
        write_batch(&text, written->table, (struct range){at, MIN_OF(at + BATCH_ROWS, rows.end)});
    written->texts[part] = text;
}

void table_write_rows(struct buffer *to, const struct table *table, struct range rows)
{
    struct task task = {0};
    struct written_rows written = {table};
    const unsigned parts = parallel_parts(&task, (uint64_t)range_length(rows) * STEPS_TO_WRITE_ROW, 0);
    parallel_run((struct parallel_loop){rows, parts, write_part, &written, .is_in_order = true}, &task);
    for (unsigned part = 0; part < parts; part++) {
        buffer_add(to, buffer_text(&written.texts[part]));
        buffer_free(&written.texts[part]);
    }
}
