#include "core/present/blame.h"

#include "core/base/id_map.h"
#include "core/base/sum_map.h"
#include "core/query/crossing.h"
#include "core/query/entrances.h"
#include "core/query/estimates.h"
#include "core/query/samples.h"

enum blamed_as { AS_ENTRY, AS_OWNER, WAYS_TO_BLAME };

/* A category of less than this share is not worth a pass over the profile. */
static const double WORTH_A_PASS = 0.01;

struct inquiry {
    const struct view *view;
    const struct owners *owners;
    struct entrances entrances;
    struct sum_map charges[MOST_PARTS];
    struct cost in_kernel[MOST_PARTS];
};

void culprits_clear(struct culprit *best, int count)
{
    for (int i = 0; i < count; i++)
        best[i] = (struct culprit){NO_ID};
}

void culprits_consider(struct culprit *best, int count, struct culprit rival, const struct view *view)
{
    if (!(view_order(view, rival.cost) > 0))
        return;
    for (int i = 0; i < count && rival.function != NO_ID; i++) {
        if (best[i].function == NO_ID || view_rank(view, rival.cost) > view_rank(view, best[i].cost)) {
            const struct culprit displaced = best[i];
            best[i] = rival;
            rival = displaced;
        }
    }
}

/* All but the side tell one culprit from another, so that a culprit's sums come together once sorted. */
static uint64_t charge_key(enum category category, enum blamed_as as, uint32_t function, enum side side)
{
    return id_pair(category * WAYS_TO_BLAME + as, function) * SIDES + side;
}

static bool is_in_background(enum category category)
{
    return category != CATEGORY_PROGRAM && category != CATEGORY_ALLOCATOR && category != CATEGORY_KERNEL;
}

/* One that is in a category is told of there. */
static bool is_telling(const struct profile *profile, uint32_t id)
{
    const struct function *function = profile_function(profile, id);
    return function->runtime != RUNTIME_KERNEL && function_role(function)->category == CATEGORY_PROGRAM;
}

static void charge_sample(struct inquiry *inquiry, unsigned part, uint32_t sample)
{
    const struct profile *profile = inquiry->view->profile;
    const struct entrance entrance = entrance_of(&inquiry->entrances, sample);
    const enum side side = profile_side(profile, sample);
    const double value = inquiry->view->metric->values.items[sample];
    const uint32_t owner = inquiry->owners->of_samples[sample];
    if (entrance.is_in_kernel)
        inquiry->in_kernel[part].on[side] += value;
    if (entrance.function != NO_ID)
        sum_map_add(&inquiry->charges[part], charge_key(entrance.category, AS_ENTRY, entrance.function, side),
                    value);
    if (owner == NO_ID)
        return;
    if (inquiry->owners->may_own[owner] && entrance.category != CATEGORY_PROGRAM)
        sum_map_add(&inquiry->charges[part], charge_key(entrance.category, AS_OWNER, owner, side), value);
    else if (!inquiry->owners->may_own[owner] && !is_in_background(entrance.category) &&
             is_telling(profile, owner))
        sum_map_add(&inquiry->charges[part], charge_key(CATEGORY_PROGRAM, AS_OWNER, owner, side), value);
}

static void charge_samples(void *context, unsigned part, struct range samples, struct task *task)
{
    struct inquiry *inquiry = context;
    for (uint32_t i = samples.begin; i < samples.end && !task->is_cancelled; i++)
        if (view_keeps(inquiry->view, i) &&
            task_goes_on(task, stack_steps(profile_stack(inquiry->view->profile, i))))
            charge_sample(inquiry, part, i);
}

struct ranking {
    struct blame *blame;
    const struct view *view;
    uint64_t culprit; /* whose sums are coming: a key without its side, or NO_KEY */
    struct cost cost;
};

static void take_charge(void *context, struct sum_slot charge)
{
    struct ranking *ranking = context;
    if (ranking->culprit != charge.key / SIDES && ranking->culprit != NO_KEY) {
        const uint64_t kind = ranking->culprit >> 32;
        struct category_blame *category = &ranking->blame->categories[kind / WAYS_TO_BLAME];
        culprits_consider(kind % WAYS_TO_BLAME == AS_ENTRY ? category->entries : category->owners,
                          MOST_BLAMED, (struct culprit){(uint32_t)ranking->culprit, ranking->cost},
                          ranking->view);
        ranking->cost = (struct cost){0};
    }
    ranking->culprit = charge.key / SIDES;
    ranking->cost.on[charge.key % SIDES] += charge.sum;
}

static void blame_stacks(struct blame *blame, const struct view *view, const struct owners *owners,
                         struct task *task)
{
    const struct profile *profile = view->profile;
    struct inquiry inquiry = {view, owners, entrances_new(view)};
    const unsigned parts = parallel_parts(task, profile_steps(profile),
                                          (uint64_t)profile->functions.count * sizeof(struct sum_slot));
    for (unsigned part = 0; part < parts; part++)
        sum_map_init(&inquiry.charges[part]);
    parallel_run((struct parallel_loop){{0, profile_sample_count(profile)}, parts, charge_samples, &inquiry},
                 task);
    for (unsigned part = 0; part < parts; part++)
        blame->in_kernel = cost_sum(blame->in_kernel, inquiry.in_kernel[part]);
    struct ranking ranking = {blame, view, NO_KEY};
    sum_maps_drain(inquiry.charges, parts, take_charge, &ranking, task);
    take_charge(&ranking, (struct sum_slot){NO_KEY, 0});
    entrances_free(&inquiry.entrances);
}

