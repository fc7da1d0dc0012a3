/* Takes what the user does to the prompt or to an action. */
#include "tui/browser/browser.h"

#include "tui/browser/layout.h"

/* Nothing is selected until the first update. */
static bool is_started(struct browser *browser)
{
    browser->has_had_input = true;
    return browser->fallback || browser_update(browser);
}

enum context browser_context(const struct browser *browser)
{
    if (!prompt_is_open(&browser->prompt))
        return scene_pane(&browser->scene)->ops->context;
    return browser->prompt.question->action == ACTION_SEARCH ? CONTEXT_SEARCH : CONTEXT_PROMPT;
}

/* Returns whether the prompt had no use for the keys and has closed, leaving them to the panes. */
static bool press_one(struct browser *browser, uint32_t key, struct sequence *unbound)
{
    const struct keymap *keymap = browser->settings->keymap;
    const enum context context = browser_context(browser);
    struct request request;
    const enum typed typed = key_parser_press(&browser->parser, keymap, context, key, &request, unbound);
    if (typed == TYPED_REQUEST && context_is_prompt(context))
        prompt_act(browser, request);
    else if (typed == TYPED_REQUEST)
        browser_act(browser, request);
    if (typed != TYPED_UNBOUND)
        return false;
    if (context_is_prompt(context))
        return prompt_take_keys(browser, unbound);
    const struct binding *last = keymap_find(keymap, context, &(struct sequence){{key}, 1});
    if (!last || last->action != ACTION_CANCEL) {
        sequence_describe(&browser->message, unbound);
        buffer_add_string(&browser->message, " does nothing here");
    }
    return false;
}

void browser_press(struct browser *browser, uint32_t key)
{
    if (!is_started(browser))
        return;
    buffer_cut(&browser->message, 0);
    browser->message_is_complaint = false;
    struct sequence unbound, ignored;
    if (press_one(browser, key, &unbound))
        for (size_t i = 0; i < unbound.length; i++)
            press_one(browser, unbound.keys[i], &ignored);
    browser_finish(browser);
}

void browser_paste(struct browser *browser, struct text text)
{
    if (!is_started(browser))
        return;
    buffer_cut(&browser->message, 0);
    browser->parser = (struct key_parser){0};
    if (!prompt_is_open(&browser->prompt))
        browser_act(browser, (struct request){.action = ACTION_SEARCH});
    if (prompt_is_open(&browser->prompt))
        prompt_paste(browser, text);
    browser_finish(browser);
}

static bool takes_point_in_header(const struct pane *pane, int y)
{
    return pane->ops->dragged && y > pane->rect.y && y < pane_list_rect(pane).y;
}

static bool move_cursor_to(struct browser *browser, enum pane_id id, int x, int y)
{
    struct pane *pane = browser_ready(browser, id);
    const int64_t row = takes_point_in_header(pane, y) ? pane->list.cursor
                                                       : (int64_t)pane->list.top + y - pane_list_rect(pane).y;
    if (row < pane->list.top || row >= pane->list.count)
        return false;
    pane->list.cursor = (uint32_t)row;
    pane_moved(pane, x - pane->rect.x);
    browser_follow_cursor(browser, id);
    return true;
}

bool browser_point(struct browser *browser, int x, int y, bool moves_cursor, struct request request)
{
    const enum pane_id pane = layout_pane_at(browser, x, y);
    if (pane == PANES || prompt_is_open(&browser->prompt) || !is_started(browser))
        return false;
    /* Before the focus, which can move the rows. */
    const bool is_hit = !moves_cursor || move_cursor_to(browser, pane, x, y);
    browser_focus(browser, pane);
    if (is_hit)
        buffer_cut(&browser->message, 0);
    if (is_hit && request.action != ACTION_NONE)
        browser_act(browser, request);
    browser_finish(browser);
    return is_hit;
}

bool browser_turn_wheel(struct browser *browser, int x, int y, bool is_up)
{
    enum { WHEEL_ROWS = 3 };
    const enum pane_id pane = layout_pane_at(browser, x, y);
    if (pane != PANES && takes_point_in_header(browser->scene.panes[pane], y))
        return browser_point(browser, x, y, true, (struct request){is_up ? ACTION_ZOOM_IN : ACTION_ZOOM_OUT});
    return browser_point(browser, x, y, false, (struct request){is_up ? ACTION_UP : ACTION_DOWN, WHEEL_ROWS});
}

void browser_drag(struct browser *browser, int x)
{
    if (!scene_pane(&browser->scene)->ops->dragged || prompt_is_open(&browser->prompt) ||
        !is_started(browser))
        return;
    struct pane *pane = browser_pane(browser);
    if (pane->rows)
        pane->ops->dragged(pane, x - pane->rect.x);
    browser_finish(browser);
}
