/* Changes the view: its filters, its metric and its scaling. */
#include "tui/actions/handlers.h"

#include "core/base/scan.h"
#include "tui/browser/layout.h"

static void invalidate_panes(struct browser *browser)
{
    for (int i = 0; i < PANES; i++)
        pane_invalidate(browser->panes[i]);
    drill_invalidate(&browser->drill);
}

/* A selection that is no longer listed gives way to the first row. */
static void take_up_view(struct browser *browser)
{
    search_set(&browser->search, browser->view, buffer_text(&browser->search.text));
    layout_panes(browser);
    const bool is_listed = browser->selected != NO_ID && view_lists(browser->view, browser->selected);
    browser_select(browser,
                   is_listed ? browser->selected : pane_function(pane_ready(browser->panes[PANE_FLAT])));
}

static bool change_view(struct browser *browser, uint32_t metric, const struct filter *filters,
                        uint32_t count)
{
    struct error error = {0};
    struct view *view = view_new(browser->view->profile, metric, filters, count, browser->progress, &error);
    if (!view) {
        browser_complain(browser, "%s", error.message);
        return false;
    }
    view->scaling = browser->view->scaling;
    invalidate_panes(browser);
    view_free(browser->view);
    browser->view = view;
    take_up_view(browser);
    return true;
}

/* Where the figures change wholesale, the new top row is what the user is after. */
static void go_to_top(struct browser *browser)
{
    struct pane *flat = pane_ready(browser->panes[PANE_FLAT]);
    if (browser->focus == PANE_FLAT && flat->list.count) {
        list_place(&flat->list, 0, 0);
        pane_moved(flat);
    }
}

/* Changes the view's filters by leaving one out, if `omitted` is not NO_ID, and adding one, if not NULL. */
static bool edit_filters(struct browser *browser, uint32_t omitted, const struct filter *added)
{
    const struct view *view = browser->view;
    ARRAY(struct filter) filters = {0};
    for (uint32_t i = 0; i < view->filters.count; i++)
        if (i != omitted)
            array_push(&filters, view->filters.items[i]);
    if (added)
        array_push(&filters, *added);
    const bool changed = change_view(browser, view->selection.metric, filters.items, filters.count);
    free(filters.items);
    return changed;
}

static void add_filter(struct browser *browser, struct filter filter)
{
    if (!edit_filters(browser, NO_ID, &filter))
        return;
    uncover(browser);
    if (filter.subject != SUBJECT_FUNCTION)
        go_to_top(browser);
    if (browser->selected == NO_ID)
        browser_complain(browser, "no function is left; undo takes the filter off");
}

void do_filter(struct browser *browser, struct request request)
{
    static const struct question questions[] = {
        [FILTER_FOCUS] = {"focus on pattern: ", ACTION_FOCUS},
        [FILTER_DROP] = {"drop pattern: ", ACTION_DROP},
        [FILTER_HIDE] = {"hide pattern: ", ACTION_HIDE},
    };
    const bool asks = request.action >= ACTION_FOCUS_PATTERN;
    const struct pane *pane = browser_pane(browser);
    struct filter filter = {(enum filter_verb)(request.action - (asks ? ACTION_FOCUS_PATTERN : ACTION_FOCUS)),
                            SUBJECT_PATTERN, .text = request.argument};
    if (asks && !request.argument) {
        prompt_open(browser, &questions[filter.verb], "");
        return;
    }
    if (!request.argument && !(pane->ops->subject && pane->ops->subject(pane, &filter)))
        filter = (struct filter){filter.verb, SUBJECT_FUNCTION, pane_function(pane)};
    if (filter.id == NO_ID)
        browser_complain(browser, "there is nothing on this row to filter by");
    else
        add_filter(browser, filter);
}

void do_my_code(struct browser *browser, struct request request)
{
    (void)request;
    for (uint32_t i = 0; i < browser->view->filters.count; i++) {
        if (browser->view->filters.items[i].subject == SUBJECT_LIBRARY) {
            edit_filters(browser, i, NULL);
            return;
        }
    }
    add_filter(browser, (struct filter){FILTER_HIDE, SUBJECT_LIBRARY});
}

void do_labels(struct browser *browser, struct request request)
{
    if (request.argument && !strchr(request.argument, '='))
        browser_complain(browser, "a label is written KEY=VALUE");
    else if (request.argument)
        add_filter(browser, (struct filter){FILTER_FOCUS, SUBJECT_LABEL, .text = request.argument});
    else if (browser->focus == PANE_LABELS)
        uncover(browser);
    else if (browser->view->profile->labels.count == 0)
        browser_complain(browser, "this profile has no threads or labels");
    else
        browser_focus(browser, PANE_LABELS);
}

