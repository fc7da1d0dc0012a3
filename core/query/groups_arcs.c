/* Groups a body of arcs. Selves, and arcs between groups, add up. A group's total is its self and the arcs
 * that leave it, unless calls come back into it: then that would count some cost twice, and the best that is
 * known is the total of its heaviest function. */
#include "core/query/groups.h"

#include "core/model/builder_parts.h"
#include "core/model/components.h"
#include "core/query/estimates.h"

/* The arc between the groups of its ends, or NO_ID if they are one. */
static uint32_t outer_arc(const struct grouping *grouping, const struct arc_totals *arc)
{
    const uint32_t caller = grouping->of_functions[arc->caller], callee = grouping->of_functions[arc->callee];
    return caller == callee ? NO_ID : builder_arc(grouping->builder, caller, callee);
}

/* The arcs with their calls, and what is a guess in the view's metric. */
static void add_links(struct grouping *grouping)
{
    const struct view *view = grouping->view;
    struct profile *to = grouping->builder->profile;
    struct guesses *guesses = grouping->guesses = alloc_zeroed(to->functions.count, sizeof *guesses);
    for (uint32_t i = 0; i < view->totals->arcs.count && task_goes_on(grouping->task, 1); i++) {
        const struct arc_totals *arc = &view->totals->arcs.items[i];
        const uint32_t link = outer_arc(grouping, arc);
        if (link == NO_ID)
            continue;
        struct arc *outer = &to->arcs.items[link];
        const uint8_t guessed = arc_estimates(view, arc).total;
        cost_add_known(&outer->calls, arc->calls);
        cost_add_known(&to->functions.items[outer->callee].calls, arc->calls);
        guesses[outer->caller].arcs_out |= guessed;
        guesses[outer->callee].arcs_in |= guessed;
        if (guessed || !cost_is_known(arc->total))
            builder_flag_function(grouping->builder, outer->caller, FUNCTION_TOTAL_ESTIMATED);
    }
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        if (view_lists(view, i))
            guesses[grouping->of_functions[i]].self |= function_estimates(view, i).self;
}

/* For each group, whether its total is only known to be at least that of its heaviest function. */
static bool *find_unsure(const struct grouping *grouping)
{
    const struct profile *to = grouping->builder->profile;
    struct components components =
        components_find(to->functions.count, to->arcs.items, to->arcs.count, grouping->task);
    bool *unsure = alloc_zeroed(to->functions.count, sizeof *unsure);
    for (uint32_t i = 0; i < to->functions.count && !grouping->task->is_cancelled; i++) {
        unsure[i] = components.sizes[components.of_node[i]] > 1 || grouping->view->profile->arcs.count == 0;
        if (unsure[i] || grouping->guesses[i].self)
            builder_flag_function(grouping->builder, i, FUNCTION_TOTAL_ESTIMATED);
    }
    components_free(&components);
    return unsure;
}

static void raise_to(struct cost *cost, struct cost least)
{
    for (int side = 0; side < SIDES; side++)
        cost->on[side] = fmax(cost->on[side], least.on[side]);
}

static void add_functions(const struct grouping *grouping, uint32_t metric, const struct totals *totals)
{
    for (uint32_t i = 0; i < grouping->view->profile->functions.count && task_goes_on(grouping->task, 1);
         i++) {
        const uint32_t group = grouping->of_functions[i];
        if (!totals->functions[i].listed)
            continue;
        cost_add_known(builder_cost(grouping->builder, FUNCTION_SELF, group, metric),
                       totals->functions[i].self);
        raise_to(builder_cost(grouping->builder, FUNCTION_TOTAL, group, metric), totals->functions[i].total);
    }
}

static void add_figures(const struct grouping *grouping, uint32_t metric, const struct totals *totals,
                        const bool *unsure)
{
    struct builder *builder = grouping->builder;
    const uint32_t count = builder->profile->functions.count;
    add_functions(grouping, metric, totals);
    struct cost *sums = alloc(count, sizeof *sums);
    for (uint32_t i = 0; i < count; i++)
        sums[i] = *builder_cost(builder, FUNCTION_SELF, i, metric);
    for (uint32_t i = 0; i < totals->arcs.count && task_goes_on(grouping->task, 1); i++) {
        const struct arc_totals *arc = &totals->arcs.items[i];
        const uint32_t caller = grouping->of_functions[arc->caller],
                       callee = grouping->of_functions[arc->callee];
        const uint32_t link = builder_find_arc(builder, caller, callee);
        if (link == NO_ID)
            continue;
        cost_add_known(builder_cost(builder, ARC_TOTAL, link, metric), arc->total);
        if (!unsure[caller])
            cost_add_known(&sums[caller], arc->total);
    }
    for (uint32_t i = 0; i < count; i++)
        if (cost_is_known(*builder_cost(builder, FUNCTION_TOTAL, i, metric)))
            raise_to(builder_cost(builder, FUNCTION_TOTAL, i, metric), sums[i]);
    free(sums);
}

/* Calls that go back and forth between two groups count what is below them again each time. */
static void bound_arcs(struct builder *builder, uint32_t metric, const bool *unsure)
{
    for (uint32_t i = 0; i < builder->profile->arcs.count; i++) {
        const uint32_t caller = builder->profile->arcs.items[i].caller;
        const struct cost most = *builder_cost(builder, FUNCTION_TOTAL, caller, metric);
        struct cost *total = builder_cost(builder, ARC_TOTAL, i, metric);
        for (int side = 0; side < SIDES && unsure[caller]; side++)
            if (total->on[side] > most.on[side])
                total->on[side] = most.on[side];
    }
}

void groups_add_arcs(struct grouping *grouping)
{
    const struct view *view = grouping->view;
    builder_use_arcs(grouping->builder);
    add_links(grouping);
    bool *unsure = find_unsure(grouping);
    for (uint32_t metric = 0; metric < view->profile->metrics.count && !grouping->task->is_cancelled;
         metric++) {
        const struct selection selection = {metric, .hidden = view->selection.hidden};
        struct totals *totals = totals_new(view->profile, &selection, grouping->task->progress);
        if (totals) {
            add_figures(grouping, metric, totals, unsure);
            bound_arcs(grouping->builder, metric, unsure);
        } else {
            task_cancel(grouping->task);
        }
        totals_free(totals);
    }
    free(unsure);
}

void groups_mend_totals(struct grouping *grouping, struct profile *profile)
{
    const struct view *view = grouping->view;
    struct totals *totals = profile->totals;
    memcpy(totals->categories, view->totals->categories, sizeof totals->categories);
    totals->selected = view->totals->selected;
    totals->guesses = grouping->guesses;
    grouping->guesses = NULL;
    for (uint32_t i = 0; i < profile->functions.count; i++)
        totals->functions[i].listed = false;
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        if (view_lists(view, i))
            totals->functions[grouping->of_functions[i]].listed = true;
}
