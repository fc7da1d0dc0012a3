/* Hands each request to the pane with the focus, or else to its handler. */
#include "tui/actions/handlers.h"

#include "tui/browser/layout.h"

static void grant(struct browser *browser, struct wish wish, struct request request)
{
    switch (wish.kind) {
    case WISH_FOLLOW_CURSOR:
        browser_follow_cursor(browser, browser->scene.focus);
        break;
    case WISH_TELL:
        browser_follow_cursor(browser, browser->scene.focus);
        browser_tell(browser, "%s", wish.text);
        break;
    case WISH_SELECT:
        browser_select(browser, wish.function);
        break;
    case WISH_FILTER:
        filter_by(browser, request.action, wish.filter);
        break;
    case WISH_SHIFT:
        shift_view(browser, request.action, wish.shift, wish.function);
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
    if (wish.kind == WISH_REMEMBER || wish.kind == WISH_SELECT)
        history_add(&scene->history, before);
    else
        bookmark_free(&before);
    grant(browser, wish, request);
    return wish.kind != WISH_PASS;
}

/* The flame graph if that is the one in view, unless the request is for folds. */
static void go_to_tree(struct browser *browser, enum action action)
{
    const struct scene *scene = &browser->scene;
    const uint32_t function = browser_function(browser);
    const bool is_for_folds = action == ACTION_UNFOLD_ALL || action == ACTION_UNFOLD_BELOW;
    const bool shows_flame =
        scene->panes[PANE_FLAME]->rect.height > 0 && scene->panes[PANE_STACKS]->rect.height == 0;
    browser_remember(browser);
    if (function != NO_ID)
        browser_select(browser, function);
    browser_focus(browser, shows_flame && !is_for_folds ? PANE_FLAME : PANE_STACKS);
}

/* Asked of another pane, these go to the tree, which is where their effect can be seen. */
static void do_in_tree(struct browser *browser, struct request request)
{
    struct scene *scene = &browser->scene;
    const bool was_in_tree = scene_pane(scene)->ops->shows_tree;
    if (!was_in_tree || request.action == ACTION_UNFOLD_ALL || request.action == ACTION_UNFOLD_BELOW)
        go_to_tree(browser, request.action);
    if (offer_to_pane(browser, request))
        return;
    if (request.action == ACTION_INVERT)
        shared_tree_invert(&scene->tree);
    else if (request.action == ACTION_REROOT)
        shared_tree_reroot(&scene->tree, scene->selected);
    else if (request.action == ACTION_HOTTEST_PATH)
        browser_move_in_tree(browser, shared_tree_hottest_leaf(&scene->tree, !was_in_tree));
}

static void do_sort(struct browser *browser, struct request request)
{
    browser_focus(browser, PANE_FLAT);
    offer_to_pane(browser, request);
}

static void do_in_assembly(struct browser *browser, struct request request)
{
    browser_focus(browser, PANE_ASSEMBLY);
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

static void do_clear_matches(struct browser *browser, struct request request)
{
    (void)request;
    browser->scene.shows_matches = false;
}

/* No work is going on, or the key would not have come here. */
static void do_stop(struct browser *browser, struct request request)
{
    struct buffer key = {0};
    if (browser->live.is_recording)
        browser->live.is_recording = false;
    else if (request.action == ACTION_INTERRUPT)
        browser->effect = EFFECT_QUIT;
    else if (keymap_hint(browser->settings->keymap, CONTEXT_EVERYWHERE, ACTION_QUIT, &key))
        browser_tell(browser, "%s quits", buffer_string(&key));
    buffer_free(&key);
}

static void do_freeze(struct browser *browser, struct request request)
{
    (void)request;
    if (browser->live.has_more)
        browser->live.is_frozen = !browser->live.is_frozen;
    else
        browser_complain(browser, "nothing is being recorded");
}

static void do_effect(struct browser *browser, struct request request)
{
    static const enum effect effects[ACTIONS] = {
        [ACTION_MOUSE] = EFFECT_MOUSE,
        [ACTION_SUSPEND] = EFFECT_SUSPEND,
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
    [ACTION_SEARCH_NAME_BACK] = do_repeat_search,
    [ACTION_SEARCH_PATTERN] = do_search,
    [ACTION_CLEAR_MATCHES] = do_clear_matches,
    [ACTION_NARROW] = do_narrow,
    [ACTION_CANCEL] = do_cancel,
    [ACTION_HOTTEST_PATH] = do_in_tree,
    [ACTION_FOLD_ALL] = do_in_tree,
    [ACTION_UNFOLD_ALL] = do_in_tree,
    [ACTION_UNFOLD_BELOW] = do_in_tree,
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
    [ACTION_REDO] = do_redo,
    [ACTION_NEXT_PANE] = do_next_pane,
    [ACTION_PREVIOUS_PANE] = do_next_pane,
    [ACTION_ZOOM_PANE] = do_zoom_pane,
    [ACTION_PANE_LEFT] = do_pane_beside,
    [ACTION_PANE_BELOW] = do_pane_beside,
    [ACTION_PANE_ABOVE] = do_pane_beside,
    [ACTION_PANE_RIGHT] = do_pane_beside,
    [ACTION_PANE_TALLER] = do_resize_pane,
    [ACTION_PANE_SHORTER] = do_resize_pane,
    [ACTION_PANE_WIDER] = do_resize_pane,
    [ACTION_PANE_NARROWER] = do_resize_pane,
    [ACTION_PANE_CLOSE] = do_close_pane,
    [ACTION_PANE_RESET] = do_reset_panes,
    [ACTION_OTHER_PAGE_DOWN] = do_page_other,
    [ACTION_OTHER_PAGE_UP] = do_page_other,
    [ACTION_FLAT] = do_show_pane,
    [ACTION_CALLS] = do_show_pane,
    [ACTION_STACKS] = do_show_pane,
    [ACTION_FLAME] = do_show_pane,
    [ACTION_SOURCE] = do_show_pane,
    [ACTION_ASSEMBLY] = do_show_pane,
    [ACTION_TIMELINE] = do_timeline,
    [ACTION_FREEZE] = do_freeze,
    [ACTION_RECENT] = do_recent,
    [ACTION_SYNTAX] = do_in_assembly,
    [ACTION_NO_INLINE] = do_no_inline,
    [ACTION_SUMMARY] = do_show_pane,
    [ACTION_ABOUT] = do_show_pane,
    [ACTION_HELP] = do_show_pane,
    [ACTION_EDIT] = do_edit,
    [ACTION_COPY] = do_copy,
    [ACTION_WRITE] = do_write,
    [ACTION_REPORT] = do_report,
    [ACTION_COMMAND] = do_command,
    [ACTION_MOUSE] = do_effect,
    [ACTION_SUSPEND] = do_effect,
    [ACTION_INTERRUPT] = do_stop,
    [ACTION_HALT] = do_stop,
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
