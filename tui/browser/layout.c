#include "tui/browser/layout.h"

enum {
    ROWS_FOR_TWO = 10,
    ROWS_FOR_THREE = 30,
    ROWS_FOR_FOUR = 40,
    ROWS_FOR_VERDICT = 8,
    ROWS_FOR_HEADING = 5
};

/* So that the side is as wide as a whole plain terminal. */
enum { COLUMNS_FOR_SIDE = 160 };

/* A title and the columns' titles, and the trail too. */
enum { LIST_HEADER = 2, CALLS_HEADER = 3 };
enum { LEAST_ROWS = 3, LEAST_CALLS_ROWS = 6, LEAST_COLUMNS = 20 };

struct chrome layout_chrome(const struct browser *browser)
{
    const int height = browser->screen.height;
    const bool has_news = verdict_is_news(&browser->scene.verdict) || browser->scene.overview;
    return (struct chrome){
        .heading = height >= ROWS_FOR_HEADING ? 0 : -1,
        .verdict = height >= ROWS_FOR_VERDICT && has_news ? 1 : -1,
        .status = height - 2,
        .prompt = height - 1,
    };
}

static struct rect body_of(const struct browser *browser)
{
    const struct chrome chrome = layout_chrome(browser);
    const int top = MAX_OF(chrome.heading, chrome.verdict) + 1;
    return (struct rect){0, top, browser->screen.width, MAX_OF(chrome.status - top, 0)};
}

enum place layout_place(const struct browser *browser, enum pane_id pane)
{
    const struct rect body = body_of(browser);
    const bool is_wide = body.width >= COLUMNS_FOR_SIDE;
    if (pane == PANE_FLAT || browser->scene.arrangement.is_zoomed ||
        pane_covers_screen(scene_pane(&browser->scene)) || body.height < ROWS_FOR_TWO)
        return PLACE_LIST;
    if (pane == PANE_CALLS)
        return is_wide || body.height >= ROWS_FOR_THREE ? PLACE_CALLS : PLACE_BOTTOM;
    /* A picture has more use for the whole width. */
    if (pane_kinds[pane]->is_picture && body.height >= ROWS_FOR_FOUR)
        return PLACE_BOTTOM;
    return is_wide ? PLACE_SIDE : PLACE_BOTTOM;
}

enum pane_id layout_pane_in(const struct browser *browser, enum place place)
{
    const struct scene *scene = &browser->scene;
    if (layout_place(browser, scene->focus) == place)
        return scene->focus;
    enum pane_id latest = PANES;
    for (unsigned tab = 0; tab < TABS; tab++) {
        const enum pane_id pane = pane_tabs[tab];
        if (layout_place(browser, pane) == place &&
            (latest == PANES || scene->arrangement.shown_at[pane] > scene->arrangement.shown_at[latest]))
            latest = pane;
    }
    return latest;
}

/* The panes in view, and what is left of the screen for those that have no rectangle yet. */
struct plan {
    const struct scene *scene;
    enum pane_id panes[PLACES];
    struct rect rest;
};

static bool has_place(const struct plan *plan, enum place place)
{
    return plan->panes[place] != PANES;
}

static int list_rows(const struct plan *plan)
{
    return (int)MIN_OF(plan->scene->needs.functions, INT16_MAX) + LIST_HEADER;
}

/* Of those that it shares. It takes more while it is being walked in. */
static int calls_rows(const struct plan *plan, int shared)
{
    const struct needs *needs = &plan->scene->needs;
    const bool has_focus = plan->scene->focus == PANE_CALLS;
    const int wanted =
        (int)MIN_OF(has_focus ? needs->long_entry : needs->usual_entry, INT16_MAX) + CALLS_HEADER;
    return MIN_OF(MAX_OF(wanted, LEAST_CALLS_ROWS), shared * (has_focus ? 60 : 40) / 100);
}

static int bottom_rows(const struct plan *plan)
{
    const int all = plan->rest.height;
    if (has_place(plan, PLACE_SIDE))
        return all * 36 / 100;
    const int calls = has_place(plan, PLACE_CALLS) ? calls_rows(plan, all * 2 / 3) : 0;
    const int share = has_place(plan, PLACE_CALLS) ? (all - calls) / 2 : all * 60 / 100;
    const int wanted = plan->panes[PLACE_BOTTOM] == PANE_CALLS ? calls_rows(plan, all) : share;
    return has_place(plan, PLACE_LIST) ? MAX_OF(wanted, all - calls - list_rows(plan)) : wanted;
}

static int within(int value, int least, int most)
{
    return MAX_OF(MIN_OF(value, most), least);
}

/* Takes rows off the bottom of what is left, and leaves enough for so many more panes. */
static void give_rows(struct plan *plan, enum place place, int rows, int others)
{
    struct rect *rest = &plan->rest;
    rows = others == 0 ? rest->height
                       : within(rows + plan->scene->arrangement.growth[place], LEAST_ROWS,
                                rest->height - others * LEAST_ROWS);
    rest->height -= rows;
    plan->scene->panes[plan->panes[place]]->rect =
        (struct rect){rest->x, rest->y + rest->height, rest->width, rows};
}

/* The column before it is the divide. */
static void give_side(struct plan *plan, bool has_others)
{
    struct rect *rest = &plan->rest, side = *rest;
    if (has_others) {
        side.width = within(rest->width / 2 + plan->scene->arrangement.growth[PLACE_SIDE], LEAST_COLUMNS,
                            rest->width - LEAST_COLUMNS);
        side.x = rest->width - side.width;
        rest->width = side.x - 1;
    }
    plan->scene->panes[plan->panes[PLACE_SIDE]]->rect = side;
}

void layout_panes(struct browser *browser)
{
    const struct scene *scene = &browser->scene;
    struct plan plan = {scene, .rest = body_of(browser)};
    for (int i = 0; i < PANES; i++)
        scene->panes[i]->rect = (struct rect){0};
    for (enum place place = 0; place < PLACES; place++) {
        const enum pane_id pane = layout_pane_in(browser, place);
        plan.panes[place] = scene->arrangement.is_closed[place] && pane != scene->focus ? PANES : pane;
    }
    const int on_left = has_place(&plan, PLACE_LIST) + has_place(&plan, PLACE_CALLS);
    if (has_place(&plan, PLACE_BOTTOM))
        give_rows(&plan, PLACE_BOTTOM, bottom_rows(&plan), MAX_OF(on_left, has_place(&plan, PLACE_SIDE)));
    if (has_place(&plan, PLACE_SIDE))
        give_side(&plan, on_left > 0);
    if (has_place(&plan, PLACE_CALLS)) {
        const bool is_over_bottom = has_place(&plan, PLACE_BOTTOM) && !has_place(&plan, PLACE_SIDE);
        const int wanted =
            calls_rows(&plan, is_over_bottom ? body_of(browser).height * 2 / 3 : plan.rest.height);
        give_rows(&plan, PLACE_CALLS, MAX_OF(wanted, plan.rest.height - list_rows(&plan)), on_left - 1);
    }
    if (has_place(&plan, PLACE_LIST))
        give_rows(&plan, PLACE_LIST, 0, 0);
}

void layout_resize(struct browser *browser, int width, int height)
{
    browser->screen = (struct rect){0, 0, width, height};
    layout_panes(browser);
}

enum pane_id layout_pane_at(const struct browser *browser, int x, int y)
{
    for (enum pane_id id = 0; id < PANES; id++) {
        const struct rect rect = browser->scene.panes[id]->rect;
        if (x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height)
            return id;
    }
    return PANES;
}
