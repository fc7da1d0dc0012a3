#include "formats/read/common/short_stacks.h"

static const double LEAST_SAID = 0.0005, LEAST_THAT_MATTERS = 0.05;

void note_short_stacks(struct builder *builder, double share, const char *cause, const char *cure)
{
    const bool matters = share >= LEAST_THAT_MATTERS;
    if (share >= LEAST_SAID)
        builder_note_as(builder, matters ? NOTE_CAUTION : NOTE_ASIDE,
                        "%.1f%% of the stacks %s, so the totals of outer functions are too low.%s%s",
                        100 * share, cause, *cure ? " " : "", cure);
    for (uint32_t i = 0; matters && i < builder_profile(builder)->metrics.count; i++)
        builder_metric_lacks_callers(builder, i);
}
