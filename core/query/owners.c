#include "core/query/owners.h"

#include "core/query/bridge.h"
#include "core/query/estimates.h"
#include "core/query/samples.h"

enum { PREFETCH_DISTANCE = 16 };

enum claim_to_own { NOT_AT_ALL, AS_LEAF, AS_DEPENDENCY, AS_MINE };

struct owner_scan {
    const struct view *view;
    uint8_t *marks; /* each frame's claim */
    uint32_t *of_samples;
};

static uint32_t owner_of(const struct owner_scan *scan, struct stack stack)
{
    uint32_t best = NO_ID;
    for (uint32_t at = stack.depth; at-- > 0;) {
        const enum claim_to_own claim = scan->marks[stack.frames[at]];
        if (claim == AS_MINE)
            return scan->view->frame_functions[stack.frames[at]];
        if (claim == AS_DEPENDENCY || (claim == AS_LEAF && best == NO_ID))
            best = stack.frames[at];
    }
    return best != NO_ID ? scan->view->frame_functions[best] : NO_ID;
}

static void find_owners(void *context, unsigned part, struct range samples, struct task *task)
{
    (void)part;
    const struct owner_scan *scan = context;
    const struct profile *profile = scan->view->profile;
    for (uint32_t i = samples.begin; i < samples.end; i++) {
        const struct stack stack = profile_stack(profile, i);
        __builtin_prefetch(profile_stack(profile, MIN_OF(i + PREFETCH_DISTANCE, samples.end - 1)).frames);
        if (!task_goes_on(task, stack_steps(stack)))
            return;
        scan->of_samples[i] = view_keeps(scan->view, i) ? owner_of(scan, stack) : NO_ID;
    }
}

static enum claim_to_own claim_of(const struct owners *owners, const struct view *view, uint32_t id)
{
    const struct function *function = profile_function(view->profile, id);
    if (owners->may_own[id])
        return AS_MINE;
    if (view_hides(view, id))
        return NOT_AT_ALL;
    /* Where nothing is the user's, the dependency may be the whole program. */
    const bool is_dependency = view->profile->homes.items[function->home].is_package && owners->any_may_own;
    return is_dependency && !(function->flags & FUNCTION_UNNAMED) ? AS_DEPENDENCY : AS_LEAF;
}

static void own_stacks(struct owners *owners, const struct view *view, struct task *task)
{
    const struct profile *profile = view->profile;
    owners->of_samples = alloc(profile_sample_count(profile), sizeof *owners->of_samples);
    uint8_t *claims = alloc(profile->functions.count, sizeof *claims);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        claims[i] = (uint8_t)claim_of(owners, view, i);
    struct owner_scan scan = {view, view_mark_frames(view, claims), owners->of_samples};
    free(claims);
    scan_samples(profile, find_owners, &scan, task);
    free(scan.marks);
    for (uint32_t i = 0; i < profile_sample_count(profile) && task_goes_on(task, 1); i++)
        if (owners->of_samples[i] != NO_ID)
            view_add_sample(view, i, &owners->costs[owners->of_samples[i]]);
}

struct selection owners_selection(const struct view *view, const struct owners *owners)
{
    const struct selection selection = {view->selection.metric,
                                        .hidden = alloc(view->profile->functions.count, sizeof(bool))};
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        selection.hidden[i] = !owners->may_own[i];
    return selection;
}

/* The file's own selves, with those of all that may not own given to their callers. */
static struct totals *bridge_libraries(const struct owners *owners, const struct view *view,
                                       struct task *task)
{
    const struct profile *profile = view->profile;
    const struct selection selection = owners_selection(view, owners);
    struct totals *totals = alloc_zeroed(1, sizeof *totals);
    totals->functions = alloc(profile->functions.count, sizeof *totals->functions);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        totals->functions[i] = (struct function_totals){column_get(&view->metric->columns[FUNCTION_SELF], i),
                                                        view->totals->functions[i].total, owners->may_own[i]};
    bridge_hidden(totals, profile, &selection, ONLY_SELVES, task);
    free(selection.hidden);
    return totals;
}

static void own_arcs(struct owners *owners, const struct view *view, struct task *task)
{
    const bool bridges = owners->any_may_own && owners->libraries_cost && view->profile->arcs.count > 0;
    struct totals *bridged = bridges ? bridge_libraries(owners, view, task) : NULL;
    const struct totals *totals = bridged ? bridged : view->totals;
    owners->guessed = alloc_zeroed(view->profile->functions.count, sizeof *owners->guessed);
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        if (!totals->functions[i].listed)
            continue;
        owners->costs[i] = totals->functions[i].self;
        owners->guessed[i] = function_estimates(view, i).self || (totals->guesses && totals->guesses[i].self);
        /* Where arcs are shared out by calls, so may be any that it has taken on. */
        owners->guessed[i] |=
            view->sharing && cost_weight(owners->costs[i]) > cost_weight(view->totals->functions[i].self);
    }
    totals_free(bridged);
}

struct owners *owners_find(const struct view *view, struct task *task)
{
    const struct profile *profile = view->profile;
    struct owners *owners = alloc_zeroed(1, sizeof *owners);
    owners->costs = alloc_zeroed(profile->functions.count, sizeof *owners->costs);
    owners->may_own = alloc_zeroed(profile->functions.count, sizeof *owners->may_own);
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(task, 1); i++) {
        if (!view_lists(view, i))
            continue;
        owners->may_own[i] =
            view_is_mine(view, i) && !(profile_function(profile, i)->flags & FUNCTION_UNNAMED);
        owners->any_may_own |= owners->may_own[i];
        owners->libraries_cost |= !owners->may_own[i] && cost_weight(view->totals->functions[i].self) > 0;
    }
    if (task->is_cancelled)
        return owners;
    if (profile_has(profile, HAS_STACKS))
        own_stacks(owners, view, task);
    else
        own_arcs(owners, view, task);
    return owners;
}

void owners_free(struct owners *owners)
{
    if (!owners)
        return;
    free(owners->costs);
    free(owners->guessed);
    free(owners->of_samples);
    free(owners->may_own);
    free(owners);
}
