/* Jumps from function to function. */
#include "tui/actions/handlers.h"

#include "core/base/scan.h"
#include "core/query/cycles.h"

/* Brings the selection into view: in the flat pane if the user is there and it has a row, or else as calls.
 */
static void arrive(struct browser *browser, bool prefers_flat)
{
    struct scene *scene = &browser->scene;
    const struct pane *flat = browser_ready(browser, PANE_FLAT);
    const bool is_listed = scene->selected != NO_ID && view_lists(scene->view, scene->selected);
    if (is_listed && !search_matches(pane_narrowing(flat), scene->selected))
        clear_narrowing(browser, PANE_FLAT);
    scene_show(scene, PANE_CALLS);
    browser_focus(browser, prefers_flat && is_listed ? PANE_FLAT : PANE_CALLS);
    pane_go_home(browser_ready(browser, PANE_CALLS));
}

static void jump(struct browser *browser, uint32_t function, bool prefers_flat)
{
    browser_remember(browser);
    browser_select(browser, function);
    arrive(browser, prefers_flat);
}

void do_follow(struct browser *browser, struct request request)
{
    (void)request;
    const uint32_t function = browser_function(browser);
    const enum pane_id focus = browser->scene.focus;
    if (function == NO_ID)
        browser_complain(browser, "this row leads nowhere");
    else if (browser->scene.view->ungrouped && focus == PANE_FLAT)
        open_group(browser, function);
    else
        jump(browser, function, focus == PANE_SUMMARY);
}

static bool parse_index(const char *argument, uint64_t *index)
{
    struct text text = trim(text_of(argument));
    scan_literal(&text, "[");
    scan_suffix(&text, "]");
    return parse_integer(text, index);
}

void do_go_to(struct browser *browser, struct request request)
{
    static const struct question question = {"go to [", ACTION_GO_TO, .closers = "]"};
    const struct profile *profile = browser->scene.view->profile;
    uint64_t index = request.count;
    if (!request.argument && !request.count) {
        prompt_open(browser, &question, "");
        return;
    }
    if (request.argument && !parse_index(request.argument, &index)) {
        browser_complain(browser, "'%s' is not an index", request.argument);
        return;
    }
    const uint32_t function = index < NO_ID ? profile_find_index(profile, (uint32_t)index) : NO_ID;
    if (function == NO_ID)
        browser_complain(browser, "no function has the index [%llu]", (unsigned long long)index);
    else if (!view_lists(browser->scene.view, function) && !is_cycle(profile, function))
        browser_complain(browser, "[%llu] is filtered out: %s", (unsigned long long)index,
                         profile_function(profile, function)->name);
    else
        jump(browser, function, browser->scene.focus != PANE_CALLS);
}

void do_hop(struct browser *browser, struct request request)
{
    struct scene *scene = &browser->scene;
    const enum direction way = request.action == ACTION_CALLER ? CALLERS : CALLEES;
    /* The calls pane marks where its own function would lead, wherever its cursor is. */
    const uint32_t from = scene_pane(scene)->ops->marks_trail ? scene->selected : browser_function(browser);
    if (from != scene->selected && from != NO_ID)
        browser_select(browser, from);
    const uint32_t end = trail_walk(&scene->trail, scene->view, way, MAX_OF(request.count, 1));
    if (end == NO_ID) {
        browser_complain(browser, "no further %s%s", way == CALLERS ? "caller" : "callee",
                         scene->trail.functions.count > 1 ? " on this trail" : "");
        return;
    }
    browser_remember(browser);
    scene->selected = end;
    if (!scene_pane(scene)->ops->shows_code)
        arrive(browser, scene->focus == PANE_FLAT);
}

/* Goes to the bookmark's pane, selection and row. */
static void visit(struct browser *browser, const struct bookmark *bookmark)
{
    struct scene *scene = &browser->scene;
    const struct pane_ops *ops = scene->panes[bookmark->pane]->ops;
    if (ops->selects) {
        struct pane *pane = browser_ready(browser, bookmark->pane);
        if (pane->narrowing && !search_matches(pane_narrowing(pane), bookmark->selected))
            pane_narrow(pane, text_of(""));
    }
    browser_select(browser, bookmark->selected);
    browser_focus(browser, bookmark->pane);
    if (ops->shows_tree)
        shared_tree_restore(&scene->tree, scene->view, scene->selected, &bookmark->tree);
    pane_restore(browser_pane(browser), &bookmark->cursor);
    if (ops->selects)
        browser_follow_cursor(browser, bookmark->pane);
}

void do_travel(struct browser *browser, struct request request)
{
    struct scene *scene = &browser->scene;
    const bool backward = request.action == ACTION_BACK;
    if (backward && pane_covers_screen(scene_pane(scene))) {
        uncover(browser);
        return;
    }
    if (backward && !history_can_step(&scene->history, backward) && close_group(browser))
        return;
    if (!history_can_step(&scene->history, backward))
        browser_complain(browser, backward ? "nowhere to go back to" : "nowhere to go forward to");
    for (uint32_t step = 0;
         history_can_step(&scene->history, backward) && takes_step(browser, request, step, "retracing");
         step++) {
        browser_pane(browser);
        struct bookmark there = history_step(&scene->history, backward, scene_bookmark(scene));
        visit(browser, &there);
        bookmark_free(&there);
    }
}
