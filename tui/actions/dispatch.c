/* Hands each request to the pane with the focus, or else to its handler. */
#include "tui/actions/handlers.h"

#include <assert.h>

#include "tui/browser/layout.h"

void uncover(struct browser *browser)
{
    if (pane_covers_screen(scene_pane(&browser->scene)))
        browser_focus(browser, browser->scene.covered);
}

static void grant(struct browser *browser, struct wish wish, struct request request)
{
    switch (wish.kind) {
    case WISH_FOLLOW_CURSOR:
        browser_follow_cursor(browser, browser->scene.focus);
        break;
    case WISH_FILTER:
        filter_by(browser, request.action, wish.filter);
        break;
    case WISH_CONSENT:
        consent_ask(browser, wish.text, ACTION_NONE);
        break;
    case WISH_COMPLAIN:
        browser_complain(browser, "there is no %s '%s'", wish.text, request.argument);
        break;
    case WISH_PASS:
    case WISH_NOTHING:
    case WISH_REMEMBER:
        break;
    }
}

/* Returns whether the pane with the focus took the request. */
static bool offer_to_pane(struct browser *browser, struct request request)
{
    struct scene *scene = &browser->scene;
    struct pane *pane = browser_pane(browser);
    const struct pane_context context = browser_pane_context(browser, scene->focus);
    struct bookmark before = scene_bookmark(scene);
    const struct wish wish = pane_act(pane, &context, request);
    if (wish.kind == WISH_REMEMBER)
        history_add(&scene->history, before);
    else
        bookmark_free(&before);
    grant(browser, wish, request);
    return wish.kind != WISH_PASS;
}

static void do_next_pane(struct browser *browser, struct request request)
{
    const unsigned times = MAX_OF(request.count, 1) % TABS;
    const unsigned steps = request.action == ACTION_NEXT_PANE ? times : TABS - times;
    if (pane_covers_screen(scene_pane(&browser->scene)))
        uncover(browser);
    else
        browser_focus(browser, pane_tabs[(pane_tab(browser->scene.focus) + steps) % TABS]);
}

static void do_show_pane(struct browser *browser, struct request request)
{
    const enum pane_id pane = pane_shown_by(request.action);
    assert(pane != PANES);
    if (pane == browser->scene.focus)
        uncover(browser);
    else
        browser_focus(browser, pane);
}

static void do_zoom_pane(struct browser *browser, struct request request)
{
    (void)request;
    browser->scene.is_zoomed = !browser->scene.is_zoomed;
    layout_panes(browser);
}

static void go_to_tree(struct browser *browser)
{
    const struct scene *scene = &browser->scene;
    const uint32_t function = browser_function(browser);
    browser_remember(browser);
    if (function != NO_ID)
        browser_select(browser, function);
    browser_focus(browser, scene->panes[scene->lower]->ops->shows_tree ? scene->lower : PANE_STACKS);
}

/* Asked of another pane, these go to the tree, which is where their effect can be seen. */
static void do_in_tree(struct browser *browser, struct request request)
{
    struct scene *scene = &browser->scene;
    if (!scene_pane(scene)->ops->shows_tree)
        go_to_tree(browser);
    if (offer_to_pane(browser, request))
        return;
    if (request.action == ACTION_INVERT)
        shared_tree_invert(&scene->tree);
    else if (request.action == ACTION_REROOT)
        shared_tree_reroot(&scene->tree, scene->selected);
    else if (request.action == ACTION_HOTTEST_PATH)
        browser_move_in_tree(browser, shared_tree_hottest_leaf(&scene->tree));
}

static void do_sort(struct browser *browser, struct request request)
{
    browser_focus(browser, PANE_FLAT);
    offer_to_pane(browser, request);
}

static void do_cancel(struct browser *browser, struct request request)
{
    (void)request;
    struct scene *scene = &browser->scene;
    const bool was_narrowed = clear_narrowing(browser, scene->focus);
    if (!was_narrowed && !scene->shows_matches)
        uncover(browser);
    scene->shows_matches = false;
}

static void do_effect(struct browser *browser, struct request request)
{
    static const enum effect effects[ACTIONS] = {
        [ACTION_MOUSE] = EFFECT_MOUSE,
        [ACTION_SUSPEND] = EFFECT_SUSPEND,
        [ACTION_INTERRUPT] = EFFECT_QUIT,
        [ACTION_QUIT] = EFFECT_QUIT,
    };
    browser->effect = effects[request.action];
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
    [ACTION_OWN] = do_own,
    [ACTION_GROUP_BY] = do_group_by,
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
    if (request.action == ACTION_QUIT && request.is_single_key &&
        scene_pane(&browser->scene)->ops->role == ROLE_PASSING)
        uncover(browser);
    else if (offer_to_pane(browser, request))
        return;
    else if (handlers[request.action])
        handlers[request.action](browser, request);
    else
        browser_complain(browser, "%s does nothing in this pane", action_table[request.action].name);
}
