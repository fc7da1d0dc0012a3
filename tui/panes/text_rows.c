#include "tui/panes/text_rows.h"

#include "tui/panes/rows.h"

struct buffer *text_rows_add(text_rows *rows)
{
    array_push(rows, (struct buffer){0});
    return &array_last(rows);
}

static void release_rows(void *argument)
{
    text_rows *rows = argument;
    for (uint32_t i = 0; i < rows->count; i++)
        buffer_free(&rows->items[i]);
    free(rows->items);
    free(rows);
}

void pane_set_text_rows(struct pane *pane, text_rows rows)
{
    text_rows *held = alloc(1, sizeof *held);
    *held = rows;
    pane_set_rows(pane, held, release_rows, NULL);
    pane->list.count = rows.count;
}

struct text text_rows_at(const struct pane *pane, uint32_t row)
{
    return buffer_text(&((const text_rows *)pane_rows(pane))->items[row]);
}

bool text_rows_is_heading(const struct pane *pane, uint32_t row)
{
    return text_rows_at(pane, row).length > 0 && !text_starts(text_rows_at(pane, row), " ");
}

static void draw_row(struct row_pen *out, uint32_t row)
{
    draw_gutter(out);
    draw_searched(out, text_rows_at(out->pane, row), text_rows_is_heading(out->pane, row) ? STYLE_BOLD : 0);
}

void text_rows_draw(const struct pane *pane, const struct pane_context *context)
{
    draw_rows(pane, context, draw_row);
}
