/* Jumps from function to function. */
#include "tui/actions/handlers.h"

#include "core/query/cycles.h"
#include "tui/panes/panes.h"

/* Brings the selection into view: in the flat pane if the user is there and it has a row, or else as calls.
 */
static void arrive(struct browser *browser, bool prefers_flat)
{
    struct pane *flat = pane_ready(browser->panes[PANE_FLAT]);
    const bool is_listed = view_lists(browser->view, browser->selected);
    if (is_listed && !search_matches(&flat->narrowing, browser->selected))
        clear_narrowing(flat);
    browser->lower = PANE_CALLS;
    browser_focus(browser, prefers_flat && is_listed ? PANE_FLAT : PANE_CALLS);
    calls_go_home(pane_ready(browser->panes[PANE_CALLS]));
}

static void jump(struct browser *browser, uint32_t function, bool prefers_flat)
{
    history_remember(browser);
    browser_select(browser, function);
    arrive(browser, prefers_flat);
}

void do_follow(struct browser *browser, struct request request)
{
    (void)request;
    const uint32_t function = browser_function(browser);
    if (function != NO_ID)
        jump(browser, function, browser->focus == PANE_SUMMARY);
    else
        browser_complain(browser, "this row leads nowhere");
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
    const struct profile *profile = browser->view->profile;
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
    else if (!view_lists(browser->view, function) && !is_cycle(profile, function))
        browser_complain(browser, "[%llu] is filtered out: %s", (unsigned long long)index,
                         profile_function(profile, function)->name);
    else
        jump(browser, function, browser->focus != PANE_CALLS);
}

void do_hop(struct browser *browser, struct request request)
{
    const enum direction way = request.action == ACTION_CALLER ? CALLERS : CALLEES;
    /* The calls pane marks where its own function would lead, wherever its cursor is. */
    const uint32_t from = browser->focus == PANE_CALLS ? browser->selected : browser_function(browser);
    if (from != browser->selected && from != NO_ID)
        browser_select(browser, from);
    if (trail_next(&browser->trail, browser->view, way) == NO_ID) {
        browser_complain(browser, "no further %s%s", way == CALLERS ? "caller" : "callee",
                         browser->trail.functions.count > 1 ? " on this trail" : "");
        return;
    }
    history_remember(browser);
    for (uint32_t i = 0;
         i < MAX_OF(request.count, 1) && trail_next(&browser->trail, browser->view, way) != NO_ID; i++)
        browser->selected = trail_step(&browser->trail, browser->view, way);
    if (browser->focus != PANE_SOURCE)
        arrive(browser, browser->focus == PANE_FLAT);
}

void do_travel(struct browser *browser, struct request request)
{
    const bool backward = request.action == ACTION_BACK;
    if (backward && pane_covers_screen(browser->focus)) {
        uncover(browser);
        return;
    }
    uint32_t steps = 0;
    while (steps < MAX_OF(request.count, 1) && history_travel(browser, backward))
        steps++;
    if (steps == 0)
        browser_complain(browser, backward ? "nowhere to go back to" : "nowhere to go forward to");
}
