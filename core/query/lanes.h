/* The rows of a timeline: the whole run, and its processes, pools and threads. */
#ifndef NCPROF_CORE_QUERY_LANES_H
#define NCPROF_CORE_QUERY_LANES_H

#include "core/model/profile.h"

enum lane_level { LANE_PROCESS, LANE_POOL, LANE_THREAD, LANE_LEVELS };

enum { WHOLE_RUN = 0 };

struct lane {
    const char *label; /* KEY=VALUE, for a filter; NULL for the whole run */
    const char *name;
    enum lane_level level; /* LANE_LEVELS for the whole run */
    double total;
};

/* Each is NO_ID where there is none. */
struct set_lanes {
    uint32_t at[LANE_LEVELS];
};

/* The whole run is first, and the rest are busiest first. None has just the samples of another. */
struct lanes {
    ARRAY(struct lane) list;
    struct set_lanes *of_sets; /* for each label set */
    struct dictionary texts;
};

/* `dropped` may be NULL. If the task is cancelled, they are good only for lanes_free. */
struct lanes lanes_find(const struct profile *profile, uint32_t metric, const bool *dropped,
                        struct task *task);
void lanes_free(struct lanes *lanes);

static inline bool lanes_hold(const struct lanes *lanes, uint32_t lane, uint32_t set)
{
    return lane == WHOLE_RUN || lanes->of_sets[set].at[lanes->list.items[lane].level] == lane;
}

#endif
