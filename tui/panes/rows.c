#include "tui/panes/rows.h"

#include "core/text/escape.h"
#include "core/text/shorten.h"

enum { START_NAME_COLUMNS = 24 };

void draw_rows(const struct pane *pane, const struct pane_context *context,
               void (*draw_row)(struct row_pen *out, uint32_t row))
{
    const struct range rows = list_visible(&pane->list);
    const unsigned cursor_style = context->has_focus ? STYLE_REVERSE : STYLE_BOLD;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const unsigned style = row == pane->list.cursor ? cursor_style : STYLE_PLAIN;
        struct row_pen out = {pane, context, pen_at(pane_list_rect(pane), (int)(row - rows.begin)), style};
        draw_row(&out, row);
        if (style & STYLE_REVERSE)
            pen_repeat(&out.pen, " ", SIZE_MAX, style);
    }
}

void draw_table_titles(const struct pane *pane)
{
    const struct rect rect = pane_header_rect(pane);
    struct pen pen = pen_at(rect, rect.height - 1);
    pen_put(&pen, " ", STYLE_PLAIN);
    struct buffer titles = {0};
    table_add_titles(&titles, &pane->table);
    buffer_add_string(&titles, pane->table.label_title);
    pen_write(&pen, buffer_text(&titles), STYLE_FAINT);
    buffer_free(&titles);
}

void draw_cells(struct row_pen *out, const struct row *row, const char *gutter)
{
    struct buffer cells = {0};
    table_add_cells(&cells, &out->pane->table, row, out->context->ascii);
    pen_put(&out->pen, gutter, out->style);
    pen_write(&out->pen, buffer_text(&cells), out->style);
    buffer_free(&cells);
}

static unsigned match_style(unsigned style)
{
    return style & STYLE_REVERSE ? style | STYLE_BOLD | STYLE_UNDERLINE : STYLE_WARNING | STYLE_REVERSE;
}

static const struct search *highlighted(const struct row_pen *out)
{
    static const struct search nothing;
    if (out->context->highlighted)
        return out->context->highlighted;
    /* Every row that is left is in that module, file or package, and no part of its name shows it. */
    return pane_narrowing(out->pane)->is_by_field ? &nothing : pane_narrowing(out->pane);
}

bool draw_searched(struct row_pen *out, struct text text, unsigned added_style)
{
    const struct search *search = highlighted(out);
    const unsigned style = out->style | added_style;
    struct pen *pen = &out->pen;
    bool found = false;
    while (pen_room(pen)) {
        const size_t at = search_in(search, text);
        if (at == TEXT_NOT_FOUND)
            break;
        pen_write(pen, text_head(text, at), style);
        pen_write(pen, text_head(text_from(text, at), search->text.length), match_style(style));
        text = text_from(text, at + search->text.length);
        found = true;
    }
    pen_write(pen, text, style);
    return found;
}

void draw_label(struct row_pen *out, const struct row *row, unsigned added_style)
{
    struct buffer label = {0};
    add_row_label(&label, out->context->view, row, pen_room(&out->pen), out->context->ascii);
    struct pen start = out->pen;
    /* What matched may be in a part of the name that there is no room for. */
    if (!draw_searched(out, buffer_text(&label), added_style) &&
        search_matches(highlighted(out), row->function))
        pen_write(&start, buffer_text(&label), match_style(out->style | added_style));
    buffer_free(&label);
}

static void draw_table_row(struct row_pen *out, uint32_t number)
{
    const struct row row = table_row(&out->pane->table, number);
    draw_cells(out, &row, " ");
    pen_repeat(&out->pen, " ", row.indent, out->style);
    draw_label(out, &row, 0);
}

void draw_table(const struct pane *pane, const struct pane_context *context)
{
    draw_table_titles(pane);
    draw_rows(pane, context, draw_table_row);
}

void describe_tree(const struct pane *pane, const struct pane_context *context, struct buffer *title)
{
    const struct tree *tree = pane_tree(pane);
    const struct profile *profile = context->view->profile;
    buffer_add_string(title, tree->way == CALLEES ? "top-down" : "bottom-up");
    if (tree->start != NO_ID) {
        buffer_add_string(title, " from ");
        shorten_name(title, profile_function(profile, tree->start)->name, START_NAME_COLUMNS, context->ascii);
    }
    if (!profile_has(profile, HAS_PATH_COSTS))
        buffer_add_string(title, ", ~ estimated");
}
