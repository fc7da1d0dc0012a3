/* Takes off filters, the narrowing and the scaling, and puts them back. Any other change to the view forgets
 * what could be put back. */
#include "tui/actions/handlers.h"

/* All as it was before one undo. */
struct undone {
    struct counted *earlier; /* the undo before it, or NULL */
    ARRAY(struct filter) filters;
    struct dictionary texts;
    struct scaling scaling;
    struct counted *narrowing;
};

static void release(void *argument)
{
    struct undone *undone = argument;
    counted_drop(undone->earlier);
    free(undone->filters.items);
    dictionary_free(&undone->texts);
    counted_drop(undone->narrowing);
    free(undone);
}

static struct counted *remember(const struct scene *scene)
{
    struct undone *undone = alloc(1, sizeof *undone);
    const struct search *narrowing = pane_narrowing(scene->panes[PANE_FLAT]);
    *undone = (struct undone){counted_hold(scene->undone), .scaling = scene->scaling,
                              .narrowing = matches_new(NULL, buffer_text(&narrowing->text), narrowing->mode)};
    for (uint32_t i = 0; i < scene->view->filters.count; i++) {
        struct filter filter = scene->view->filters.items[i];
        if (filter.text) {
            filter.text = dictionary_keep(&undone->texts, text_of(filter.text)).start;
        }
        array_push(&undone->filters, filter);
    }
    return counted_new(undone, release);
}

/* Returns whether there was anything to. */
static bool undo(struct browser *browser, struct request request)
{
    const bool all = request.action == ACTION_UNDO_ALL;
    if (!all && close_group(browser))
        return true;
    const struct view *view = browser->scene.view;
    const bool was_narrowed = clear_narrowing(browser, PANE_FLAT);
    if (was_narrowed && !all)
        return true;
    const uint32_t count = all ? view->filters.count : MIN_OF(MAX_OF(request.count, 1), view->filters.count);
    if (count)
        set_filters(browser, view->filters.items, view->filters.count - count);
    else if (view->scaling.divides || view->scaling.by_share)
        browser_set_scaling(browser, NO_SCALING);
    else
        return was_narrowed;
    return true;
}

void do_undo(struct browser *browser, struct request request)
{
    struct counted *before = remember(&browser->scene);
    if (undo(browser, request)) {
        counted_replace(&browser->scene.undone, before);
    } else {
        counted_drop(before);
        browser_complain(browser, "there is no filter to undo");
    }
}

static void put_back(struct browser *browser, const struct undone *undone)
{
    if (!set_filters(browser, undone->filters.items, undone->filters.count))
        return;
    browser_set_scaling(browser, undone->scaling);
    const struct search *narrowing = matches_search(undone->narrowing);
    pane_narrow(browser->scene.panes[PANE_FLAT], buffer_text(&narrowing->text));
    browser_ready(browser, PANE_FLAT);
    if (undone->narrowing)
        browser_follow_cursor(browser, PANE_FLAT);
    counted_replace(&browser->scene.undone, counted_hold(undone->earlier));
}

void do_redo(struct browser *browser, struct request request)
{
    const struct undone *undone = counted_thing(browser->scene.undone);
    if (!undone) {
        browser_complain(browser, "there is nothing to redo");
        return;
    }
    /* Changing the view lets go of it. */
    struct counted *held = counted_hold(browser->scene.undone);
    for (uint32_t left = request.count; left > 1 && undone->earlier; left--)
        undone = counted_thing(undone->earlier);
    put_back(browser, undone);
    counted_drop(held);
}
