#include "core/query/view.h"

#include <assert.h>

#include "core/query/groups.h"
#include "core/query/owners.h"
#include "core/query/sharing.h"

/* Rounded figures seldom add up. A gap below this share of the run is not worth a name. */
static const double ROUNDING_SHARE = 0.02;

/* In standard deviations. Chance goes beyond it for one function in a hundred. */
static const double NOISE_LIMIT = 2.58;

static void copy_filters(struct view *view, const struct filter *filters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct filter filter = filters[i];
        if (filter.text) {
            filter.text = dictionary_keep(&view->filter_texts, text_of(filter.text)).start;
        }
        array_push(&view->filters, filter);
    }
}

static void find_frame_functions(struct view *view, struct task *task)
{
    const struct profile *profile = view->profile;
    view->frame_functions = alloc(profile->frames.count, sizeof *view->frame_functions);
    for (uint32_t i = 0; i < profile->frames.count && task_goes_on(task, 1); i++) {
        const struct frame *frame = &profile->frames.items[i];
        view->frame_functions[i] = selection_hides_frame(&view->selection, frame) ? NO_ID : frame->function;
    }
}

static bool add_up(struct view *view, struct task *task)
{
    const struct profile *profile = view->profile;
    const struct selection *selection = &view->selection;
    const bool drops_any =
        selection->dropped && memchr(selection->dropped, true, profile_sample_count(profile));
    const bool is_whole =
        !view->own_slice && !drops_any && !selection->hidden && selection->metric == profile->default_metric;
    if (is_whole || view->own_profile)
        view->totals = profile->totals;
    else
        view->totals = view->own_totals = totals_new(profile, selection, task->progress);
    if (!view->totals) {
        task_cancel(task);
        return false;
    }
    find_frame_functions(view, task);
    view->sharing = sharing_find(profile, selection, task);
    if (profile_has(profile, HAS_TWO_SIDES) && !task->is_cancelled)
        view->owners = owners_find(view, task);
    return !task->is_cancelled;
}

static struct view *start_view(const struct profile *profile, uint32_t metric, const struct filter *filters,
                               uint32_t filter_count)
{
    assert(metric < profile->metrics.count);
    struct view *view = alloc(1, sizeof *view);
    *view = (struct view){.profile = profile,
                          .given = profile,
                          .scaling = NO_SCALING,
                          .metric = &profile->metrics.items[metric],
                          .selection.metric = metric,
                          .unmatched = NO_ID,
                          .grouped_by = FIELD_NAME};
    copy_filters(view, filters, filter_count);
    return view;
}

/* Takes over the view that it groups. */
static struct view *grouped_view(struct view *ungrouped, enum field by, struct task *task,
                                 struct error *error)
{
    struct profile *groups = groups_profile(ungrouped, by, task, error);
    if (!groups) {
        view_free(ungrouped);
        return NULL;
    }
    struct view *view =
        start_view(groups, ungrouped->selection.metric, ungrouped->filters.items, ungrouped->filters.count);
    view->own_profile = groups;
    view->given = ungrouped->given;
    view->scaling = ungrouped->scaling;
    view->ungrouped = ungrouped;
    view->grouped_by = by;
    view->unmatched = ungrouped->unmatched;
    /* The dropped samples are gone already, but are still missing from the whole. */
    if (ungrouped->selection.dropped)
        view->selection.dropped = alloc_zeroed(profile_sample_count(groups), sizeof *view->selection.dropped);
    if (ungrouped->selection.hidden) {
        view->selection.hidden = alloc(groups->functions.count, sizeof *view->selection.hidden);
        for (uint32_t i = 0; i < groups->functions.count; i++)
            view->selection.hidden[i] = !groups->totals->functions[i].listed;
    }
    if (add_up(view, task))
        return view;
    error_cancel(error);
    view_free(view);
    return NULL;
}

/* From here on, the view and the filtering are about the slice. */
static bool cut_out_time(struct view *view, struct filtering *filtering)
{
    const struct time_choice choice = view_time_choice(view);
    if (choice.last == NO_ID)
        return true;
    view->own_slice = slice_new(filtering);
    if (!view->own_slice)
        return false;
    filtering->profile = view->profile = view->own_slice;
    view->metric = &view->profile->metrics.items[view->selection.metric];
    view->scaling.by_share = choice.is_against_rest;
    return true;
}

