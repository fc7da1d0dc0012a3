/* A view over the whole run: it follows every filter but those of time, so that a range can be seen in its
 * surroundings. Its samples and functions are those of the profile that the view was given. */
#ifndef NCPROF_CORE_QUERY_TIMELINE_H
#define NCPROF_CORE_QUERY_TIMELINE_H

#include "core/query/chart.h"
#include "core/query/view.h"

struct timeline {
    const struct view *view; /* which must outlast it */
    bool *dropped;           /* may be NULL */
    struct lanes lanes;
    uint32_t busiest_thread; /* a lane, or NO_ID */
};

/* The view must have times. If the task is cancelled, each of these gives something that means nothing. */
struct timeline *timeline_new(const struct view *view, struct task *task);
void timeline_free(struct timeline *timeline);

/* A copy of what chart_sort_samples gave, with the filters applied and the view's function selected, unless
 * that is NO_ID. The caller frees it. */
uint8_t *timeline_select(const struct timeline *timeline, const uint8_t *sorted, uint32_t function,
                         struct task *task);

/* A column of a lane. */
struct timeline_spot {
    struct span span;
    uint32_t lane;
    double total;
};

/* The functions that are reached from the root by taking the heaviest callee each time. The caller frees
 * them. */
id_list timeline_hottest_stack(const struct timeline *timeline, struct timeline_spot spot, struct task *task);

#endif
