/* Groups the functions by package, file or module, and opens a group. An open group is a last filter that
 * groups by function and has the group's name, while the flat pane is narrowed to its functions. */
#include "tui/actions/handlers.h"

#include "core/base/scan.h"

static bool is_grouping(const struct filter *filter, const struct filter *added)
{
    (void)added;
    return filter->verb == FILTER_GROUP;
}

static bool is_opening(const struct filter *filter, const struct filter *added)
{
    return is_grouping(filter, added) && filter->text;
}

void open_group(struct browser *browser, uint32_t group)
{
    const struct view *view = browser->scene.view;
    const char *name = profile_function(view->profile, group)->name;
    struct buffer narrowing = {0};
    buffer_printf(&narrowing, "%s=%s", field_word(view->grouped_by), name);
    if (edit_filters(browser, NULL, &(struct filter){FILTER_GROUP, .id = FIELD_NAME, .text = name})) {
        pane_narrow(browser->scene.panes[PANE_FLAT], buffer_text(&narrowing));
        list_place(&browser_ready(browser, PANE_FLAT)->list, 0, 0);
        browser_follow_cursor(browser, PANE_FLAT);
    }
    buffer_free(&narrowing);
}

static void select_group(struct browser *browser, const char *name)
{
    const struct view *view = browser->scene.view;
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        if (view_lists(view, i) && strcmp(profile_function(view->profile, i)->name, name) == 0)
            browser_select(browser, i);
}

bool close_group(struct browser *browser)
{
    const struct view *view = browser->scene.view;
    if (view->filters.count == 0 || !is_opening(&array_last(&view->filters), NULL))
        return false;
    char *name = alloc_string(array_last(&view->filters).text);
    if (edit_filters(browser, is_opening, NULL))
        select_group(browser, name);
    free(name);
    return true;
}

static bool has_any(const struct profile *profile, enum field field)
{
    for (uint32_t i = 0; i < profile->functions.count && field != FIELD_PACKAGE; i++)
        if (field == FIELD_MODULE ? *profile_function(profile, i)->module
                                  : *profile_function(profile, i)->file)
            return true;
    /* A binary may know its files, and packages are in names. */
    return field == FIELD_PACKAGE || (field == FIELD_FILE && profile->modules.count > NO_MODULE + 1);
}

/* It passes over those that the profile has nothing for. */
static enum field next_grouping(const struct view *view)
{
    static const enum field next[FIELDS] = {[FIELD_NAME] = FIELD_PACKAGE,
                                            [FIELD_PACKAGE] = FIELD_FILE,
                                            [FIELD_FILE] = FIELD_MODULE,
                                            [FIELD_MODULE] = FIELD_NAME};
    enum field field = next[view->grouped_by];
    while (field != FIELD_NAME && !has_any(view_ungrouped(view)->profile, field))
        field = next[field];
    return field;
}

void do_group_by(struct browser *browser, struct request request)
{
    if (!request.argument && close_group(browser))
        return;
    const enum field field =
        request.argument ? field_named(trim(text_of(request.argument))) : next_grouping(browser->scene.view);
    if (field == FIELDS)
        browser_complain(browser, "group by package, file, module or function");
    else
        edit_filters(browser, is_grouping,
                     field == FIELD_NAME ? NULL : &(struct filter){FILTER_GROUP, .id = field});
}
