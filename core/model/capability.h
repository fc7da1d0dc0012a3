/* What a profile can answer. Whatever shows a profile asks this, and not how the profile is stored. */
#ifndef NCPROF_CORE_MODEL_CAPABILITY_H
#define NCPROF_CORE_MODEL_CAPABILITY_H

#include "core/model/profile.h"

enum capability {
    HAS_STACKS,    /* so any path's cost is exact, and samples can be chosen */
    HAS_ARC_CALLS, /* how often each caller called each callee */
    HAS_TWO_SIDES, /* it is a comparison */
};

/* Takes constant time. */
static inline bool profile_has(const struct profile *profile, enum capability capability)
{
    switch (capability) {
    case HAS_STACKS:
        return profile->body == BODY_STACKS;
    case HAS_ARC_CALLS:
        return profile->body == BODY_ARCS;
    case HAS_TWO_SIDES:
        return profile_is_comparison(profile);
    }
    return false;
}

#endif
