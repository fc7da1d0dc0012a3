/* Shares out the costs of hidden functions among their callers, in a body of arcs, in proportion to what each
 * caller spent in them. */
#ifndef NCPROF_CORE_QUERY_CROSSING_H
#define NCPROF_CORE_QUERY_CROSSING_H

#include "core/query/tally.h"

/* The hidden functions that something is shared out from, on one side. */
struct crossing {
    const struct profile *profile;
    const struct selection *selection;
    struct task *task;
    id_list order; /* callees first */
    enum side side;
    double *shares; /* for each arc to one of them, its part of the callee's cost */
};

/* `included` marks some of the hidden functions, with every hidden one that calls any of them. */
struct crossing crossing_new(const struct profile *profile, const struct selection *selection,
                             const bool *included, struct task *task);
void crossing_free(struct crossing *crossing);

/* Works out the shares. Call it before the rest. */
void crossing_take_side(struct crossing *crossing, enum side side);

/* The amounts of the included functions turn into what each function in view gains. What comes to a hidden
 * root is lost. */
void crossing_pass_up(const struct crossing *crossing, double *amounts);

/* The cost of an arc. One within a cycle of gprof's has none of its own, and goes by its calls. */
double crossing_weight(const struct crossing *crossing, uint32_t id, double callee_total);

static inline uint32_t crossing_caller_count(const struct crossing *crossing, uint32_t function)
{
    return totals_arc_count(crossing->profile->totals, function, CALLERS);
}

/* The profile's own totals hide nothing, so their arcs are numbered as the profile's are. */
static inline uint32_t crossing_arc(const struct crossing *crossing, uint32_t function, uint32_t nth)
{
    const struct totals *totals = crossing->profile->totals;
    return (uint32_t)(totals_arc(totals, function, CALLERS, nth) - totals->arcs.items);
}

static inline struct cost crossing_figure(const struct crossing *crossing, enum figure figure, uint32_t item)
{
    return column_get(&crossing->profile->metrics.items[crossing->selection->metric].columns[figure], item);
}

#endif
