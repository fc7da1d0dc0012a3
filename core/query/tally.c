#include "core/query/tally.h"

#include "core/query/bodies.h"

static void group_arcs(struct totals *totals, uint32_t function_count, enum direction way, struct task *task)
{
    const enum direction back = direction_reversed(way);
    uint32_t *starts = totals->group_starts[way] = alloc_zeroed((size_t)function_count + 1, sizeof *starts);
    uint32_t *grouped = totals->grouped[way] = alloc(totals->arcs.count, sizeof *grouped);
    for (uint32_t i = 0; i < totals->arcs.count && task_goes_on(task, 1); i++)
        starts[arc_far_end(&totals->arcs.items[i], back)]++;
    for (uint32_t i = 0; i < function_count; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = totals->arcs.count; i-- > 0 && task_goes_on(task, 1);)
        grouped[--starts[arc_far_end(&totals->arcs.items[i], back)]] = i;
}

struct totals *totals_new(const struct profile *profile, const struct selection *selection,
                          const struct progress *progress)
{
    struct task task = {progress, "adding up"};
    struct totals *totals = alloc_zeroed(1, sizeof *totals);
    totals->functions = alloc_zeroed(profile->functions.count, sizeof *totals->functions);
    body_queries(profile)->tally(totals, profile, selection, &task);
    for (int category = 0; category < CATEGORY_COUNT; category++)
        totals->selected = cost_sum(totals->selected, totals->categories[category]);
    group_arcs(totals, profile->functions.count, CALLEES, &task);
    group_arcs(totals, profile->functions.count, CALLERS, &task);
    if (task.is_cancelled) {
        totals_free(totals);
        return NULL;
    }
    return totals;
}
