/* The members of each cycle, and what enters it. */
#ifndef NCPROF_CORE_QUERY_CYCLES_H
#define NCPROF_CORE_QUERY_CYCLES_H

#include "core/query/view.h"

/* Lists through `next`: for a cycle its first member, and for a member the one after it. */
struct cycle_members {
    uint32_t *next;
};

struct cycle_members *cycle_members_new(const struct profile *profile);
void cycle_members_free(struct cycle_members *members);

static inline bool is_cycle(const struct profile *profile, uint32_t function)
{
    return profile_function(profile, function)->flags & FUNCTION_CYCLE;
}

/* The function's cycle if it has one, or else itself. */
static inline uint32_t cycle_or_self(const struct profile *profile, uint32_t function)
{
    const uint32_t cycle = profile_function(profile, function)->cycle;
    return cycle != NO_ID ? cycle : function;
}

/* Whether the arc stays within one function or one cycle. */
static inline bool arc_is_inner(const struct profile *profile, const struct arc_totals *arc)
{
    return cycle_or_self(profile, arc->caller) == cycle_or_self(profile, arc->callee);
}

#endif
