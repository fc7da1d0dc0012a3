/* Searching and narrowing, which both act on every key typed and put everything back when cancelled. */
#include "tui/actions/handlers.h"

#include <assert.h>

#include "tui/panes/finding.h"

static const struct question search_forward, search_backward, search_pattern;

static struct text typed(const struct browser *browser)
{
    return buffer_text(&browser->prompt.editor.text);
}

static void mark_origin(struct browser *browser)
{
    counted_replace(&browser->prompt.origin, browser_snapshot(browser));
}

static const struct scene *origin_of(const struct browser *browser)
{
    assert(browser->prompt.origin);
    return counted_thing(browser->prompt.origin);
}

/* Takes back all that the search has done, but for its direction. */
static void start_over(struct browser *browser)
{
    const bool backward = browser->scene.searches_backward;
    browser_go_back(browser, browser->prompt.origin);
    browser->scene.searches_backward = backward;
}

static void search_for(struct scene *scene, struct text text, enum search_mode mode)
{
    counted_replace(&scene->search, matches_new(scene->view, text, mode));
}

static bool move_to_match(struct browser *browser, struct seeking seeking)
{
    struct scene *scene = &browser->scene;
    struct pane *pane = browser_pane(browser);
    const struct search *search = scene_search(scene);
    if (pane->ops->shows_tree)
        return browser_move_in_tree(browser, shared_tree_find(&scene->tree, search, seeking));
    if (!pane_find(pane, scene->view, search, seeking))
        return false;
    browser_follow_cursor(browser, scene->focus);
    return true;
}

static void find(struct browser *browser, bool backward, bool is_first)
{
    browser->scene.shows_matches = true;
    browser->prompt.has_failed = !move_to_match(browser, (struct seeking){backward, is_first});
}

static void search_changed(struct browser *browser)
{
    start_over(browser);
    search_for(&browser->scene, typed(browser),
               browser->prompt.question == &search_pattern ? SEARCH_PATTERN : SEARCH_EITHER);
    browser->prompt.has_failed = false;
    if (typed(browser).length)
        find(browser, browser->scene.searches_backward, true);
}

static void complain_unless_found(struct browser *browser)
{
    const struct search *search = scene_search(&browser->scene);
    const bool elsewhere = search->count && !scene_pane(&browser->scene)->ops->text_at;
    if (browser->prompt.has_failed)
        browser_complain(browser, "not found%s: %s", elsewhere ? " in this pane" : "",
                         buffer_string(&search->text));
}

static void search_closed(struct browser *browser, bool accepted)
{
    struct scene *scene = &browser->scene;
    if (!accepted) {
        browser_go_back(browser, browser->prompt.origin);
        return;
    }
    /* With nothing typed, it repeats the last search. */
    if (typed(browser).length == 0) {
        start_over(browser);
        if (scene->search)
            find(browser, scene->searches_backward, false);
    }
    complain_unless_found(browser);
    if (!browser->prompt.has_failed && scene_pane(scene)->ops->role != ROLE_PASSING)
        history_add(&scene->history, scene_bookmark(origin_of(browser)));
}

/* The search key again goes to the next match, or with nothing typed takes up the last search. */
static bool search_act(struct browser *browser, struct request request)
{
    if (request.action != ACTION_SEARCH && request.action != ACTION_SEARCH_BACK)
        return false;
    const bool backward = request.action == ACTION_SEARCH_BACK;
    browser->scene.searches_backward = backward;
    if (browser->prompt.question != &search_pattern)
        browser->prompt.question = backward ? &search_backward : &search_forward;
    if (typed(browser).length == 0) {
        prompt_set_text(browser, buffer_text(&scene_search(origin_of(browser))->text));
        start_over(browser);
    }
    if (typed(browser).length)
        find(browser, backward, false);
    return true;
}

