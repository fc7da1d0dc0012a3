/* Hands each request to the pane with the focus, or else to its handler. */
#include "tui/actions/handlers.h"

#include "tui/browser/layout.h"
#include "tui/panes/panes.h"

void uncover(struct browser *browser)
{
    if (pane_covers_screen(browser->focus))
        browser_focus(browser, browser->covered);
}

static void do_next_pane(struct browser *browser, struct request request)
{
    const unsigned step = request.action == ACTION_NEXT_PANE ? 1 : PANE_SUMMARY - 1;
    if (pane_covers_screen(browser->focus))
        uncover(browser);
    else
        browser_focus(browser,
                      (browser->focus + step * (MAX_OF(request.count, 1) % PANE_SUMMARY)) % PANE_SUMMARY);
}

static void do_show_pane(struct browser *browser, struct request request)
{
    const enum pane_id pane =
        request.action == ACTION_HELP ? PANE_HELP : (enum pane_id)(request.action - ACTION_FLAT);
    if (pane == browser->focus)
        uncover(browser);
    else
        browser_focus(browser, pane);
}

static void do_zoom_pane(struct browser *browser, struct request request)
{
    (void)request;
    browser->is_zoomed = !browser->is_zoomed;
    layout_panes(browser);
}

/* Asked of another pane, these go to the tree, which is where their effect can be seen. */
static void do_in_tree(struct browser *browser, struct request request)
{
    const uint32_t function = browser_function(browser);
    if (browser->focus == PANE_STACKS || browser->focus == PANE_FLAME)
        return;
    history_remember(browser);
    if (function != NO_ID)
        browser_select(browser, function);
    browser_focus(browser, browser->lower == PANE_FLAME ? PANE_FLAME : PANE_STACKS);
    pane_act(browser_pane(browser), request);
}

static void do_sort(struct browser *browser, struct request request)
{
    browser_focus(browser, PANE_FLAT);
    flat_sort(browser->panes[PANE_FLAT], request);
}

static void do_cancel(struct browser *browser, struct request request)
{
    (void)request;
    const bool cleared = clear_narrowing(browser_pane(browser)) || browser->shows_matches;
    browser->shows_matches = false;
    if (!cleared)
        uncover(browser);
}

static void do_effect(struct browser *browser, struct request request)
{
    browser->effect = request.action == ACTION_SUSPEND ? EFFECT_SUSPEND
                      : request.action == ACTION_MOUSE ? EFFECT_MOUSE
                                                       : EFFECT_QUIT;
}

static handler *const handlers[ACTIONS] = {
    [ACTION_FOLLOW] = do_follow,
    [ACTION_GO_TO] = do_go_to,
    [ACTION_CALLER] = do_hop,
    [ACTION_CALLEE] = do_hop,
    [ACTION_BACK] = do_travel,
    [ACTION_FORWARD] = do_travel,
    [ACTION_SEARCH] = do_search,
    [ACTION_SEARCH_BACK] = do_search,
    [ACTION_NEXT_MATCH] = do_repeat_search,
    [ACTION_PREVIOUS_MATCH] = do_repeat_search,
    [ACTION_SEARCH_NAME] = do_repeat_search,
    [ACTION_NARROW] = do_narrow,
    [ACTION_CANCEL] = do_cancel,
    [ACTION_HOTTEST_PATH] = do_in_tree,
    [ACTION_FOLD_ALL] = do_in_tree,
    [ACTION_INVERT] = do_in_tree,
    [ACTION_REROOT] = do_in_tree,
    [ACTION_SORT] = do_sort,
    [ACTION_REVERSE] = do_sort,
    [ACTION_METRIC] = do_metric,
    [ACTION_PER_CALL] = do_per_call,
    [ACTION_SHARES] = do_shares,
    [ACTION_FOCUS] = do_filter,
    [ACTION_DROP] = do_filter,
    [ACTION_HIDE] = do_filter,
    [ACTION_FOCUS_PATTERN] = do_filter,
    [ACTION_DROP_PATTERN] = do_filter,
    [ACTION_HIDE_PATTERN] = do_filter,
    [ACTION_MY_CODE] = do_my_code,
    [ACTION_LABELS] = do_labels,
    [ACTION_UNDO] = do_undo,
    [ACTION_UNDO_ALL] = do_undo,
    [ACTION_NEXT_PANE] = do_next_pane,
    [ACTION_PREVIOUS_PANE] = do_next_pane,
    [ACTION_ZOOM_PANE] = do_zoom_pane,
    [ACTION_FLAT] = do_show_pane,
    [ACTION_CALLS] = do_show_pane,
    [ACTION_STACKS] = do_show_pane,
    [ACTION_FLAME] = do_show_pane,
    [ACTION_SOURCE] = do_show_pane,
    [ACTION_SUMMARY] = do_show_pane,
    [ACTION_HELP] = do_show_pane,
    [ACTION_EDIT] = do_edit,
    [ACTION_COPY] = do_copy,
    [ACTION_WRITE] = do_write,
    [ACTION_COMMAND] = do_command,
    [ACTION_MOUSE] = do_effect,
    [ACTION_SUSPEND] = do_effect,
    [ACTION_INTERRUPT] = do_effect,
    [ACTION_QUIT] = do_effect,
};

void browser_act(struct browser *browser, struct request request)
{
    if (request.action == ACTION_FOLLOW && request.count)
        request.action = ACTION_GO_TO;
    if (request.action == ACTION_CENTRE)
        browser->effect = EFFECT_REPAINT;
    /* As in less, the key that quits leaves the help or a picker first. */
    if (request.action == ACTION_QUIT && request.is_single_key && browser->focus > PANE_SUMMARY)
        uncover(browser);
    else if (pane_act(browser_pane(browser), request))
        return;
    else if (handlers[request.action])
        handlers[request.action](browser, request);
    else
        browser_complain(browser, "%s does nothing in this pane", action_table[request.action].name);
}
