/* Changes the view: its filters, its metric and its scaling. */
#include "tui/actions/handlers.h"

#include "core/base/scan.h"

bool change_view(struct browser *browser, uint32_t metric, const struct filter *filters, uint32_t count,
                 uint32_t added)
{
    struct error error = {0};
    struct view *view =
        view_new(browser->scene.view->given, metric, filters, count, &browser->query_progress, &error);
    if (!view) {
        browser_complain(browser, "%s", error.message);
        return false;
    }
    if (added != NO_ID && view->unmatched == added) {
        browser_complain_of_unmatched(browser, view);
        view_free(view);
        return false;
    }
    browser_set_view(browser, view);
    return true;
}

/* Where the figures change wholesale, the new top row is what the user is after. */
static void go_to_top(struct browser *browser)
{
    struct pane *flat = browser_ready(browser, PANE_FLAT);
    if (browser->scene.focus == PANE_FLAT && flat->list.count) {
        list_place(&flat->list, 0, 0);
        browser_follow_cursor(browser, PANE_FLAT);
    }
}

bool edit_filters(struct browser *browser, filter_test *omits, const struct filter *added)
{
    const struct view *view = browser->scene.view;
    ARRAY(struct filter) filters = {0};
    for (uint32_t i = 0; i < view->filters.count; i++)
        if (!omits || !omits(&view->filters.items[i], added))
            array_push(&filters, view->filters.items[i]);
    if (added)
        array_push(&filters, *added);
    const bool changed = change_view(browser, view->selection.metric, filters.items, filters.count,
                                     added ? filters.count - 1 : NO_ID);
    free(filters.items);
    return changed;
}

bool set_filters(struct browser *browser, const struct filter *filters, uint32_t count)
{
    return change_view(browser, browser->scene.view->selection.metric, filters, count, NO_ID);
}

bool add_filter(struct browser *browser, struct filter filter)
{
    if (!edit_filters(browser, NULL, &filter))
        return false;
    uncover(browser);
    if (filter.subject != SUBJECT_FUNCTION && filter.subject != SUBJECT_GROUP)
        go_to_top(browser);
    if (browser->scene.selected == NO_ID)
        browser_complain(browser, "no function is left; undo takes the filter off");
    return true;
}

static enum filter_verb verb_of(enum action action)
{
    if (action == ACTION_DROP || action == ACTION_DROP_PATTERN)
        return FILTER_DROP;
    if (action == ACTION_HIDE || action == ACTION_HIDE_PATTERN)
        return FILTER_HIDE;
    return FILTER_FOCUS;
}

void filter_by(struct browser *browser, enum action action, struct filter filter)
{
    filter.verb = verb_of(action);
    if (filter.id == NO_ID)
        browser_complain(browser, "there is nothing on this row to filter by");
    else
        add_filter(browser, filter);
}

void do_filter(struct browser *browser, struct request request)
{
    static const struct question questions[] = {
        [FILTER_FOCUS] = {"focus on pattern: ", ACTION_FOCUS},
        [FILTER_DROP] = {"drop pattern: ", ACTION_DROP},
        [FILTER_HIDE] = {"hide pattern: ", ACTION_HIDE},
    };
    const enum action action = request.action;
    struct error error = {0};
    if (request.argument)
        filter_by(browser, action, (struct filter){.subject = SUBJECT_PATTERN, .text = request.argument});
    else if (request_filters_by_row(request))
        filter_by(browser, action, view_subject(browser->scene.view, browser_function(browser)));
    else if (!filter_is_possible(view_ungrouped(browser->scene.view)->profile, verb_of(action), &error))
        browser_complain(browser, "%s", error.message);
    else
        prompt_open(browser, &questions[verb_of(action)], "");
}

static bool hides_inlined(const struct filter *filter, const struct filter *added)
{
    (void)added;
    return filter->subject == SUBJECT_INLINED;
}

