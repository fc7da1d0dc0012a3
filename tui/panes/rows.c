#include "tui/panes/rows.h"

#include "core/text/escape.h"
#include "tui/browser/browser.h"

/* Names keep this part of a pane's width, or this many columns if that is less. */
enum { LABEL_PERCENT = 36, ROOMY_LABEL = 48 };

void draw_table_titles(struct pane *pane, struct rect rect)
{
    struct table *table = pane->table;
    struct pen pen = pen_at(rect, rect.height - 1);
    pen_put(&pen, " ", STYLE_PLAIN);
    const size_t width = (size_t)MAX_OF(rect.width - 1, 0);
    table_measure(table, list_visible(&pane->list));
    table_fit(table, width - MIN_OF(width * LABEL_PERCENT / 100, ROOMY_LABEL));
    struct buffer titles = {0};
    table_add_titles(&titles, table);
    buffer_add_string(&titles, table->label_title);
    pen_write(&pen, buffer_text(&titles), STYLE_FAINT);
    buffer_free(&titles);
}

void draw_cells(const struct pane *pane, struct pen *pen, const struct row *row, const char *gutter,
                unsigned style)
{
    struct buffer cells = {0};
    table_add_cells(&cells, pane->table, row, pane->browser->ascii);
    pen_put(pen, gutter, style);
    pen_write(pen, buffer_text(&cells), style);
    buffer_free(&cells);
}

static unsigned match_style(unsigned style)
{
    return style & STYLE_REVERSE ? style | STYLE_BOLD | STYLE_UNDERLINE : STYLE_WARNING | STYLE_REVERSE;
}

static const struct search *highlighted(const struct pane *pane)
{
    return pane->browser->shows_matches ? &pane->browser->search : &pane->narrowing;
}

bool draw_searched(const struct pane *pane, struct pen *pen, struct text text, unsigned style)
{
    const struct search *search = highlighted(pane);
    bool found = false;
    for (size_t at; pen_room(pen) && (at = search_in(search, text)) != TEXT_NOT_FOUND; found = true) {
        pen_write(pen, text_head(text, at), style);
        pen_write(pen, text_head(text_from(text, at), search->text.length), match_style(style));
        text = text_from(text, at + search->text.length);
    }
    pen_write(pen, text, style);
    return found;
}

void draw_label(const struct pane *pane, struct pen *pen, const struct row *row, unsigned style)
{
    struct buffer label = {0};
    add_row_label(&label, pane->browser->view, row, pen_room(pen), pane->browser->ascii);
    struct pen start = *pen;
    /* What matched may be in a part of the name that there is no room for. */
    if (!draw_searched(pane, pen, buffer_text(&label), style) &&
        search_matches(highlighted(pane), row->function))
        pen_write(&start, buffer_text(&label), match_style(style));
    buffer_free(&label);
}

void draw_table_row(struct pane *pane, struct pen *pen, uint32_t row, unsigned style)
{
    const struct row figures = table_row(pane->table, row);
    draw_cells(pane, pen, &figures, " ", style);
    draw_label(pane, pen, &figures, style);
}
