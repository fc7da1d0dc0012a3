#include "tui/browser/layout.h"

#include "core/present/verdict.h"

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
    const struct verdict verdict = verdict_of(browser->view);
    return (struct chrome){
        .heading = height >= ROWS_FOR_HEADING ? 0 : -1,
        .verdict = height >= ROWS_FOR_VERDICT && verdict_is_news(&verdict) ? 1 : -1,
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
    if (browser->is_zoomed || pane_covers_screen(browser->focus) || body.height < ROWS_FOR_TWO)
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
    struct pane *const *panes = browser->panes;
    struct rect body = body_of(browser);
    for (int i = 0; i < PANES; i++)
        panes[i]->rect = (struct rect){0};
    if (panes_in_view(browser) == 1) {
        panes[browser->focus]->rect = body;
        return;
    }
    enum pane_id lower = browser->lower;
    if (panes_in_view(browser) == 3) {
        lower = PANE_CALLS;
        struct rect *third = &panes[browser->third]->rect;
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

enum pane_id layout_first_tab(const struct browser *browser, enum pane_id pane)
{
    const enum pane_id first = (enum pane_id)(panes_in_view(browser) - 1);
    return pane >= first && !pane_covers_screen(pane) ? first : PANES;
}

bool layout_point(struct browser *browser, int x, int y, bool moves_cursor)
{
    for (enum pane_id id = 0; id < PANES; id++) {
        struct pane *pane = browser->panes[id];
        if (x < pane->rect.x || x >= pane->rect.x + pane->rect.width || y < pane->rect.y ||
            y >= pane->rect.y + pane->rect.height)
            continue;
        browser_focus(browser, id);
        const int64_t row = (int64_t)pane_ready(pane)->list.top + y - pane_list_rect(pane).y;
        if (!moves_cursor || row < pane->list.top || row >= pane->list.count)
            return !moves_cursor;
        pane->list.cursor = (uint32_t)row;
        if (pane->ops->click)
            pane->ops->click(pane, x - pane->rect.x);
        pane_moved(pane);
        return true;
    }
    return false;
}