/* A selection that is folded away goes to the function that holds it. */
void do_no_inline(struct browser *browser, struct request request)
{
    (void)request;
    const struct view *view = view_ungrouped(browser->scene.view);
    if (view->selection.hides_inlined) {
        edit_filters(browser, hides_inlined, NULL);
    } else if (!profile_has(view->profile, HAS_INLINING)) {
        browser_complain(browser, "this profile shows no function as inlined");
    } else {
        if (view == browser->scene.view && browser->scene.selected != NO_ID)
            browser_select(browser, view_holder(view, browser->scene.selected));
        edit_filters(browser, NULL, &(struct filter){FILTER_HIDE, SUBJECT_INLINED});
    }
}

void do_labels(struct browser *browser, struct request request)
{
    if (request.argument && !strchr(request.argument, '='))
        browser_complain(browser, "a label is written KEY=VALUE");
    else if (request.argument)
        add_filter(browser, (struct filter){FILTER_FOCUS, SUBJECT_LABEL, .text = request.argument});
    else if (browser->scene.focus == PANE_LABELS)
        uncover(browser);
    else if (view_ungrouped(browser->scene.view)->profile->labels.count == 0)
        browser_complain(browser, "this profile has no threads or labels");
    else
        browser_focus(browser, PANE_LABELS);
}

void do_metric(struct browser *browser, struct request request)
{
    const struct view *view = browser->scene.view;
    const struct profile *profile = view_ungrouped(view)->profile;
    const uint32_t metric =
        request.argument ? profile_find_metric(profile, text_of(request.argument))
                         : (view->selection.metric + MAX_OF(request.count, 1)) % profile->metrics.count;
    const bool was_on_top = browser_ready(browser, PANE_FLAT)->list.cursor == 0;
    if (metric == NO_ID) {
        browser_complain(browser, "there is no metric '%s'", request.argument);
    } else if (profile->metrics.count == 1) {
        browser_complain(browser, "%s is this profile's only metric", view->metric->name);
    } else if (change_view(browser, metric, view->filters.items, view->filters.count, NO_ID)) {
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
    const double calls = pane_has_table(pane) && pane->list.count
                             ? table_row(&pane->table, pane->list.cursor).calls.on[AFTER]
                             : UNKNOWN;
    struct buffer guess = {0};
    if (calls > 0)
        buffer_printf(&guess, "%.0f", calls);
    prompt_open(browser, &question, buffer_string(&guess));
    buffer_free(&guess);
}

void do_per_call(struct browser *browser, struct request request)
{
    const struct view *view = browser->scene.view;
    const uint32_t function = browser_function(browser);
    const struct cost calls =
        function != NO_ID ? profile_function(view->profile, function)->calls : COST_UNKNOWN;
    double divisor = request.count;
    if (request.argument && !parse_divisor(request.argument, &divisor))
        browser_complain(browser, "'%s' is not a number to divide by", request.argument);
    else if (divisor > 0)
        browser_set_scaling(browser, (struct scaling){{{divisor, divisor}}, NO_ID, true});
    else if (view->scaling.divides)
        browser_set_scaling(browser, NO_SCALING);
    else if (calls.on[AFTER] > 0 && (calls.on[BEFORE] > 0 || !profile_has(view->profile, HAS_TWO_SIDES)))
        browser_set_scaling(browser, (struct scaling){calls, function, true});
    else
        ask_for_divisor(browser);
}

void do_shares(struct browser *browser, struct request request)
{
    (void)request;
    struct scaling scaling = NO_SCALING;
    scaling.by_share = !browser->scene.view->scaling.by_share;
    if (profile_has(browser->scene.view->given, HAS_TWO_SIDES))
        browser_set_scaling(browser, scaling);
    else if (view_has_times(browser->scene.view))
        compare_with_rest(browser);
    else
        browser_complain(browser, "this is no comparison; start one with --base=FILE");
}