static void set_lens(struct browser *browser, struct scaling scaling)
{
    invalidate_panes(browser);
    browser->view->scaling = scaling;
    take_up_view(browser);
}

void do_undo(struct browser *browser, struct request request)
{
    const struct view *view = browser->view;
    const bool all = request.action == ACTION_UNDO_ALL;
    const bool was_narrowed = clear_narrowing(browser->panes[PANE_FLAT]);
    if (was_narrowed && !all)
        return;
    const uint32_t undone = all ? view->filters.count : MIN_OF(MAX_OF(request.count, 1), view->filters.count);
    if (undone)
        change_view(browser, view->selection.metric, view->filters.items, view->filters.count - undone);
    else if (view->scaling.per || view->scaling.by_share)
        set_lens(browser, NO_SCALING);
    else if (!was_narrowed)
        browser_complain(browser, "there is no filter to undo");
}

void do_metric(struct browser *browser, struct request request)
{
    const struct view *view = browser->view;
    const struct profile *profile = view->profile;
    const uint32_t metric =
        request.argument ? profile_find_metric(profile, text_of(request.argument))
                         : (view->selection.metric + MAX_OF(request.count, 1)) % profile->metrics.count;
    const bool was_on_top = pane_ready(browser->panes[PANE_FLAT])->list.cursor == 0;
    if (metric == NO_ID) {
        browser_complain(browser, "there is no metric '%s'", request.argument);
    } else if (profile->metrics.count == 1) {
        browser_complain(browser, "%s is this profile's only metric", view->metric->name);
    } else if (change_view(browser, metric, view->filters.items, view->filters.count)) {
        browser_tell(browser, "%s (%u of %u)  %s", profile->metrics.items[metric].name, (unsigned)metric + 1,
                     (unsigned)profile->metrics.count, profile->metrics.items[metric].about);
        if (was_on_top)
            go_to_top(browser);
    }
}

static bool parse_divisor(const char *argument, double *divisor)
{
    struct buffer digits = {0};
    for (; *argument; argument++)
        if (*argument != ',' || strspn(argument + 1, "0123456789") != 3)
            buffer_add(&digits, (struct text){argument, 1});
    const bool ok = parse_decimal(trim(buffer_text(&digits)), 0, divisor) && *divisor >= 1e-9;
    buffer_free(&digits);
    return ok;
}

/* Where a function's own calls are unknown, as in an excerpt, those on its row are the likeliest answer. */
static void ask_for_divisor(struct browser *browser)
{
    static const struct question question = {"divide by: ", ACTION_PER_CALL};
    const struct pane *pane = browser_pane(browser);
    const double calls =
        pane->table && pane->list.count ? table_row(pane->table, pane->list.cursor).calls.on[AFTER] : UNKNOWN;
    struct buffer guess = {0};
    if (calls > 0)
        buffer_printf(&guess, "%.0f", calls);
    prompt_open(browser, &question, buffer_string(&guess));
    buffer_free(&guess);
}

void do_per_call(struct browser *browser, struct request request)
{
    const struct view *view = browser->view;
    const uint32_t function = browser_function(browser);
    const struct cost calls =
        function != NO_ID ? profile_function(view->profile, function)->calls : COST_UNKNOWN;
    double divisor = request.count;
    if (request.argument && !parse_divisor(request.argument, &divisor))
        browser_complain(browser, "'%s' is not a number to divide by", request.argument);
    else if (divisor > 0)
        set_lens(browser, (struct scaling){{{divisor, divisor}}, ""});
    else if (view->scaling.per)
        set_lens(browser, NO_SCALING);
    else if (calls.on[AFTER] > 0 && (calls.on[BEFORE] > 0 || !profile_is_comparison(view->profile)))
        set_lens(browser, (struct scaling){calls, profile_function(view->profile, function)->name});
    else
        ask_for_divisor(browser);
}

void do_shares(struct browser *browser, struct request request)
{
    (void)request;
    struct scaling scaling = NO_SCALING;
    scaling.by_share = !browser->view->scaling.by_share;
    if (profile_is_comparison(browser->view->profile))
        set_lens(browser, scaling);
    else
        browser_complain(browser, "this is no comparison; start one with --base=FILE");
}
