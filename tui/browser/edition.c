/* Moves the browser on to a later edition of its profile. */
#include "tui/browser/browser.h"

#include "tui/browser/layout.h"

bool browser_wants_edition(const struct browser *browser)
{
    return !browser->live.is_frozen && !prompt_is_open(&browser->prompt) && !browser->trial.scene &&
           browser->fallback;
}

static uint32_t same_home(const struct profile *from, uint32_t id, const struct profile *to)
{
    const struct home *home = &from->homes.items[id];
    for (uint32_t i = 0; i < to->homes.count; i++)
        if (to->homes.items[i].runtime == home->runtime && strcmp(to->homes.items[i].name, home->name) == 0)
            return i;
    return NO_ID;
}

/* Returns whether its subject is still there. */
static bool carry_filter(struct filter *filter, const struct profile *from, const struct profile *to)
{
    if (filter->subject == SUBJECT_HOME)
        filter->id = same_home(from, filter->id, to);
    if (filter->subject == SUBJECT_TIME)
        return to->times.tracks.count > 0;
    return filter->id != NO_ID && (filter->subject != SUBJECT_FUNCTION || to->is_in_series);
}

static struct view *view_like(const struct view *old, const struct profile *edition, struct error *error)
{
    ARRAY(struct filter) filters = {0};
    for (uint32_t i = 0; i < old->filters.count; i++) {
        struct filter filter = old->filters.items[i];
        if (carry_filter(&filter, old->given, edition))
            array_push(&filters, filter);
    }
    const uint32_t metric = profile_find_metric(edition, text_of(old->metric->name));
    struct view *view = view_new(edition, metric != NO_ID ? metric : edition->default_metric, filters.items,
                                 filters.count, old->progress, error);
    free(filters.items);
    return view;
}

static void show_edition(struct browser *browser, struct profile *edition, struct view *view)
{
    struct scene *scene = &browser->scene;
    const bool has_same_metric = strcmp(view->metric->name, scene->view->metric->name) == 0;
    if (!has_same_metric)
        browser_complain(browser, "%s is no longer recorded", scene->view->metric->name);
    view->progress = &browser->query_progress;
    scene_set_edition(scene, edition, view);
    layout_panes(browser);
    if (!trail_carry_over(&scene->trail, view))
        browser_settle_selection(browser);
    if (!browser->has_had_input && has_same_metric)
        browser_greet(browser);
}

bool browser_take_edition(struct browser *browser, struct profile *edition)
{
    struct error error = {0};
    struct view *view = view_like(browser->scene.view, edition, &error);
    if (view) {
        show_edition(browser, edition, view);
        browser_update_whole(browser);
        return true;
    }
    browser_finish(browser);
    browser->live.is_frozen = true;
    if (error.kind == ERROR_FAULT)
        browser_complain(browser, "%s", error.message);
    return false;
}
