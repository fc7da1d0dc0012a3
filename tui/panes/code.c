#include "tui/panes/code.h"

#include "core/present/tables.h"

void add_source_trouble(struct buffer *to, const struct source_listing *listing, const struct keymap *keymap)
{
    struct buffer consent = {0};
    keymap_hint_or_name(keymap, ACTION_FOLLOW, &consent);
    buffer_add_string(&consent, " asks to open it");
    listing_add_trouble(to, listing, buffer_string(&consent));
    buffer_free(&consent);
}

/* It breaks at blanks, and the last row gets all that is left. */
static void draw_trouble(struct rect rect, struct text trouble, bool ascii)
{
    const size_t width = (size_t)MAX_OF(rect.width - 2, 1);
    for (int row = 0; row < rect.height && trouble.length; row++) {
        const bool is_broken = trouble.length > width && row + 1 < rect.height;
        const size_t blank = is_broken ? text_find_last(text_head(trouble, width + 1), " ") : trouble.length;
        const struct text line =
            text_head(trouble, blank != TEXT_NOT_FOUND ? blank : text_find_byte(trouble, ' '));
        struct pen pen = pen_at(rect, row);
        pen_put(&pen, " ", STYLE_PLAIN);
        pen_write_raw(&pen, line, STYLE_WARNING, ascii);
        trouble = text_from(trouble, line.length + 1);
    }
}

void draw_code(const struct pane *pane, const struct pane_context *context, struct text trouble,
               void (*draw_row)(struct row_pen *out, uint32_t row))
{
    struct rect above = pane_header_rect(pane);
    const bool has_titles = pane->list.count && above.height >= pane->header_rows;
    above.height = pane->list.count ? above.height - has_titles : pane->rect.height - 1;
    draw_trouble(above, trouble, context->ascii);
    if (has_titles)
        draw_table_titles(pane);
    draw_rows(pane, context, draw_row);
}

struct wish step_to_next_hottest(struct pane *pane, struct request request)
{
    if (request.action != ACTION_NEXT_HOTTEST)
        return (struct wish){WISH_PASS};
    uint32_t row = pane->list.cursor;
    struct task task = view_task(pane->table.view, "stepping");
    for (uint32_t left = MAX_OF(request.count, 1); left > 0 && task_goes_on(&task, pane->list.count); left--)
        row = table_next_hottest(&pane->table, row);
    list_jump(&pane->list, row);
    return (struct wish){WISH_NOTHING};
}
