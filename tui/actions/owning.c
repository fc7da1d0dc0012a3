/* Shows only the user's code, and changes what is taken to be that. */
#include "tui/actions/handlers.h"

#include "core/present/mine.h"

static bool is_my_code_filter(const struct filter *filter, const struct filter *added)
{
    (void)added;
    return filter->subject == SUBJECT_LIBRARY;
}

void do_my_code(struct browser *browser, struct request request)
{
    (void)request;
    struct buffer mine = {0};
    if (view_shows_only_mine(browser->scene.view))
        edit_filters(browser, is_my_code_filter, NULL);
    else if (!mine_describe(&mine, browser->scene.view) ||
             add_filter(browser, (struct filter){FILTER_HIDE, SUBJECT_LIBRARY}))
        browser_tell_mine(browser);
    buffer_free(&mine);
}

static bool is_about_the_same(const struct filter *filter, const struct filter *added)
{
    return (filter->verb == FILTER_OWN || filter->verb == FILTER_DISOWN) &&
           filter->subject == added->subject && filter->id == added->id &&
           (!filter->text || strcmp(filter->text, added->text) == 0);
}

void do_own(struct browser *browser, struct request request)
{
    const struct view *view = browser->scene.view;
    const uint32_t function = browser_function(browser);
    struct filter filter = {FILTER_OWN, SUBJECT_PATTERN, .text = request.argument};
    if (!request.argument && function == NO_ID) {
        browser_complain(browser, "there is no function on this row");
        return;
    }
    if (!request.argument) {
        const struct filter home = {.subject = SUBJECT_HOME,
                                    .id = profile_function(view->profile, function)->home};
        filter = view->ungrouped ? view_subject(view, function) : home;
        filter.verb = view_is_mine(view, function) ? FILTER_DISOWN : FILTER_OWN;
    }
    if (edit_filters(browser, is_about_the_same, &filter))
        browser_tell_mine(browser);
}
