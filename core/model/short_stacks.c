#include "core/model/short_stacks.h"

static const double LEAST_SAID = 0.0005, LEAST_THAT_MATTERS = 0.05;

void profile_note_short_stacks(struct profile *profile, struct lost_callers stacks)
{
    const bool matters = stacks.share >= LEAST_THAT_MATTERS;
    if (stacks.share >= LEAST_SAID)
        profile_note_as(profile, matters ? NOTE_CAUTION : NOTE_ASIDE,
                        "%.1f%% of the stacks %s, so the totals of outer functions are too low.%s%s",
                        100 * stacks.share, stacks.cause, *stacks.cure ? " " : "", stacks.cure);
    for (uint32_t i = 0; matters && i < profile->metrics.count; i++)
        profile->metrics.items[i].lacks_callers = true;
}
