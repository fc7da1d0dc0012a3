/* A view is a profile seen through a metric and some filters. Only its scaling changes: to filter
 * further, make another. The profile must outlast it.
 *
 * If a filter groups the functions, the view's `profile` is one of its own, whose functions are the groups.
 * So nothing that shows a view has to know. Its filters still speak of the functions of the profile that was
 * given. Under a range of time, `profile` is a slice, which has the same functions. */
#ifndef NCPROF_CORE_QUERY_VIEW_H
#define NCPROF_CORE_QUERY_VIEW_H

#include "core/model/capability.h"
#include "core/query/slice.h"

/* How figures are shown, as opposed to which. */
struct scaling {
    struct cost divisor; /* every figure is divided by this */
    uint32_t per;        /* the function whose calls those are, or NO_ID */
    bool divides;
    bool by_share; /* a comparison is of shares of each run */
};

#define NO_SCALING ((struct scaling){.divisor = {{1, 1}}, .per = NO_ID})

struct view {
    const struct profile *profile;
    const struct profile *given;
    struct scaling scaling;
    const struct progress *progress; /* of every query on it; may be NULL, and may be changed */
    const struct metric *metric;
    ARRAY(struct filter) filters;
    struct selection selection;
    const struct totals *totals;
    uint32_t *frame_functions; /* each frame's function, or NO_ID if that is hidden */
    struct sharing *sharing;   /* for core/query/estimates.h */
    struct owners *owners;     /* in a comparison; otherwise NULL, and found when they are wanted */
    uint32_t unmatched;        /* the last filter that matches nothing, or NO_ID */

    enum field grouped_by;  /* FIELD_NAME if it is not grouped */
    struct view *ungrouped; /* NULL likewise */

    struct profile *own_profile, *own_slice;
    struct totals *own_totals;
    struct dictionary filter_texts;
};

/* Copies the filters. `progress` serves only this call. Returns NULL on error. */
struct view *view_new(const struct profile *profile, uint32_t metric, const struct filter *filters,
                      uint32_t filter_count, const struct progress *progress, struct error *error);
void view_free(struct view *view);

/* The view of the functions themselves, which is this one unless it is grouped. */
static inline const struct view *view_ungrouped(const struct view *view)
{
    return view->ungrouped ? view->ungrouped : view;
}

/* A filter, still without its verb, whose subject is that function or group. It lasts as long as the view. */
struct filter view_subject(const struct view *view, uint32_t function);

/* Gives each frame its function's byte, or 0 if it is hidden. The caller frees the result. */
uint8_t *view_mark_frames(const struct view *view, const void *by_function);

/* Marks the frames that are shown as that function. The caller frees the result. */
uint8_t *view_mark_function(const struct view *view, uint32_t function);

/* The function itself or, if it is only ever inlined, the one that its heaviest callers are inlined into. */
uint32_t view_holder(const struct view *view, uint32_t function);

static inline struct time_choice view_time_choice(const struct view *view)
{
    return time_choice_of(view->given, view->filters.items, view->filters.count);
}

static inline bool view_has_times(const struct view *view)
{
    return profile_has_times(view->given, view->selection.metric);
}

bool view_shows_only_mine(const struct view *view);

/* If some filter matches nothing, adds a sentence that says so and returns true. The text is not escaped. */
bool view_describe_unmatched(const struct view *view, struct buffer *to);

/* A query that can take long calls this every few milliseconds. Once it has returned false, the query stops,
 * gives nothing (false, NO_ID, NULL or an empty list), and leaves whatever it keeps as if it had not begun.
 */
static inline bool view_goes_on(const struct view *view, const char *doing, double fraction)
{
    return progress_report(view->progress, doing, fraction);
}

/* For a query with loops of its own: the task keeps to the same contract. */
static inline struct task view_task(const struct view *view, const char *doing)
{
    return (struct task){view->progress, doing};
}

static inline bool view_keeps(const struct view *view, uint32_t sample)
{
    return !view->selection.dropped || !view->selection.dropped[sample];
}

static inline void view_add_sample(const struct view *view, uint32_t sample, struct cost *sum)
{
    sum->on[profile_side(view->profile, sample)] += view->metric->values.items[sample];
}

static inline bool view_lists(const struct view *view, uint32_t function)
{
    return view->totals->functions[function].listed;
}

static inline bool view_hides(const struct view *view, uint32_t function)
{
    return selection_hides(&view->selection, function);
}

static inline bool view_is_mine(const struct view *view, uint32_t function)
{
    if (view->selection.mine)
        return view->selection.mine[function];
    return !(profile_function(view->profile, function)->flags & FUNCTION_LIBRARY);
}

/* Calls are counted over the whole run, so they are unknown once samples are dropped. */
static inline struct cost view_calls(const struct view *view, uint32_t function)
{
    return view->selection.dropped ? COST_UNKNOWN : profile_function(view->profile, function)->calls;
}

/* The cost as the scaling shows it. */
static inline struct cost view_scaled(const struct view *view, struct cost cost)
{
    const struct cost divisor = view->scaling.by_share ? view->metric->total : view->scaling.divisor;
    for (int side = 0; side < SIDES; side++)
        cost.on[side] = divisor.on[side] != 0 ? cost.on[side] / divisor.on[side] : UNKNOWN;
    return cost;
}

/* What a cost comes to: its figure or, in a comparison, its change. */
double view_figure(const struct view *view, struct cost cost);

/* The size of the figure, or of the change. */
double view_rank(const struct view *view, struct cost cost);

/* Whether two runs of one program could well differ by this much, given the counts of samples behind it. */
bool view_change_is_noise(const struct view *view, struct cost cost);

/* What orders rows, highest first: as view_rank, but with the changes that are noise after those that are
 * not. */
double view_order(const struct view *view, struct cost cost);

/* The part of the run that no listed figure accounts for: filtered out, or missing from an excerpt. */
struct cost view_remainder(const struct view *view);

/* A category's total. With the remainder, the categories add up to the run. */
struct cost view_category(const struct view *view, enum category category);

/* What to call the remainder. */
const char *view_remainder_name(const struct view *view);

#endif
