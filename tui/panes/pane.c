#include "tui/panes/pane.h"

#include "core/present/heading.h"
#include "core/text/escape.h"
#include "tui/browser/browser.h"

struct pane *pane_new(const struct pane_ops *ops, struct browser *browser)
{
    struct pane *pane = alloc_zeroed(1, ops->size);
    pane->ops = ops;
    pane->browser = browser;
    return pane;
}

void place_free(struct place *place)
{
    free(place->path.items);
    place->path = (id_list){0};
}

void pane_free(struct pane *pane)
{
    if (pane->is_built)
        pane->ops->release(pane);
    search_free(&pane->narrowing);
    place_free(&pane->place);
    free(pane);
}

struct rect pane_list_rect(const struct pane *pane)
{
    const int wanted = 1 + (pane->ops->header_rows ? pane->ops->header_rows(pane) : pane->table != NULL);
    /* In a very low pane the cursor's row matters most. */
    const int above = MAX_OF(MIN_OF(wanted, pane->rect.height - 1), 0);
    return (struct rect){pane->rect.x, pane->rect.y + above, pane->rect.width, pane->rect.height - above};
}

struct pane *pane_ready(struct pane *pane)
{
    const bool was_built = pane->is_built;
    if (!was_built) {
        search_set(&pane->narrowing, pane->browser->view, buffer_text(&pane->narrowing.text));
        pane->ops->build(pane);
        pane->is_built = true;
    }
    if (pane->rect.height)
        pane->list.height = (uint32_t)pane_list_rect(pane).height;
    if (!was_built && pane->has_place)
        pane_restore(pane, &pane->place);
    if (pane->ops->follow_selection)
        pane->ops->follow_selection(pane);
    list_settle(&pane->list);
    return pane;
}

void pane_invalidate(struct pane *pane)
{
    if (!pane->is_built)
        return;
    place_free(&pane->place);
    pane->place = pane_save(pane);
    pane->has_place = true;
    pane->ops->release(pane);
    pane->is_built = false;
}

void pane_narrow(struct pane *pane, struct text text)
{
    pane_invalidate(pane);
    /* The pane finds the matches when it is built. */
    buffer_set(&pane->narrowing.text, text);
}

static uint32_t function_at(const struct pane *pane, uint32_t row)
{
    if (pane->ops->function_at)
        return pane->ops->function_at(pane, row);
    return pane->table && row < pane->list.count ? table_row(pane->table, row).function : NO_ID;
}

uint32_t pane_function(const struct pane *pane)
{
    return function_at(pane, pane->list.cursor);
}

uint32_t pane_row_of(const struct pane *pane, uint32_t function, struct range rows)
{
    for (uint32_t row = rows.begin; row < rows.end; row++)
        if (function_at(pane, row) == function)
            return row;
    return NO_ID;
}

void pane_moved(struct pane *pane)
{
    if (pane->ops->moved)
        pane->ops->moved(pane);
    browser_select(pane->browser, pane->browser->selected);
}

bool pane_act(struct pane *pane, struct request request)
{
    if (pane->ops->act && pane->ops->act(pane, request))
        return true;
    if (!list_move(&pane->list, request))
        return false;
    pane_moved(pane);
    return true;
}

static bool find_row(struct pane *pane, bool backward, bool may_stay)
{
    const struct search *search = &pane->browser->search;
    const uint64_t count = pane->list.count;
    for (uint64_t step = !may_stay; step < count + !may_stay; step++) {
        const uint32_t row = (uint32_t)((pane->list.cursor + (backward ? count - step : step)) % count);
        if (pane->ops->text_at ? search_in(search, pane->ops->text_at(pane, row)) != TEXT_NOT_FOUND
                               : search_matches(search, function_at(pane, row))) {
            list_jump(&pane->list, row);
            return true;
        }
    }
    return false;
}

bool pane_find(struct pane *pane, bool backward, bool may_stay)
{
    const bool found = (pane->ops->find ? pane->ops->find : find_row)(pane, backward, may_stay);
    if (found)
        pane_moved(pane);
    return found;
}

struct place pane_save(const struct pane *pane)
{
    struct place place = {
        .selected = pane->browser->selected,
        .function = pane_function(pane),
        .row = pane->list.cursor,
        .offset = pane->list.cursor - pane->list.top,
    };
    while (pane->browser->panes[place.pane] != pane)
        place.pane++;
    if (pane->ops->save)
        pane->ops->save(pane, &place);
    return place;
}

void pane_restore(struct pane *pane, const struct place *place)
{
    if (pane->ops->restore)
        pane->ops->restore(pane, place);
    else
        list_place(&pane->list, place->row, place->offset);
}

void pane_write(struct pane *pane, struct buffer *to)
{
    heading_write(to, pane->browser->view);
    if (pane->ops->write) {
        pane->ops->write(pane, to);
        return;
    }
    if (pane->table)
        table_write_titles(to, pane->table);
    for (uint32_t i = 0; i < pane->list.count; i++) {
        if (pane->table) {
            const struct row row = table_row(pane->table, i);
            table_write_row(to, pane->table, &row);
        } else {
            escape_text(to, pane->ops->text_at(pane, i), false);
            buffer_add_string(to, "\n");
        }
    }
}
