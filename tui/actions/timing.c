/* Opens the timeline, and takes ranges of time. */
#include "tui/actions/handlers.h"

#include "core/query/ranges.h"

static bool compares_with_rest(const struct filter *filter, const struct filter *added)
{
    (void)added;
    return filter->verb == FILTER_COMPARE;
}

/* The figures are all new, so the user is after the top row, unless something has been pointed out. */
static void show_result(struct browser *browser, uint32_t function)
{
    const struct view *view = browser->scene.view;
    uncover(browser);
    if (function != NO_ID && !view->ungrouped && view_lists(view, function)) {
        browser_select(browser, function);
        return;
    }
    list_place(&browser_ready(browser, PANE_FLAT)->list, 0, 0);
    browser_follow_cursor(browser, PANE_FLAT);
}

void shift_view(struct browser *browser, enum action action, struct shift shift, uint32_t function)
{
    const struct view *view = browser->scene.view;
    const bool has_range = isfinite(shift.range.begin) || isfinite(shift.range.end);
    struct buffer range = {0};
    ARRAY(struct filter) filters = {0};
    for (uint32_t i = 0; i < view->filters.count; i++)
        array_push(&filters, view->filters.items[i]);
    if (has_range) {
        range_write(&range, shift.range, &view->given->times);
        array_push(&filters, (struct filter){action == ACTION_DROP ? FILTER_DROP : FILTER_FOCUS, SUBJECT_TIME,
                                             .text = buffer_string(&range)});
    }
    const uint32_t added = has_range ? filters.count - 1 : NO_ID;
    if (has_range && action == ACTION_SHARES && !view_time_choice(view).is_against_rest)
        array_push(&filters, (struct filter){FILTER_COMPARE, SUBJECT_TIME});
    const bool has_changed = change_view(browser, shift.metric, filters.items, filters.count, added);
    /* A summary that leads to another metric goes on to explain that. */
    if (has_changed && has_range)
        show_result(browser, function);
    else if (has_changed)
        pane_go_home(browser_pane(browser));
    free(filters.items);
    buffer_free(&range);
}

void do_timeline(struct browser *browser, struct request request)
{
    const struct view *view = browser->scene.view;
    struct error error = {0};
    if (!range_is_possible(view->given, view->selection.metric, &error) ||
        (request.argument && !range_is_valid(request.argument, &error)))
        browser_complain(browser, "%s", error.message);
    else if (!request.argument)
        browser_focus(browser, PANE_TIMELINE);
    else if (edit_filters(browser, NULL,
                          &(struct filter){FILTER_FOCUS, SUBJECT_TIME, .text = request.argument}))
        show_result(browser, NO_ID);
}

static bool is_recent(const struct filter *filter, const struct filter *added)
{
    (void)added;
    return filter->verb == FILTER_RECENT;
}

static bool goes_with_recent(const struct filter *filter, const struct filter *added)
{
    return is_recent(filter, added) || compares_with_rest(filter, added);
}

void do_recent(struct browser *browser, struct request request)
{
    (void)request;
    const struct view *view = browser->scene.view;
    struct error error = {0};
    if (view_time_choice(view).is_recent)
        edit_filters(browser, goes_with_recent, NULL);
    else if (range_is_possible(view->given, view->selection.metric, &error))
        edit_filters(browser, is_recent, &(struct filter){FILTER_RECENT, SUBJECT_TIME});
    else
        browser_complain(browser, "%s", error.message);
}

void compare_with_rest(struct browser *browser)
{
    const struct time_choice choice = view_time_choice(browser->scene.view);
    if (choice.range_filter == NO_ID)
        browser_complain(browser,
                         "there is nothing to compare: mark a range in the timeline, or use --base=FILE");
    else if (choice.is_against_rest
                 ? edit_filters(browser, compares_with_rest, NULL)
                 : edit_filters(browser, NULL, &(struct filter){FILTER_COMPARE, SUBJECT_TIME}))
        show_result(browser, NO_ID);
}
