/* What a profile can answer. Whatever shows a profile asks this, and not how the profile is stored. Only the
 * queries, which read a body, need to know which it is. */
#ifndef NCPROF_CORE_MODEL_CAPABILITY_H
#define NCPROF_CORE_MODEL_CAPABILITY_H

#include "core/model/profile.h"

enum capability {
    /* There are samples, each a whole stack, to filter, add up in any way, or export. Every function then has
     * a self and a total. */
    HAS_STACKS,
    /* The cost of a path of any length was measured. Without this, a tree shares out each function's cost in
     * the proportions of its arcs, and repeats its callees wherever it is called. */
    HAS_PATH_COSTS,
    /* The calls from a caller to a callee were counted, for at least one pair. */
    HAS_ARC_CALLS,
    /* Some frames are of inlined functions. */
    HAS_INLINING,
    /* Some binary that ran is at hand, so there may be instructions to show. */
    HAS_CODE,
    /* It is a comparison: each cost has a figure BEFORE as well as AFTER. */
    HAS_TWO_SIDES,
};

static inline bool counts_any_arc(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->arcs.count; i++)
        if (cost_is_known(profile->arcs.items[i].calls))
            return true;
    return false;
}

static inline bool inlines_any(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile->functions.items[i].flags & FUNCTION_INLINED)
            return true;
    return false;
}

static inline bool has_any_binary(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->modules.count; i++)
        if (profile->modules.items[i].binary)
            return true;
    return false;
}

/* Takes constant time, except for those that ask whether there is any arc, function or module of a kind. */
static inline bool profile_has(const struct profile *profile, enum capability capability)
{
    switch (capability) {
    case HAS_STACKS:
    case HAS_PATH_COSTS:
        return profile->body == BODY_STACKS;
    case HAS_ARC_CALLS:
        return counts_any_arc(profile);
    case HAS_INLINING:
        return inlines_any(profile);
    case HAS_CODE:
        return has_any_binary(profile);
    case HAS_TWO_SIDES:
        return profile->base[0] != '\0';
    }
    return false;
}

/* Whether the file says when that metric's costs arose. One dump has no order. */
static inline bool profile_has_times(const struct profile *profile, uint32_t metric)
{
    return profile->metrics.items[metric].tracks.count > 0 &&
           (profile->times.base == BY_CLOCK || profile->times.end > 1);
}

/* The sides that have figures are those below this. */
static inline int profile_side_count(const struct profile *profile)
{
    return profile_has(profile, HAS_TWO_SIDES) ? SIDES : AFTER + 1;
}

#endif
