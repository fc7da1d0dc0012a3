/* A body of arcs states its totals, so they need only be copied, unless some functions are hidden. */
#include "core/query/bodies.h"

#include "core/query/bridge.h"
#include "core/runtimes/clues.h"

static void copy_functions(struct totals *totals, const struct profile *profile,
                           const struct selection *selection, struct task *task)
{
    const cost_column *columns = profile->metrics.items[selection->metric].columns;
    struct clues clues = clues_find(profile, selection->metric);
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(task, 1); i++) {
        const struct cost self = column_get(&columns[FUNCTION_SELF], i);
        const bool is_function = !(profile_function(profile, i)->flags & FUNCTION_CYCLE);
        totals->functions[i] = (struct function_totals){self, column_get(&columns[FUNCTION_TOTAL], i),
                                                        is_function && !selection_hides(selection, i)};
        const enum category category = function_category(&clues, i);
        for (int side = 0; side < SIDES && is_function; side++)
            totals->categories[category].on[side] += known_or(self.on[side], 0);
    }
    clues_free(&clues);
}

static void copy_arcs(struct totals *totals, const struct profile *profile, const struct selection *selection,
                      struct task *task)
{
    const cost_column *columns = profile->metrics.items[selection->metric].columns;
    for (uint32_t i = 0; i < profile->arcs.count && task_goes_on(task, 1); i++) {
        const struct arc *arc = &profile->arcs.items[i];
        const struct cost total = column_get(&columns[ARC_TOTAL], i);
        /* How much of an arc is its callee's own is no longer known once callees have taken on hidden cost.
         */
        const struct cost self = selection->hidden ? COST_UNKNOWN : column_get(&columns[ARC_SELF], i);
        if (!selection_hides(selection, arc->caller) && !selection_hides(selection, arc->callee))
            array_push(&totals->arcs, (struct arc_totals){arc->caller, arc->callee, self, total, arc->calls});
    }
}

void tally_arcs(struct totals *totals, const struct profile *profile, const struct selection *selection,
                struct task *task)
{
    copy_functions(totals, profile, selection, task);
    copy_arcs(totals, profile, selection, task);
    if (selection->hidden && !task->is_cancelled)
        bridge_hidden(totals, profile, selection, SELVES_AND_ARCS, task);
}
