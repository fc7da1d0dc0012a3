/* A view is a profile seen through a metric and some filters. Only its scaling changes: to filter
 * further, make another. The profile must outlast it. */
#ifndef NCPROF_CORE_QUERY_VIEW_H
#define NCPROF_CORE_QUERY_VIEW_H

#include "core/model/capability.h"
#include "core/query/filter.h"

/* How figures are shown, as opposed to which. */
struct scaling {
    struct cost divisor; /* every figure is divided by this */
    const char *per;     /* the function whose calls those are, or "" for a plain number; NULL if none */
    bool by_share;       /* a comparison is of shares of each run */
};

#define NO_SCALING ((struct scaling){.divisor = {{1, 1}}})

struct view {
    const struct profile *profile;
    struct scaling scaling;
    const struct progress *progress; /* of every query on it; may be NULL, and may be changed */
    const struct metric *metric;
    ARRAY(struct filter) filters;
    struct selection selection;
    const struct totals *totals;
    uint32_t *frame_functions; /* each frame's function, or NO_ID if that is hidden */
    struct sharing *sharing;   /* for core/query/estimates.h */

    struct totals *own_totals;
    struct dictionary filter_texts;
};

/* Copies the filters. `progress` serves only this call. Returns NULL on error. */
struct view *view_new(const struct profile *profile, uint32_t metric, const struct filter *filters,
                      uint32_t filter_count, const struct progress *progress, struct error *error);
void view_free(struct view *view);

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

/* What orders rows: the figure, or the size of the change. */
double view_rank(const struct view *view, struct cost cost);

/* Whether a change rests on so few samples that it may well be chance. */
bool view_change_is_thin(const struct view *view, struct cost cost);

/* The part of the run that no listed figure accounts for: filtered out, or missing from an excerpt. */
struct cost view_remainder(const struct view *view);

/* A category's total. With the remainder, the categories add up to the run. */
struct cost view_category(const struct view *view, enum category category);

/* What to call the remainder. */
const char *view_remainder_name(const struct view *view);

#endif
