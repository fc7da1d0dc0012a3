#include "core/runtimes/go_depth.h"

#include "core/model/capability.h"
#include "core/model/short_stacks.h"
#include "core/model/totals.h"
#include "core/runtimes/runtime.h"

/* Other kinds of profile than CPU had the lower limit before Go 1.23. */
enum { CPU_LIMIT = 64, OLD_LIMIT = 32, NEW_LIMIT = 128 };

/* Go adds the functions that the last frame was inlined into. */
enum { MOST_PAST_LIMIT = 3 };

static bool is_at(uint32_t depth, uint32_t limit)
{
    return depth >= limit && depth <= limit + MOST_PAST_LIMIT;
}

/* The limit at which the deepest stack ends, or 0. */
static uint32_t limit_reached(const struct profile *profile)
{
    uint32_t deepest = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        deepest = MAX_OF(deepest, profile_stack(profile, sample).depth);
    if (profile->metrics.items[profile->default_metric].kind == METRIC_CPU)
        return is_at(deepest, CPU_LIMIT) ? CPU_LIMIT : 0;
    return is_at(deepest, OLD_LIMIT) ? OLD_LIMIT : is_at(deepest, NEW_LIMIT) ? NEW_LIMIT : 0;
}

static bool is_cut(const struct profile *profile, struct stack stack, uint32_t limit)
{
    if (stack.depth < limit)
        return false;
    const uint32_t outermost = profile->frames.items[stack.frames[0]].function;
    return profile_function(profile, outermost)->runtime == RUNTIME_GO &&
           totals_arc_count(profile->totals, outermost, CALLERS) > 0;
}

static double share_cut(const struct profile *profile, const struct metric *metric, uint32_t limit,
                        struct task *task)
{
    double cut = 0, all = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile) && task_goes_on(task, 1); sample++) {
        const double weight = fabs(metric->values.items[sample]);
        all += weight;
        cut += is_cut(profile, profile_stack(profile, sample), limit) ? weight : 0;
    }
    return all > 0 ? cut / all : 0;
}

void go_note_cut_stacks(struct profile *profile, struct task *task)
{
    const uint32_t limit = profile_has(profile, HAS_STACKS) ? limit_reached(profile) : 0;
    if (limit == 0)
        return;
    struct lost_callers stacks = {0, "are deeper than Go records", ""};
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        stacks.share = fmax(stacks.share, share_cut(profile, &profile->metrics.items[i], limit, task));
    if (limit == NEW_LIMIT)
        stacks.cure = "GODEBUG=profstackdepth=512 keeps more.";
    profile_note_short_stacks(profile, stacks);
}
