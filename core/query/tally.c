#include "core/query/tally.h"

#include "core/query/tally_stacks.h"
#include "core/runtimes/runtimes.h"

static bool is_hidden(const struct selection *selection, uint32_t function)
{
    return selection->hidden && selection->hidden[function];
}

static void copy_functions(struct totals *totals, const struct profile *profile,
                           const struct selection *selection)
{
    const cost_column *columns = profile->metrics.items[selection->metric].columns;
    uint8_t *categories = runtimes_categories(profile, selection->metric);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct cost self = column_get(&columns[FUNCTION_SELF], i);
        const bool is_function = !(profile_function(profile, i)->flags & FUNCTION_CYCLE);
        totals->functions[i] = (struct function_totals){self, column_get(&columns[FUNCTION_TOTAL], i),
                                                        is_function && !is_hidden(selection, i)};
        for (int side = 0; side < SIDES && is_function; side++)
            totals->categories[categories[i]].on[side] += known_or(self.on[side], 0);
    }
    free(categories);
}

static void copy_arcs(struct totals *totals, const struct profile *profile, const struct selection *selection)
{
    const cost_column *columns = profile->metrics.items[selection->metric].columns;
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[i];
        const struct cost total = column_get(&columns[ARC_TOTAL], i);
        /* How much of an arc is its callee's own is no longer known once callees have taken on hidden cost.
         */
        const struct cost self = selection->hidden ? COST_UNKNOWN : column_get(&columns[ARC_SELF], i);
        if (is_hidden(selection, arc->callee))
            totals->functions[arc->caller].self = cost_sum(totals->functions[arc->caller].self, total);
        else
            array_push(&totals->arcs, (struct arc_totals){arc->caller, arc->callee, self, total, arc->calls});
    }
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
        copy_functions(totals, profile, selection);
        copy_arcs(totals, profile, selection);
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
