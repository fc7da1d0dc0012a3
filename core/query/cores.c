#include "core/query/cores.h"

#include "core/model/totals.h"
#include "core/text/number.h"

/* In a run with time for fewer, each sample would move the figure too far. */
enum { FEWEST_INTERVALS = 20 };

/* Where the threads are known to have run for this many times what was sampled, the samples are no guide. */
static const double MOST_UNSEEN = 1.2;

struct cores cores_of(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.items[i];
        if (metric->kind != METRIC_CPU || metric->unit != UNIT_NANOSECONDS)
            continue;
        const double total = metric->total.on[AFTER];
        if (profile->busy > MOST_UNSEEN * total ||
            profile->duration < FEWEST_INTERVALS * total / metric->samples.on[AFTER])
            break;
        /* A recording of a whole machine has samples of its idle task. */
        const double idle = i == profile->default_metric && profile->totals
                                ? profile->totals->categories[CATEGORY_WAITING].on[AFTER]
                                : 0;
        return (struct cores){(total - idle) / profile->duration,
                              metric->total_is_estimate || metric->is_estimate};
    }
    return (struct cores){profile->busy / profile->duration, true};
}

void cores_describe(struct buffer *to, struct cores cores)
{
    buffer_add_string(to, cores.is_estimate ? "~" : "");
    number_rate(to, cores.count);
    buffer_add_string(to, " cores");
}
