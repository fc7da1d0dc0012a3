/* The selected function's source, with the cost of each line. */
#include <stdio.h>

#include "core/base/scan.h"
#include "core/text/escape.h"
#include "tui/panes/listing.h"
#include "tui/panes/rows.h"

enum { TAB_COLUMNS = 4, LONGEST_SHOWN = 4096, CODE_COLUMNS = 80 };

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
    struct source_listing *listing = listing_new(context, context->selected, listing_of(pane));
    pane_set_rows(pane, listing, release_rows, &listing->table);
    pane_set_header(pane, listing->file->lines.count && listing->costs.count ? 1 : 2);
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

/* As many digits as the last line's number has. */
static int number_columns(const struct pane *pane)
{
    const uint32_t lines = listing_of(pane)->file->lines.count;
    return lines > 0 && lines == pane->list.count ? MAX_OF(snprintf(NULL, 0, "%u", (unsigned)lines), 4) : 5;
}

static void add_line(struct buffer *to, struct text line, bool ascii)
{
    for (struct text piece; scan_until(&line, "\t", &piece);) {
        const size_t start = to->length;
        escape_text(to, piece, ascii);
        buffer_repeat(to, ' ', TAB_COLUMNS - text_columns(text_from(buffer_text(to), start)) % TAB_COLUMNS);
    }
    escape_text(to, line, ascii);
}

static void add_number(struct buffer *to, const struct pane *pane, uint32_t row)
{
    buffer_printf(to, "%*u  ", number_columns(pane), (unsigned)listing_line_number(listing_of(pane), row));
}

static size_t source_lead_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return (size_t)number_columns(pane) + COLUMN_GAP;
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
    add_number(&text, out->pane, number);
    pen_write(&out->pen, buffer_text(&text), out->style | STYLE_FAINT);
    out->pen.skip = skip;
    buffer_cut(&text, 0);
    add_line(&text, text_head(source_text_at(out->pane, number), skip + LONGEST_SHOWN), out->context->ascii);
    draw_searched(out, buffer_text(&text), row.blank ? 0 : STYLE_BOLD);
    buffer_free(&text);
}

static void source_draw(const struct pane *pane, const struct pane_context *context)
{
    const struct rect header = pane_header_rect(pane);
    struct buffer trouble = {0};
    listing_add_trouble(listing_of(pane), context->settings->keymap, &trouble);
    if (trouble.length) {
        struct pen pen = pen_at(header, 0);
        pen_put(&pen, " ", STYLE_PLAIN);
        pen_write_raw(&pen, buffer_text(&trouble), STYLE_WARNING, context->ascii);
    }
    buffer_free(&trouble);
    if (pane->list.count && header.height >= pane->header_rows)
        draw_table_titles(pane);
    draw_rows(pane, context, draw_row);
}

static void source_write(const struct pane *pane, struct buffer *to)
{
    struct table table = listing_of(pane)->table;
    const uint32_t count = pane->list.count;
    table_measure(&table, (struct range){0, count});
    table_write_cells(to, &table, NULL);
    escape_text(to, text_of(listing_of(pane)->name), false);
    struct task task = view_task(table.view, "writing");
    for (uint32_t i = 0; i < count && task_goes_on(&task, ROW_STEPS); i++) {
        const struct row row = table_row(&table, i);
        buffer_add_string(to, "\n");
        table_write_cells(to, &table, &row);
        add_number(to, pane, i);
        add_line(to, source_text_at(pane, i), false);
    }
    buffer_add_string(to, "\n");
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
    return (struct wish){WISH_PASS};
}

const struct pane_ops source_pane = {
    .name = "source",
    .size = sizeof(struct pane),
    .shown_by = ACTION_SOURCE,
    .hints = {ACTION_EDIT, ACTION_CALLER, ACTION_CALLEE, ACTION_ZOOM_PANE},
    .text_columns = CODE_COLUMNS,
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
