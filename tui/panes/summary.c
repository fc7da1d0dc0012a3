/* The summary in words. Each line leads to its evidence, and a filter key takes the line's category. */
#include "core/present/summary.h"
#include "tui/panes/rows.h"

enum { WIDEST = 100 };

struct summary_pane {
    struct pane pane;
    int width; /* that its lines are wrapped to */
};

static const struct summary_line *line_at(const struct pane *pane, uint32_t row)
{
    return &((const summary *)pane_rows(pane))->items[row];
}

static void release_rows(void *lines)
{
    summary_free(lines);
    free(lines);
}

static void summary_update(struct pane *pane, const struct pane_context *context)
{
    struct summary_pane *own = (struct summary_pane *)pane;
    const int width = MAX_OF(MIN_OF(pane->rect.width, WIDEST) - 2, 0);
    if (pane->rows && own->width == width)
        return;
    own->width = width;
    summary *lines = alloc(1, sizeof *lines);
    *lines = summary_new(context->view, (size_t)width, context->ascii);
    pane_set_rows(pane, lines, release_rows, NULL);
    pane->list.count = lines->count;
}

static uint32_t summary_function_at(const struct pane *pane, uint32_t row)
{
    return row < pane->list.count ? line_at(pane, row)->function : NO_ID;
}

static struct text summary_text_at(const struct pane *pane, uint32_t row)
{
    return buffer_text(&line_at(pane, row)->text);
}

static bool summary_is_landmark(const struct pane *pane, uint32_t row)
{
    return row == 0 || line_at(pane, row - 1)->text.length == 0;
}

static struct wish summary_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    (void)context;
    const struct summary_line *line = line_at(pane, pane->list.cursor);
    if (line->shift.is_wanted && (request.action == ACTION_FOLLOW || request.action == ACTION_SHARES))
        return (struct wish){WISH_SHIFT, .function = line->function, .shift = line->shift};
    if (!request_filters_by_row(request) || line->category == NO_ID || line->names_function)
        return (struct wish){WISH_PASS};
    return (struct wish){WISH_FILTER, {.subject = SUBJECT_CATEGORY, .id = line->category}};
}

static void draw_row(struct row_pen *out, uint32_t row)
{
    const struct summary_line *line = line_at(out->pane, row);
    const unsigned colour = line->category != NO_ID ? STYLE_CATEGORY + line->category : STYLE_PLAIN;
    draw_gutter(out);
    draw_searched(out, buffer_text(&line->text), line->is_heading ? STYLE_BOLD | colour : 0);
}

static void summary_draw(const struct pane *pane, const struct pane_context *context)
{
    draw_rows(pane, context, draw_row);
}

const struct pane_ops summary_pane = {
    .name = "summary",
    .size = sizeof(struct summary_pane),
    .role = ROLE_PAGE,
    .shown_by = ACTION_SUMMARY,
    .hints = {ACTION_FOLLOW, ACTION_FOCUS, ACTION_DROP, ACTION_BACK},
    .update = summary_update,
    .draw = summary_draw,
    .function_at = summary_function_at,
    .text_at = summary_text_at,
    .is_landmark = summary_is_landmark,
    .act = summary_act,
};