static void search_remark(struct browser *browser, struct buffer *to)
{
    const struct search *search = scene_search(&browser->scene);
    const bool by_text = scene_pane(&browser->scene)->ops->text_at != NULL;
    if (typed(browser).length && !by_text)
        search_describe(search, browser->scene.view, to);
    if (browser->prompt.has_failed && (by_text || search->count))
        buffer_add_string(to, by_text ? "no match" : "; none in this pane");
}

#define SEARCH_QUESTION(label)                                                                       \
    {                                                                                                \
        label, ACTION_SEARCH, .changed = search_changed, .closed = search_closed, .act = search_act, \
                              .describe = search_remark                                              \
    }

static const struct question search_forward = SEARCH_QUESTION("search: ");
static const struct question search_backward = SEARCH_QUESTION("search back: ");
static const struct question search_pattern = SEARCH_QUESTION("search for a pattern: ");

/* From the command prompt, the text comes all at once. */
static void answer_with(struct browser *browser, const char *argument)
{
    if (argument) {
        prompt_set_text(browser, text_of(argument));
        prompt_close(browser, true);
    }
}

void do_search(struct browser *browser, struct request request)
{
    const bool backward = request.action == ACTION_SEARCH_BACK;
    mark_origin(browser);
    browser->scene.searches_backward = backward;
    if (request.action == ACTION_SEARCH_PATTERN)
        prompt_open(browser, &search_pattern, "");
    else
        prompt_open(browser, backward ? &search_backward : &search_forward, "");
    answer_with(browser, request.argument);
}

void do_repeat_search(struct browser *browser, struct request request)
{
    enum { MOST_REPEATS = 1000 };
    struct scene *scene = &browser->scene;
    const uint32_t function = browser_function(browser);
    if ((request.action == ACTION_SEARCH_NAME || request.action == ACTION_SEARCH_NAME_BACK) &&
        function != NO_ID) {
        search_for(scene, text_of(profile_function(scene->view->profile, function)->name), SEARCH_LITERAL);
        scene->searches_backward = request.action == ACTION_SEARCH_NAME_BACK;
    }
    if (!scene->search) {
        browser_complain(browser, "there is no search to repeat");
        return;
    }
    const bool backward = scene->searches_backward != (request.action == ACTION_PREVIOUS_MATCH);
    request.count = MIN_OF(request.count, MOST_REPEATS);
    browser->prompt.has_failed = false;
    for (uint32_t step = 0; !browser->prompt.has_failed && takes_step(browser, request, step, "searching");
         step++)
        find(browser, backward, false);
    complain_unless_found(browser);
}

bool clear_narrowing(struct browser *browser, enum pane_id id)
{
    struct pane *pane = browser->scene.panes[id];
    if (!pane->narrowing)
        return false;
    pane_narrow(pane, text_of(""));
    if (browser->scene.selected == NO_ID) {
        browser_ready(browser, id);
        browser_follow_cursor(browser, id);
    }
    return true;
}

static void narrow_changed(struct browser *browser)
{
    const enum pane_id id = browser->scene.focus;
    pane_narrow(browser->scene.panes[id], typed(browser));
    counted_replace(&browser->scene.undone, NULL);
    list_place(&browser_ready(browser, id)->list, 0, 0);
    browser_follow_cursor(browser, id);
}

static void narrow_closed(struct browser *browser, bool accepted)
{
    if (!accepted)
        browser_go_back(browser, browser->prompt.origin);
}

static void narrow_remark(struct browser *browser, struct buffer *to)
{
    if (typed(browser).length && browser->scene.focus == PANE_FLAT)
        search_describe(pane_narrowing(scene_pane(&browser->scene)), browser->scene.view, to);
}

void do_narrow(struct browser *browser, struct request request)
{
    static const struct question question = {"narrow: ", ACTION_NARROW, .changed = narrow_changed,
                                             .closed = narrow_closed, .describe = narrow_remark};
    if (!scene_pane(&browser->scene)->ops->can_narrow)
        browser_focus(browser, PANE_FLAT);
    mark_origin(browser);
    prompt_open(browser, &question, "");
    if (scene_pane(&browser->scene)->narrowing)
        narrow_changed(browser);
    answer_with(browser, request.argument);
}
