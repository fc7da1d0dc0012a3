#include "tui/browser/layout.h"

enum {
    ROWS_FOR_TWO = 10,
    ROWS_FOR_THREE = 32,
    COLUMNS_FOR_THREE = 150,
    ROWS_FOR_VERDICT = 8,
    ROWS_FOR_HEADING = 5
};

struct chrome layout_chrome(const struct browser *browser)
{
    const int height = browser->screen.height;
    return (struct chrome){
        .heading = height >= ROWS_FOR_HEADING ? 0 : -1,
        .verdict = height >= ROWS_FOR_VERDICT && verdict_is_news(&browser->scene.verdict) ? 1 : -1,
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

static int panes_in_view(const struct browser *browser)
{
    const struct rect body = body_of(browser);
    if (browser->scene.is_zoomed || pane_covers_screen(scene_pane(&browser->scene)) ||
        body.height < ROWS_FOR_TWO)
        return 1;
    return body.height >= ROWS_FOR_THREE || body.width >= COLUMNS_FOR_THREE ? 3 : 2;
}

/* Takes rows off the top of a rectangle. */
static struct rect take_rows(struct rect *from, int rows)
{
    const struct rect taken = {from->x, from->y, from->width, rows};
    from->y += rows;
    from->height -= rows;
    return taken;
}

void layout_panes(struct browser *browser)
{
    struct pane *const *panes = browser->scene.panes;
    struct rect body = body_of(browser);
    for (int i = 0; i < PANES; i++)
        panes[i]->rect = (struct rect){0};
    if (panes_in_view(browser) == 1) {
        panes[browser->scene.focus]->rect = body;
        return;
    }
    enum pane_id lower = browser->scene.lower;
    if (panes_in_view(browser) == 3) {
        lower = PANE_CALLS;
        struct rect *third = &panes[browser->scene.third]->rect;
        if (body.width >= COLUMNS_FOR_THREE) {
            const int left = body.width * 11 / 20;
            *third = (struct rect){left + 1, body.y, body.width - left - 1, body.height};
            body.width = left;
        } else {
            *third = body;
            body = take_rows(third, body.height * 2 / 3);
        }
    }
    panes[PANE_FLAT]->rect = take_rows(&body, body.height / 2);
    panes[lower]->rect = body;
}

void layout_resize(struct browser *browser, int width, int height)
{
    browser->screen = (struct rect){0, 0, width, height};
    layout_panes(browser);
}

struct range layout_tabs(const struct browser *browser, enum pane_id pane)
{
    /* Each place but the last has one pane to itself. */
    const unsigned first = (unsigned)panes_in_view(browser) - 1, own = pane_tab(pane);
    return own >= first && own < TABS ? (struct range){first, TABS} : (struct range){0, 0};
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