/* The function's own cost as the file gives it, whatever is hidden, if that is in the category. */
static struct cost self_in(const struct view *view, const struct clues *clues, uint32_t function,
                           enum category category)
{
    const bool is_cycle = profile_function(view->profile, function)->flags & FUNCTION_CYCLE;
    if (is_cycle || function_category(clues, function) != category)
        return (struct cost){0};
    const struct cost self = column_get(&view->metric->columns[FUNCTION_SELF], function);
    return (struct cost){{known_or(self.on[AFTER], 0), known_or(self.on[BEFORE], 0)}};
}

/* Whether the function's own arcs into the category bear the cost out, so that nothing was shared out. */
static bool is_direct(const struct view *view, const struct clues *clues, struct culprit owner,
                      enum category category)
{
    double sum = 0;
    for (uint32_t i = 0; i < totals_arc_count(view->totals, owner.function, CALLEES); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, owner.function, CALLEES, i);
        if (function_category(clues, arc->callee) != category)
            continue;
        if (arc_estimates(view, arc).total)
            return false;
        sum += cost_weight(arc->total);
    }
    return fabs(sum - cost_weight(owner.cost)) <= sum / 1000;
}

/* Without stacks, a category is its functions' selves, and those are shared out among their callers. */
static void blame_category(struct category_blame *of, const struct view *view, struct crossing *crossing,
                           enum category category)
{
    const uint32_t count = view->profile->functions.count;
    struct clues clues = clues_find(view->profile, view->selection.metric);
    double *gains[SIDES];
    for (int side = 0; side < SIDES; side++) {
        gains[side] = alloc_zeroed(count, sizeof *gains[side]);
        if (side >= profile_side_count(view->profile))
            continue;
        for (uint32_t i = 0; i < count; i++)
            gains[side][i] = self_in(view, &clues, i, category).on[side];
        crossing_take_side(crossing, (enum side)side);
        crossing_pass_up(crossing, gains[side]);
    }
    for (uint32_t i = 0; i < count && task_goes_on(crossing->task, 1); i++) {
        culprits_consider(of->entries, MOST_BLAMED, (struct culprit){i, self_in(view, &clues, i, category)},
                          view);
        if (!crossing->selection->hidden[i])
            culprits_consider(of->owners, MOST_BLAMED,
                              (struct culprit){i, {{gains[AFTER][i], gains[BEFORE][i]}}}, view);
    }
    for (int i = 0; i < MOST_BLAMED && of->owners[i].function != NO_ID; i++)
        of->owners[i].is_estimate = !is_direct(view, &clues, of->owners[i], category);
    for (int side = 0; side < SIDES; side++)
        free(gains[side]);
    clues_free(&clues);
}

static bool is_worth_a_pass(const struct view *view, enum category category)
{
    return category != CATEGORY_PROGRAM && cost_weight(view->totals->categories[category]) >
                                               WORTH_A_PASS * cost_weight(view->totals->selected);
}

static void blame_arcs(struct blame *blame, const struct view *view, const struct owners *owners,
                       struct task *task)
{
    const struct selection selection = owners_selection(view, owners);
    struct crossing crossing = crossing_new(view->profile, &selection, selection.hidden, task);
    for (enum category category = 0; category < CATEGORY_COUNT && !task->is_cancelled; category++)
        if (is_worth_a_pass(view, category))
            blame_category(&blame->categories[category], view, &crossing, category);
    crossing_free(&crossing);
    free(selection.hidden);
}

/* Where no sample has to be looked at to know its category. */
static void blame_libraries(struct blame *blame, const struct view *view, const struct owners *owners,
                            struct task *task)
{
    for (uint32_t i = 0; i < view->profile->functions.count && task_goes_on(task, 1); i++)
        if (!owners->may_own[i] && cost_weight(owners->costs[i]) > 0 && is_telling(view->profile, i))
            culprits_consider(blame->categories[CATEGORY_PROGRAM].owners, MOST_BLAMED,
                              (struct culprit){i, owners->costs[i]}, view);
}

static void blame_nobody(struct blame *blame)
{
    blame->in_kernel = (struct cost){0};
    for (enum category category = 0; category < CATEGORY_COUNT; category++) {
        culprits_clear(blame->categories[category].entries, MOST_BLAMED);
        culprits_clear(blame->categories[category].owners, MOST_BLAMED);
    }
}

void blame_find(struct blame *blame, const struct view *view, const struct owners *owners, struct task *task)
{
    blame_nobody(blame);
    bool has_any = false;
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        has_any |= is_worth_a_pass(view, category);
    if (task->is_cancelled)
        return;
    const bool has_stacks = profile_has(view->profile, HAS_STACKS);
    if (has_any && has_stacks)
        blame_stacks(blame, view, owners, task);
    else
        blame_libraries(blame, view, owners, task);
    if (has_any && !has_stacks)
        blame_arcs(blame, view, owners, task);
    if (task->is_cancelled)
        blame_nobody(blame);
}
