/* Searching and narrowing, which both act on every key typed and put everything back when cancelled. */
#include "tui/actions/handlers.h"

static const struct question search_forward, search_backward;

static struct text typed(const struct browser *browser)
{
    return buffer_text(&browser->prompt.editor.text);
}

static void mark_origin(struct browser *browser, const struct search *earlier)
{
    struct prompt *prompt = &browser->prompt;
    place_free(&prompt->origin);
    prompt->origin = pane_save(browser_pane(browser));
    prompt->flat_list = pane_ready(browser->panes[PANE_FLAT])->list;
    prompt->earlier_was_shown = browser->shows_matches;
    buffer_set(&prompt->earlier, buffer_text(&earlier->text));
}

static void end_search(struct browser *browser, bool undo)
{
    struct pane *pane = browser_pane(browser);
    if (pane->ops->end_search)
        pane->ops->end_search(pane, undo);
}

static void return_to_origin(struct browser *browser)
{
    end_search(browser, true);
    browser_select(browser, browser->prompt.origin.selected);
    browser->panes[PANE_FLAT]->list = browser->prompt.flat_list;
    pane_restore(browser->panes[browser->focus], &browser->prompt.origin);
}

static void find(struct browser *browser, bool backward, bool may_stay)
{
    browser->shows_matches = true;
    browser->prompt.has_failed = !pane_find(browser_pane(browser), backward, may_stay);
}

static void search_changed(struct browser *browser)
{
    return_to_origin(browser);
    search_set(&browser->search, browser->view, typed(browser));
    browser->prompt.has_failed = false;
    if (typed(browser).length)
        find(browser, browser->searches_backward, true);
}

static void complain_unless_found(struct browser *browser)
{
    const bool elsewhere = browser->search.count && !browser_pane(browser)->ops->text_at;
    if (browser->prompt.has_failed)
        browser_complain(browser, "not found%s: %s", elsewhere ? " in this pane" : "",
                         buffer_string(&browser->search.text));
}

static void search_closed(struct browser *browser, bool accepted)
{
    struct prompt *prompt = &browser->prompt;
    const bool repeats = accepted && typed(browser).length == 0;
    if (!accepted || repeats) {
        return_to_origin(browser);
        search_set(&browser->search, browser->view, buffer_text(&prompt->earlier));
        browser->shows_matches = prompt->earlier_was_shown;
    }
    if (repeats && prompt->earlier.length)
        find(browser, browser->searches_backward, false);
    if (!accepted)
        return;
    end_search(browser, false);
    complain_unless_found(browser);
    if (!prompt->has_failed && browser->focus <= PANE_SUMMARY) {
        history_add(browser, prompt->origin);
        prompt->origin = (struct place){0};
    }
}

/* The search key again goes to the next match, or with nothing typed takes up the last search. */
static bool search_act(struct browser *browser, struct request request)
{
    if (request.action != ACTION_SEARCH && request.action != ACTION_SEARCH_BACK)
        return false;
    browser->searches_backward = request.action == ACTION_SEARCH_BACK;
    browser->prompt.question = browser->searches_backward ? &search_backward : &search_forward;
    if (typed(browser).length == 0) {
        prompt_set_text(browser, buffer_text(&browser->prompt.earlier));
        return_to_origin(browser);
    }
    if (typed(browser).length)
        find(browser, browser->searches_backward, false);
    return true;
}

static void search_remark(struct browser *browser, struct buffer *to)
{
    const bool by_text = browser_pane(browser)->ops->text_at != NULL, failed = browser->prompt.has_failed;
    if (typed(browser).length && !by_text)
        search_describe(&browser->search, browser->view, to);
    if (failed && (by_text || browser->search.count))
        buffer_add_string(to, by_text ? "no match" : "; none in this pane");
}

static const struct question search_forward = {"search: ",
                                               ACTION_SEARCH,
                                               .changed = search_changed,
                                               .closed = search_closed,
                                               .act = search_act,
                                               .describe = search_remark};
static const struct question search_backward = {"search back: ",           ACTION_SEARCH,
                                                .changed = search_changed, .closed = search_closed,
                                                .act = search_act,         .describe = search_remark};

/* From the command prompt, the text comes all at once. */
static void ask(struct browser *browser, const struct question *question, const char *answer,
                const char *start)
{
    prompt_open(browser, question, start);
    if (answer) {
        prompt_set_text(browser, text_of(answer));
        prompt_close(browser, true);
    }
}

void do_search(struct browser *browser, struct request request)
{
    end_search(browser, false);
    mark_origin(browser, &browser->search);
    browser->searches_backward = request.action == ACTION_SEARCH_BACK;
    ask(browser, browser->searches_backward ? &search_backward : &search_forward, request.argument, "");
}

void do_repeat_search(struct browser *browser, struct request request)
{
    enum { MOST_REPEATS = 1000 };
    if (request.action == ACTION_SEARCH_NAME && browser_function(browser) != NO_ID) {
        search_set(&browser->search, browser->view,
                   text_of(profile_function(browser->view->profile, browser_function(browser))->name));
        browser->searches_backward = false;
    }
    if (browser->search.text.length == 0) {
        browser_complain(browser, "there is no search to repeat");
        return;
    }
    browser->prompt.has_failed = false;
    for (uint32_t i = 0; i < MIN_OF(MAX_OF(request.count, 1), MOST_REPEATS) && !browser->prompt.has_failed;
         i++)
        find(browser, browser->searches_backward != (request.action == ACTION_PREVIOUS_MATCH), false);
    complain_unless_found(browser);
}

bool clear_narrowing(struct pane *pane)
{
    const bool was_narrowed = pane->narrowing.text.length > 0;
    if (was_narrowed)
        pane_narrow(pane, text_of(""));
    if (was_narrowed && pane->browser->selected == NO_ID)
        pane_moved(pane_ready(pane));
    return was_narrowed;
}

static void narrow_changed(struct browser *browser)
{
    struct pane *pane = browser->panes[browser->focus];
    pane_narrow(pane, typed(browser));
    pane->has_place = false;
    pane_ready(pane)->list.cursor = 0;
    pane_moved(pane);
}

static void narrow_closed(struct browser *browser, bool accepted)
{
    if (accepted)
        return;
    pane_narrow(browser->panes[browser->focus], buffer_text(&browser->prompt.earlier));
    return_to_origin(browser);
}

static void narrow_remark(struct browser *browser, struct buffer *to)
{
    const struct pane *pane = browser_pane(browser);
    if (typed(browser).length && browser->focus == PANE_FLAT)
        search_describe(&pane->narrowing, browser->view, to);
}

void do_narrow(struct browser *browser, struct request request)
{
    static const struct question question = {"narrow: ", ACTION_NARROW, .changed = narrow_changed,
                                             .closed = narrow_closed, .describe = narrow_remark};
    if (!browser_pane(browser)->ops->can_narrow)
        browser_focus(browser, PANE_FLAT);
    mark_origin(browser, &browser_pane(browser)->narrowing);
    prompt_open(browser, &question, "");
    if (browser->prompt.earlier.length)
        narrow_changed(browser);
    ask(browser, &question, request.argument, "");
}