struct view *view_new(const struct profile *profile, uint32_t metric, const struct filter *filters,
                      uint32_t filter_count, const struct progress *progress, struct error *error)
{
    struct view *view = start_view(profile, metric, filters, filter_count);
    struct task task = {progress, "adding up"};
    struct filtering filtering = {
        profile, view->filters.items, filter_count, &view->selection, &view->unmatched, &task, error};
    if (!cut_out_time(view, &filtering) || !filters_apply(&filtering) || !add_up(view, &task)) {
        if (task.is_cancelled)
            error_cancel(error);
        view_free(view);
        return NULL;
    }
    const enum field by = filters_grouping(filters, filter_count);
    return by == FIELD_NAME ? view : grouped_view(view, by, &task, error);
}

static void free_parts(struct view *view)
{
    if (!view)
        return;
    totals_free(view->own_totals);
    profile_free(view->own_profile);
    slice_free(view->own_slice);
    owners_free(view->owners);
    dictionary_free(&view->filter_texts);
    free(view->filters.items);
    free(view->selection.dropped);
    free(view->selection.hidden);
    free(view->selection.mine);
    free(view->frame_functions);
    free(view->sharing);
    free(view);
}

void view_free(struct view *view)
{
    if (view)
        free_parts(view->ungrouped);
    free_parts(view);
}

struct filter view_subject(const struct view *view, uint32_t function)
{
    if (!view->ungrouped || function == NO_ID)
        return (struct filter){.subject = SUBJECT_FUNCTION, .id = function};
    return (struct filter){.subject = SUBJECT_GROUP,
                           .id = view->grouped_by,
                           .text = profile_function(view->profile, function)->name};
}

uint8_t *view_mark_frames(const struct view *view, const void *by_function)
{
    uint8_t *marks = alloc(view->profile->frames.count, 1);
    for (uint32_t i = 0; i < view->profile->frames.count; i++)
        marks[i] =
            view->frame_functions[i] != NO_ID ? ((const uint8_t *)by_function)[view->frame_functions[i]] : 0;
    return marks;
}

uint8_t *view_mark_function(const struct view *view, uint32_t function)
{
    uint8_t *marks = alloc(view->profile->frames.count, 1);
    for (uint32_t i = 0; i < view->profile->frames.count; i++)
        marks[i] = view->frame_functions[i] == function;
    return marks;
}

uint32_t view_holder(const struct view *view, uint32_t function)
{
    enum { DEEPEST_INLINING = 1000 }; /* functions that are inlined into each other make a ring */
    for (int depth = 0;
         depth < DEEPEST_INLINING && is_only_inlined(profile_function(view->profile, function)); depth++) {
        const struct arc_totals *heaviest = NULL;
        for (uint32_t i = 0; i < totals_arc_count(view->totals, function, CALLERS); i++) {
            const struct arc_totals *arc = totals_arc(view->totals, function, CALLERS, i);
            if (arc->caller != function &&
                (!heaviest || cost_weight(arc->total) > cost_weight(heaviest->total)))
                heaviest = arc;
        }
        if (!heaviest)
            break;
        function = heaviest->caller;
    }
    return function;
}

bool view_shows_only_mine(const struct view *view)
{
    for (uint32_t i = 0; i < view->filters.count; i++)
        if (view->filters.items[i].subject == SUBJECT_LIBRARY)
            return true;
    return false;
}

bool view_describe_unmatched(const struct view *view, struct buffer *to)
{
    if (view->unmatched != NO_ID)
        filter_describe_unmatched(&view->filters.items[view->unmatched], to);
    return view->unmatched != NO_ID;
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

/* Samples fall independently, so a count of them has itself as its variance. */
bool view_change_is_noise(const struct view *view, struct cost cost)
{
    const struct metric *metric = view->metric;
    if (!profile_has(view->profile, HAS_TWO_SIDES))
        return false;
    struct cost one_sample;
    for (int side = 0; side < SIDES; side++)
        one_sample.on[side] = metric->total.on[side] / metric->samples.on[side];
    one_sample = view_scaled(view, one_sample);
    const struct cost shown = view_scaled(view, cost);
    double variance = 0;
    for (int side = 0; side < SIDES; side++)
        if (shown.on[side] != 0)
            variance += fabs(shown.on[side] * one_sample.on[side]);
    const double change = shown.on[AFTER] - shown.on[BEFORE];
    return change != 0 && change * change < NOISE_LIMIT * NOISE_LIMIT * variance;
}

double view_order(const struct view *view, struct cost cost)
{
    const double size = view_rank(view, cost);
    if (!profile_has(view->profile, HAS_TWO_SIDES))
        return size;
    if (size == 0)
        return -INFINITY;
    return view_change_is_noise(view, cost) ? -1 / size : size;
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
