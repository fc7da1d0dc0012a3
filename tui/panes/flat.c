/* The flat profile. Its cursor is the browser's selection. */
#include "core/present/tables.h"
#include "tui/panes/orders.h"
#include "tui/panes/rows.h"

struct flat {
    struct pane pane;
    /* NULL until the user sorts. It is a title, since columns come and go with the metric. */
    const char *sort_title;
    enum quantity sort_quantity;
    bool is_reversed;
    uint32_t sought; /* the last selection that has no row, so that it is not looked for again */
};

static void release_table(void *table)
{
    table_free(table);
    free(table);
}

static void make_rows(struct flat *flat, const struct view *view)
{
    struct table *table = alloc_zeroed(1, sizeof *table);
    flat_table(table, view, pane_narrowing(&flat->pane)->functions);
    const int by = flat->sort_title ? order_like(table, flat->sort_title, flat->sort_quantity) : NOT_SORTED;
    if (by != NOT_SORTED)
        table_sort(table, by);
    if (flat->is_reversed)
        table_reverse(table);
    pane_set_rows(&flat->pane, table, release_table, table);
    flat->sought = NO_ID;
}

static void flat_update(struct pane *pane, const struct pane_context *context)
{
    struct flat *flat = (struct flat *)pane;
    if (!pane->rows)
        make_rows(flat, context->view);
    if (pane->has_mark || pane_function(pane) == context->selected || flat->sought == context->selected)
        return;
    const uint32_t row = pane_row_of(pane, context->selected, (struct range){0, pane->list.count});
    if (row != NO_ID)
        list_jump(&pane->list, row);
    else
        flat->sought = context->selected;
}

static uint32_t flat_function_at(const struct pane *pane, uint32_t row)
{
    return row < pane->list.count ? pane->table.items.items[row] : NO_ID;
}

static void flat_restore(struct pane *pane, const struct cursor_mark *mark)
{
    const uint32_t row = pane_row_of(pane, mark->function, (struct range){0, pane->list.count});
    list_place(&pane->list, row != NO_ID ? row : 0, mark->offset);
}

static void flat_describe(const struct pane *pane, const struct pane_context *context, struct buffer *title)
{
    (void)context;
    buffer_printf(title, "by %s%s", table_sort_name(&pane->table, pane->table.sorted_by),
                  ((const struct flat *)pane)->is_reversed ? ", reversed" : "");
}

static struct wish flat_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    struct flat *flat = (struct flat *)pane;
    const struct table *table = &pane->table;
    if (request.action == ACTION_REVERSE) {
        flat->is_reversed = !flat->is_reversed;
    } else if (request.action == ACTION_SORT) {
        const int by = request.argument ? order_named(table, request.argument) : order_next(table);
        if (by == NOT_SORTED)
            return (struct wish){WISH_COMPLAIN, .text = "column"};
        flat->sort_title = table_sort_name(table, by);
        flat->sort_quantity = order_quantity(table, by);
        flat->is_reversed = false;
    } else {
        return (struct wish){WISH_PASS};
    }
    make_rows(flat, context->view);
    pane_go_home(pane);
    return (struct wish){WISH_FOLLOW_CURSOR};
}

const struct pane_ops flat_pane = {
    .name = "flat",
    .size = sizeof(struct flat),
    .shown_by = ACTION_FLAT,
    .hints = {ACTION_FOLLOW, ACTION_CALLER, ACTION_CALLEE, ACTION_SUMMARY},
    .header_rows = 1,
    .can_narrow = true,
    .selects = true,
    .update = flat_update,
    .draw = draw_table,
    .describe = flat_describe,
    .function_at = flat_function_at,
    .act = flat_act,
    .restore = flat_restore,
};
