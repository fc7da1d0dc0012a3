#include "core/query/cycles.h"

struct cycle_members *cycle_members_new(const struct profile *profile)
{
    struct cycle_members *members = alloc(1, sizeof *members);
    members->next = alloc_ids(profile->functions.count);
    for (uint32_t i = profile->functions.count; i-- > 0;) {
        const uint32_t cycle = profile_function(profile, i)->cycle;
        if (cycle != NO_ID) {
            members->next[i] = members->next[cycle];
            members->next[cycle] = i;
        }
    }
    return members;
}

void cycle_members_free(struct cycle_members *members)
{
    if (members)
        free(members->next);
    free(members);
}
