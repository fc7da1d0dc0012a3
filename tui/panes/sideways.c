#include "tui/panes/sideways.h"

#include "core/present/captions.h"
#include "core/text/escape.h"

enum { STEP = 8 };

static size_t first_step(const struct pane *pane)
{
    return pane_lists_functions(pane) ? STEP : 0;
}

size_t sideways_skip(const struct pane *pane)
{
    return pane->sideways - MIN_OF(first_step(pane), pane->sideways);
}

/* A tab is counted as its escape is, which is as wide as it can be. */
static size_t label_columns(const struct pane *pane, const struct pane_context *context, uint32_t row)
{
    struct buffer text = {0};
    struct caption caption = {pane_function_at(pane, row), SIZE_MAX};
    if (pane->ops->text_at)
        escape_text(&text, pane->ops->text_at(pane, row), context->ascii);
    else
        captions_make(&caption, 1, context->view, true, context->ascii);
    buffer_add(&text, buffer_text(&caption.name));
    buffer_add(&text, buffer_text(&caption.marks));
    buffer_repeat(&text, ' ', caption.origin.length ? ORIGIN_GAP : 0);
    buffer_add(&text, buffer_text(&caption.origin));
    const size_t columns = pane_lead(pane, row) + text_columns(buffer_text(&text));
    buffer_free(&text);
    caption_free(&caption);
    return columns;
}

void sideways_settle(struct pane *pane, const struct pane_context *context)
{
    const struct range rows = list_visible(&pane->list);
    size_t widest = 0;
    for (uint32_t row = rows.begin; row < rows.end && pane->sideways > 0; row++)
        widest = MAX_OF(widest, label_columns(pane, context, row));
    pane->sideways = widest > pane->label_columns
                         ? MIN_OF(pane->sideways, first_step(pane) + widest - pane->label_columns)
                         : 0;
}

bool sideways_move(struct pane *pane, const struct pane_context *context, struct request request)
{
    const size_t columns = (size_t)MIN_OF(MAX_OF(request.count, 1), UINT16_MAX) * STEP;
    const size_t in_whole_steps = (pane->sideways + STEP - 1) / STEP * STEP;
    if (request.action == ACTION_SCROLL_RIGHT)
        pane->sideways += columns;
    else if (request.action == ACTION_SCROLL_LEFT)
        pane->sideways = in_whole_steps - MIN_OF(columns, in_whole_steps);
    else if (request.action == ACTION_SCROLL_HOME || request.action == ACTION_SCROLL_END)
        pane->sideways = request.action == ACTION_SCROLL_END ? INT32_MAX : 0;
    else
        return false;
    pane_fit(pane, context);
    return true;
}
