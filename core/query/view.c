#include "core/query/view.h"

#include <assert.h>

#include "core/query/sharing.h"

/* Rounded figures seldom add up. A gap below this share of the run is not worth a name. */
static const double ROUNDING_SHARE = 0.02;

enum { FEW_SAMPLES = 10 };

static void copy_filters(struct view *view, const struct filter *filters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct filter filter = filters[i];
        if (filter.text) {
            const uint32_t number = dictionary_add(&view->filter_texts, text_of(filter.text));
            filter.text = dictionary_key(&view->filter_texts, number).start;
        }
        array_push(&view->filters, filter);
    }
}

static void find_frame_functions(struct view *view, struct task *task)
{
    const struct profile *profile = view->profile;
    view->frame_functions = alloc(profile->frames.count, sizeof *view->frame_functions);
    for (uint32_t i = 0; i < profile->frames.count && task_goes_on(task, 1); i++) {
        const uint32_t function = profile->frames.items[i].function;
        view->frame_functions[i] = view_hides(view, function) ? NO_ID : function;
    }
}

static bool add_up(struct view *view, const struct progress *progress, struct error *error)
{
    const struct profile *profile = view->profile;
    struct task task = {progress, "adding up"};
    if (!filters_apply(profile, view->filters.items, view->filters.count, &view->selection, &task, error))
        return false;
    if (view->filters.count == 0 && view->selection.metric == profile->default_metric)
        view->totals = profile->totals;
    else
        view->totals = view->own_totals = totals_new(profile, &view->selection, progress);
    if (!view->totals)
        return error_cancel(error);
    find_frame_functions(view, &task);
    view->sharing = sharing_find(profile, &view->selection, &task);
    if (task.is_cancelled)
        return error_cancel(error);
    return true;
}

struct view *view_new(const struct profile *profile, uint32_t metric, const struct filter *filters,
                      uint32_t filter_count, const struct progress *progress, struct error *error)
{
    assert(metric < profile->metrics.count);
    struct view *view = alloc_zeroed(1, sizeof *view);
    view->profile = profile;
    view->metric = &profile->metrics.items[metric];
    view->selection.metric = metric;
    view->scaling = NO_SCALING;
    copy_filters(view, filters, filter_count);
    if (!add_up(view, progress, error)) {
        view_free(view);
        return NULL;
    }
    return view;
}

void view_free(struct view *view)
{
    if (!view)
        return;
    totals_free(view->own_totals);
    dictionary_free(&view->filter_texts);
    free(view->filters.items);
    free(view->selection.dropped);
    free(view->selection.hidden);
    free(view->frame_functions);
    free(view->sharing);
    free(view);
}

double view_figure(const struct view *view, struct cost cost)
{
    cost = view_scaled(view, cost);
    return profile_has(view->profile, HAS_TWO_SIDES) ? cost.on[AFTER] - cost.on[BEFORE] : cost.on[AFTER];
}

double view_rank(const struct view *view, struct cost cost)
{
    return fabs(view_figure(view, cost));
}

bool view_change_is_thin(const struct view *view, struct cost cost)
{
    const struct metric *metric = view->metric;
    const double one_sample = fmax(metric->total.on[AFTER] / metric->samples.on[AFTER],
                                   metric->total.on[BEFORE] / metric->samples.on[BEFORE]);
    const double change = view_figure(view, cost);
    return change != 0 &&
           fabs(change) < view_scaled(view, (struct cost){{FEW_SAMPLES * one_sample}}).on[AFTER];
}

static double gap(const struct view *view, int side)
{
    return known_or(view->metric->total.on[side] - view->totals->selected.on[side], 0);
}

struct cost view_remainder(const struct view *view)
{
    struct cost remainder;
    for (int side = 0; side < SIDES; side++) {
        const double threshold = view->selection.dropped ? 1e-12 : ROUNDING_SHARE;
        remainder.on[side] = gap(view, side) > threshold * view->metric->total.on[side] ? gap(view, side) : 0;
    }
    return remainder;
}

struct cost view_category(const struct view *view, enum category category)
{
    struct cost total = view->totals->categories[category];
    const struct cost remainder = view_remainder(view);
    for (int side = 0; side < SIDES && category == CATEGORY_PROGRAM; side++)
        if (!view->selection.dropped && remainder.on[side] == 0 && total.on[side] + gap(view, side) >= 0)
            total.on[side] += gap(view, side);
    return total;
}

const char *view_remainder_name(const struct view *view)
{
    return view->selection.dropped ? "filtered out" : "not in the file";
}
