#include "core/model/totals.h"

#include "core/model/tally.h"
#include "core/summary/runtimes.h"

static void copy_figures(struct totals *totals, const struct profile *profile, uint32_t metric)
{
    const cost_column *columns = profile->metrics.items[metric].columns;
    uint8_t *categories = runtimes_categories(profile, metric);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct cost self = column_get(&columns[FUNCTION_SELF], i);
        const bool listed = !(profile_function(profile, i)->flags & FUNCTION_CYCLE);
        totals->functions[i] =
            (struct function_totals){self, column_get(&columns[FUNCTION_TOTAL], i), listed};
        for (int side = 0; side < SIDES && listed; side++)
            totals->categories[categories[i]].on[side] += known_or(self.on[side], 0);
    }
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[i];
        array_push(&totals->arcs,
                   (struct arc_totals){arc->caller, arc->callee, column_get(&columns[ARC_SELF], i),
                                       column_get(&columns[ARC_TOTAL], i), arc->calls});
    }
    free(categories);
}

static void group_arcs(struct totals *totals, uint32_t function_count, enum direction way)
{
    const enum direction back = direction_reversed(way);
    uint32_t *starts = totals->group_starts[way] = alloc_zeroed((size_t)function_count + 1, sizeof *starts);
    uint32_t *grouped = totals->grouped[way] = alloc(totals->arcs.count, sizeof *grouped);
    for (uint32_t i = 0; i < totals->arcs.count; i++)
        starts[arc_far_end(&totals->arcs.items[i], back)]++;
    for (uint32_t i = 0; i < function_count; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = totals->arcs.count; i-- > 0;)
        grouped[--starts[arc_far_end(&totals->arcs.items[i], back)]] = i;
}

struct totals *totals_new(const struct profile *profile, const struct selection *selection,
                          const struct progress *progress)
{
    struct totals *totals = alloc_zeroed(1, sizeof *totals);
    totals->functions = alloc_zeroed(profile->functions.count, sizeof *totals->functions);
    if (profile->body == BODY_ARCS) {
        copy_figures(totals, profile, selection->metric);
    } else if (!tally_samples(totals, profile, selection, progress)) {
        totals_free(totals);
        return NULL;
    }
    for (int category = 0; category < CATEGORY_COUNT; category++)
        totals->selected = cost_sum(totals->selected, totals->categories[category]);
    group_arcs(totals, profile->functions.count, CALLEES);
    group_arcs(totals, profile->functions.count, CALLERS);
    return totals;
}

void totals_free(struct totals *totals)
{
    if (!totals)
        return;
    for (int way = 0; way < DIRECTIONS; way++) {
        free(totals->grouped[way]);
        free(totals->group_starts[way]);
    }
    free(totals->functions);
    free(totals->arcs.items);
    free(totals);
}
