/* The selected function's source, with the cost of each line. */
#include "tui/panes/code.h"

enum { LONGEST_SHOWN = 4096, CODE_COLUMNS = 80 };

static const struct source_listing *listing_of(const struct pane *pane)
{
    return pane_rows(pane);
}

static void release_rows(void *listing)
{
    listing_free(listing);
}

static void source_update(struct pane *pane, const struct pane_context *context)
{
    if (pane->rows && listing_of(pane)->function == context->selected)
        return;
    const struct listing_request request = pane_listing(context, context->selected);
    struct source_listing *listing = listing_new(&request, listing_of(pane));
    pane_set_rows(pane, listing, release_rows, &listing->table);
    pane_set_header(pane,
                    listing->file->lines.count && listing->costs.count && !listing->without_base ? 1 : 2);
    pane->is_private = listing->file->is_private && !listing->file->is_withheld;
    list_place(&pane->list, listing->hottest_row, pane->list.height / 2);
}

static void source_restore(struct pane *pane, const struct cursor_mark *mark)
{
    if (mark->function == listing_of(pane)->function)
        list_place(&pane->list, mark->row, mark->offset);
}

static uint32_t source_function_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return listing_of(pane)->function;
}

static struct text source_text_at(const struct pane *pane, uint32_t row)
{
    return listing_text(listing_of(pane), row);
}

static size_t source_lead_at(const struct pane *pane, uint32_t row)
{
    struct buffer number = {0};
    listing_add_number(&number, listing_of(pane), row);
    const size_t columns = number.length;
    buffer_free(&number);
    return columns;
}

static bool source_is_landmark(const struct pane *pane, uint32_t row)
{
    return pane->table.items.items[row] != NO_ID;
}

static void draw_row(struct row_pen *out, uint32_t number)
{
    const struct row row = table_row(&out->pane->table, number);
    struct buffer text = {0};
    draw_cells(out, &row, listing_of(out->pane)->function, NULL);
    const size_t skip = out->pen.skip;
    out->pen.skip = 0;
    listing_add_number(&text, listing_of(out->pane), number);
    pen_write(&out->pen, buffer_text(&text), out->style | STYLE_FAINT);
    out->pen.skip = skip;
    buffer_cut(&text, 0);
    listing_add_line(&text, text_head(source_text_at(out->pane, number), skip + LONGEST_SHOWN),
                     out->context->ascii);
    draw_searched(out, buffer_text(&text), row.blank ? 0 : STYLE_BOLD);
    buffer_free(&text);
}

static void source_draw(const struct pane *pane, const struct pane_context *context)
{
    struct buffer trouble = {0};
    add_source_trouble(&trouble, listing_of(pane), context->settings->keymap);
    draw_code(pane, context, buffer_text(&trouble), draw_row);
    buffer_free(&trouble);
}

static void source_write(const struct pane *pane, struct buffer *to)
{
    listing_write(to, listing_of(pane), UINT32_MAX);
}

static void source_describe(const struct pane *pane, const struct pane_context *context, struct buffer *title)
{
    (void)context;
    buffer_add(title, text_base_name(text_of(listing_of(pane)->name)));
}

static struct wish source_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    (void)context;
    const struct source_file *file = listing_of(pane)->file;
    if (request.action == ACTION_FOLLOW && file->is_withheld)
        return (struct wish){WISH_CONSENT, .text = buffer_string(&file->path)};
    return step_to_next_hottest(pane, request);
}

const struct pane_ops source_pane = {
    .name = "source",
    .size = sizeof(struct pane),
    .shown_by = ACTION_SOURCE,
    .hints = {ACTION_EDIT, ACTION_CALLER, ACTION_CALLEE, ACTION_ZOOM_PANE},
    .text_columns = CODE_COLUMNS,
    .shows_code = true,
    .update = source_update,
    .draw = source_draw,
    .describe = source_describe,
    .function_at = source_function_at,
    .text_at = source_text_at,
    .lead_at = source_lead_at,
    .is_landmark = source_is_landmark,
    .act = source_act,
    .restore = source_restore,
    .write = source_write,
};
