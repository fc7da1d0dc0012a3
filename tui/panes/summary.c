/* The summary in words. Each line leads to its evidence, and a filter key takes the line's category. */
#include "core/present/summary.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

enum { WIDEST = 100 };

struct summary_pane {
    struct pane pane;
    summary lines;
    int width;
};

static const struct summary_line *line_at(const struct pane *pane, uint32_t row)
{
    return &((const struct summary_pane *)pane)->lines.items[row];
}

static int text_width(const struct pane *pane)
{
    return MAX_OF(MIN_OF(pane->browser->screen.width, WIDEST) - 2, 0);
}

static void summary_build(struct pane *pane)
{
    struct summary_pane *own = (struct summary_pane *)pane;
    own->width = text_width(pane);
    own->lines = summary_new(pane->browser->view, (size_t)own->width, pane->browser->ascii);
    pane->list.count = own->lines.count;
}

static void summary_release(struct pane *pane)
{
    summary_free(&((struct summary_pane *)pane)->lines);
}

static void summary_follow_size(struct pane *pane)
{
    if (((struct summary_pane *)pane)->width != text_width(pane)) {
        summary_release(pane);
        summary_build(pane);
    }
}

static uint32_t summary_function_at(const struct pane *pane, uint32_t row)
{
    return line_at(pane, row)->function;
}

static struct text summary_text_at(const struct pane *pane, uint32_t row)
{
    return buffer_text(&line_at(pane, row)->text);
}

static bool summary_subject(const struct pane *pane, struct filter *filter)
{
    const struct summary_line *line = line_at(pane, pane->list.cursor);
    filter->subject = SUBJECT_CATEGORY;
    filter->id = line->category;
    return line->category != NO_ID && !line->names_function;
}

static void summary_draw_row(struct pane *pane, struct pen *pen, uint32_t row, unsigned style)
{
    const struct summary_line *line = line_at(pane, row);
    if (line->is_heading)
        style |= STYLE_BOLD |
                 (line->category != NO_ID && !(style & STYLE_REVERSE) ? STYLE_CATEGORY + line->category : 0);
    pen_put(pen, " ", style);
    draw_searched(pane, pen, buffer_text(&line->text), style);
}

const struct pane_ops summary_pane = {
    .name = "summary",
    .size = sizeof(struct summary_pane),
    .hints = {ACTION_FOLLOW, ACTION_FOCUS, ACTION_DROP, ACTION_BACK},
    .build = summary_build,
    .release = summary_release,
    .follow_selection = summary_follow_size,
    .draw_row = summary_draw_row,
    .function_at = summary_function_at,
    .text_at = summary_text_at,
    .subject = summary_subject,
};
