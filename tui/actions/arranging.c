/* Moves between the panes, and shares out the screen among them. */
#include "tui/actions/handlers.h"

#include <assert.h>

#include "tui/browser/layout.h"

void uncover(struct browser *browser)
{
    if (pane_covers_screen(scene_pane(&browser->scene)))
        browser_focus(browser, browser->scene.covered);
}

static bool is_closed(const struct browser *browser, enum pane_id pane)
{
    const struct arrangement *arrangement = &browser->scene.arrangement;
    return !arrangement->is_zoomed && arrangement->is_closed[layout_place(browser, pane)];
}

static int count_in_view(const struct scene *scene)
{
    int count = 0;
    for (enum pane_id pane = 0; pane < PANES; pane++)
        count += scene->panes[pane]->rect.height > 0;
    return count;
}

/* It passes over what the user has closed, unless that is all the rest. */
static enum pane_id next_tab(const struct browser *browser, enum pane_id from, unsigned step)
{
    enum pane_id pane = from;
    do
        pane = pane_tabs[(pane_tab(pane) + step) % TABS];
    while (pane != from && ((is_closed(browser, pane) && count_in_view(&browser->scene) > 1) ||
                            !pane_is_offered(pane, browser->scene.view)));
    return pane;
}

void do_next_pane(struct browser *browser, struct request request)
{
    enum { MOST_STEPS = 100 };
    enum pane_id pane = browser->scene.focus;
    if (pane_covers_screen(scene_pane(&browser->scene))) {
        uncover(browser);
        return;
    }
    for (uint32_t left = MIN_OF(MAX_OF(request.count, 1), MOST_STEPS); left > 0; left--)
        pane = next_tab(browser, pane, request.action == ACTION_NEXT_PANE ? 1 : TABS - 1);
    browser_focus(browser, pane);
}

void do_show_pane(struct browser *browser, struct request request)
{
    const enum pane_id pane = pane_shown_by(request.action);
    assert(pane != PANES);
    if (pane == browser->scene.focus) {
        uncover(browser);
        return;
    }
    /* It is about the row under the cursor, which in the calls pane and the summary is not the selection. */
    if (pane == PANE_ABOUT)
        about_pane_choose(browser->scene.panes[pane], browser_function(browser));
    browser_focus(browser, pane);
}

void do_zoom_pane(struct browser *browser, struct request request)
{
    (void)request;
    browser->scene.arrangement.is_zoomed = !browser->scene.arrangement.is_zoomed;
    layout_panes(browser);
}

void do_pane_beside(struct browser *browser, struct request request)
{
    const struct rect from = scene_pane(&browser->scene)->rect;
    int x = from.x, y = from.y;
    /* A divide of one column lies between two that are side by side. */
    if (request.action == ACTION_PANE_LEFT || request.action == ACTION_PANE_RIGHT)
        x = request.action == ACTION_PANE_LEFT ? from.x - 2 : from.x + from.width + 1;
    else
        y = request.action == ACTION_PANE_ABOVE ? from.y - 1 : from.y + from.height;
    const enum pane_id pane = layout_pane_at(browser, x, y);
    if (pane != PANES)
        browser_focus(browser, pane);
    else
        browser_complain(browser, "there is no pane that way");
}

/* The first in view after the one with the focus, or PANES. */
static enum pane_id other_in_view(const struct scene *scene)
{
    for (unsigned step = 1; step < TABS && pane_tab(scene->focus) < TABS; step++) {
        const enum pane_id pane = pane_tabs[(pane_tab(scene->focus) + step) % TABS];
        if (scene->panes[pane]->rect.height > 0)
            return pane;
    }
    return PANES;
}

void do_close_pane(struct browser *browser, struct request request)
{
    (void)request;
    struct scene *scene = &browser->scene;
    const enum pane_id other = other_in_view(scene);
    if (pane_covers_screen(scene_pane(scene))) {
        uncover(browser);
    } else if (other == PANES) {
        browser_complain(browser, "this is the only pane in view");
    } else {
        scene->arrangement.is_closed[layout_place(browser, scene->focus)] = true;
        browser_focus(browser, other);
    }
}

void do_reset_panes(struct browser *browser, struct request request)
{
    (void)request;
    struct arrangement *arrangement = &browser->scene.arrangement;
    memset(arrangement->growth, 0, sizeof arrangement->growth);
    memset(arrangement->is_closed, 0, sizeof arrangement->is_closed);
    arrangement->is_zoomed = false;
    layout_panes(browser);
}

/* The place that has to grow or shrink for the pane with the focus to. */
static enum place place_to_resize(const struct browser *browser, bool is_width)
{
    const struct scene *scene = &browser->scene;
    const enum place own = layout_place(browser, scene->focus);
    const bool has_calls_below =
        layout_place(browser, PANE_CALLS) == PLACE_CALLS && scene->panes[PANE_CALLS]->rect.height > 0;
    if (is_width)
        return PLACE_SIDE;
    return own == PLACE_CALLS || (own == PLACE_LIST && has_calls_below) ? PLACE_CALLS : PLACE_BOTTOM;
}

/* Returns whether the pane had room to. */
static bool resize_by(struct browser *browser, int step, bool is_width)
{
    struct scene *scene = &browser->scene;
    const struct rect before = scene_pane(scene)->rect;
    const enum place place = place_to_resize(browser, is_width);
    const int growth = place == layout_place(browser, scene->focus) ? step : -step;
    scene->arrangement.growth[place] += growth;
    layout_panes(browser);
    const struct rect after = scene_pane(scene)->rect;
    if (after.width != before.width || after.height != before.height)
        return true;
    scene->arrangement.growth[place] -= growth;
    layout_panes(browser);
    return false;
}

void do_resize_pane(struct browser *browser, struct request request)
{
    enum { COLUMNS_AT_ONCE = 4 };
    const bool is_width = request.action == ACTION_PANE_WIDER || request.action == ACTION_PANE_NARROWER;
    const bool grows = request.action == ACTION_PANE_TALLER || request.action == ACTION_PANE_WIDER;
    const uint32_t usual = is_width ? COLUMNS_AT_ONCE : 1, count = request.count ? request.count : usual;
    uint32_t done = 0;
    while (done < count && resize_by(browser, grows ? 1 : -1, is_width))
        done++;
    if (done == 0)
        browser_complain(browser, "this pane cannot be any %s",
                         action_table[request.action].name + strlen("pane-"));
}

void do_page_other(struct browser *browser, struct request request)
{
    const enum pane_id other = other_in_view(&browser->scene);
    if (other == PANES) {
        browser_complain(browser, "there is no other pane in view");
        return;
    }
    struct pane *pane = browser_ready(browser, other);
    const struct pane_context context = browser_pane_context(browser, other);
    request.action = request.action == ACTION_OTHER_PAGE_DOWN ? ACTION_PAGE_DOWN : ACTION_PAGE_UP;
    pane_act(pane, &context, request);
    if (pane->ops->selects || pane->ops->shows_tree)
        browser_follow_cursor(browser, other);
}
