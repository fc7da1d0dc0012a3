/* The flat profile. Its cursor is the browser's selection. */
#include "tui/panes/panes.h"

#include "core/present/tables.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

struct flat {
    struct pane pane;
    struct table table;
    const char
        *sort_title; /* NULL until the user sorts; a title, since columns come and go with the metric */
    enum quantity sort_quantity;
    bool is_reversed;
    uint32_t sought; /* the last selection that has no row, so that it is not looked for again */
};

static bool can_sort_by(const struct table *table, int by)
{
    if (by < 0)
        return true;
    /* A share sorts as its figure does, so it counts only where it stands alone. */
    for (int i = 0; i < table->column_count && table->columns[by].form == FORM_SHARE; i++)
        if (table->columns[i].form == FORM_FIGURE &&
            table->columns[i].quantity == table->columns[by].quantity)
            return false;
    return table->columns[by].form != FORM_BAR;
}

static int next_order(const struct table *table, int by)
{
    do
        by = by == SORTED_BY_NAME ? SORTED_BY_INDEX : by < 0 ? 0 : by + 1;
    while (by >= 0 && by < table->column_count && !can_sort_by(table, by));
    return by < table->column_count ? by : SORTED_BY_NAME;
}

static void flat_build(struct pane *pane)
{
    struct flat *flat = (struct flat *)pane;
    struct table *table = pane->table = &flat->table;
    flat_table(table, pane->browser->view, pane->narrowing.functions);
    for (int by = SORTED_BY_INDEX; by < table->column_count && flat->sort_title; by++)
        if (strcmp(table_sort_name(table, by), flat->sort_title) == 0 &&
            (by < 0 || table->columns[by].quantity == flat->sort_quantity))
            table_sort(table, by);
    if (flat->is_reversed)
        table_reverse(table);
    pane->list.count = table->items.count;
    flat->sought = NO_ID;
}

static void flat_release(struct pane *pane)
{
    table_free(pane->table);
}

static uint32_t flat_function_at(const struct pane *pane, uint32_t row)
{
    return row < pane->list.count ? pane->table->items.items[row] : NO_ID;
}

static void flat_follow_selection(struct pane *pane)
{
    struct flat *flat = (struct flat *)pane;
    const uint32_t selected = pane->browser->selected;
    if (pane_function(pane) == selected || flat->sought == selected)
        return;
    const uint32_t row = pane_row_of(pane, selected, (struct range){0, pane->list.count});
    if (row != NO_ID)
        list_jump(&pane->list, row);
    else
        flat->sought = selected;
}

static void flat_moved(struct pane *pane)
{
    browser_select(pane->browser, pane_function(pane));
}

static void flat_restore(struct pane *pane, const struct place *place)
{
    const uint32_t row = pane_row_of(pane, place->function, (struct range){0, pane->list.count});
    list_place(&pane->list, row != NO_ID ? row : 0, place->offset);
}

static void flat_describe(const struct pane *pane, struct buffer *to)
{
    buffer_printf(to, "by %s%s", table_sort_name(pane->table, pane->table->sorted_by),
                  ((const struct flat *)pane)->is_reversed ? ", reversed" : "");
}

static int order_named(const struct table *table, const char *name)
{
    for (int by = SORTED_BY_INDEX; by < table->column_count; by++) {
        struct text title = text_of(table_sort_name(table, by));
        if (text_is(title, name) || (scan_literal(&title, "+/- ") && text_is(title, name)))
            return by;
    }
    return NOT_SORTED;
}

void flat_sort(struct pane *pane, struct request request)
{
    struct flat *flat = (struct flat *)pane_ready(pane);
    const struct table *table = pane->table;
    if (request.action == ACTION_REVERSE) {
        flat->is_reversed = !flat->is_reversed;
    } else {
        const int by =
            request.argument ? order_named(table, request.argument) : next_order(table, table->sorted_by);
        if (by == NOT_SORTED) {
            browser_complain(pane->browser, "there is no column '%s'", request.argument);
            return;
        }
        flat->sort_title = table_sort_name(table, by);
        flat->sort_quantity = by >= 0 ? table->columns[by].quantity : QUANTITY_COUNT;
        flat->is_reversed = false;
    }
    pane_invalidate(pane);
    pane->has_place = false;
    pane->list.cursor = 0;
    flat_build(pane);
    pane->is_built = true;
    flat_moved(pane);
}

void flat_list_orders(struct pane *pane, name_list *names)
{
    const struct table *table = pane_ready(pane)->table;
    for (int by = SORTED_BY_INDEX; by < table->column_count; by++)
        if (can_sort_by(table, by))
            array_push(names, table_sort_name(table, by));
}

const struct pane_ops flat_pane = {
    .name = "flat",
    .size = sizeof(struct flat),
    .hints = {ACTION_FOLLOW, ACTION_CALLER, ACTION_CALLEE, ACTION_SUMMARY},
    .can_narrow = true,
    .build = flat_build,
    .release = flat_release,
    .follow_selection = flat_follow_selection,
    .draw_header = draw_table_titles,
    .draw_row = draw_table_row,
    .describe = flat_describe,
    .function_at = flat_function_at,
    .moved = flat_moved,
    .restore = flat_restore,
};
