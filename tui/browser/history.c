#include "tui/browser/history.h"

#include "tui/browser/browser.h"

static void clear(place_list *places)
{
    while (places->count)
        place_free(&places->items[--places->count]);
}

void history_add(struct browser *browser, struct place place)
{
    clear(&browser->history.ahead);
    array_push(&browser->history.behind, place);
}

void history_remember(struct browser *browser)
{
    history_add(browser, pane_save(browser_pane(browser)));
}

void history_visit(struct browser *browser, const struct place *place)
{
    struct pane *flat = pane_ready(browser->panes[PANE_FLAT]);
    if (place->pane == PANE_FLAT && flat->narrowing.functions &&
        !search_matches(&flat->narrowing, place->selected)) {
        pane_invalidate(flat);
        search_free(&flat->narrowing);
    }
    browser_select(browser, place->selected);
    browser_focus(browser, place->pane);
    pane_restore(browser_pane(browser), place);
    if (place->pane == PANE_FLAT)
        pane_moved(flat);
}

bool history_travel(struct browser *browser, bool backward)
{
    struct history *history = &browser->history;
    place_list *from = backward ? &history->behind : &history->ahead,
               *to = backward ? &history->ahead : &history->behind;
    if (from->count == 0)
        return false;
    const struct place here = pane_save(browser_pane(browser));
    array_push(to, here);
    struct place there = from->items[--from->count];
    history_visit(browser, &there);
    place_free(&there);
    return true;
}

void history_free(struct history *history)
{
    clear(&history->behind);
    clear(&history->ahead);
    free(history->behind.items);
    free(history->ahead.items);
}
