#include "core/query/bridge.h"

#include "core/base/id_map.h"
#include "core/model/capability.h"
#include "core/query/crossing.h"

/* A hidden function's arcs go to its heaviest sponsors only, which keeps the work linear. */
enum { MOST_SPONSORS = 8, SWEEPS_FOR_SPONSORS = 4 };
static const double ROUNDING = 1e-6;

/* A function in view that a hidden one ran on behalf of, or NO_ID for none. */
struct sponsor {
    uint32_t function;
    double share;
};

struct sponsors {
    struct sponsor items[MOST_SPONSORS];
    unsigned count;
    double sum; /* of their shares, and of those that there was no room for */
};

static void add_sponsor(struct sponsors *sponsors, struct sponsor sponsor)
{
    if (sponsor.share <= 0)
        return;
    sponsors->sum += sponsor.share;
    unsigned least = 0;
    for (unsigned i = 0; i < sponsors->count; i++) {
        if (sponsors->items[i].function == sponsor.function) {
            sponsors->items[i].share += sponsor.share;
            return;
        }
        if (sponsors->items[i].share < sponsors->items[least].share)
            least = i;
    }
    if (sponsors->count < MOST_SPONSORS)
        sponsors->items[sponsors->count++] = sponsor;
    else if (sponsor.share > sponsors->items[least].share)
        sponsors->items[least] = sponsor;
}

static double share_of(const struct sponsors *sponsors, unsigned nth)
{
    return sponsors->items[nth].share / sponsors->sum;
}

/* `places` has each hidden function's place in `all`. */
static struct sponsors gather_sponsors(const struct crossing *crossing, uint32_t function,
                                       const struct sponsors *all, const uint32_t *places)
{
    struct sponsors sponsors = {0};
    double as_root = 1;
    for (uint32_t nth = 0;
         nth < crossing_caller_count(crossing, function) && task_goes_on(crossing->task, MOST_SPONSORS);
         nth++) {
        const uint32_t arc = crossing_arc(crossing, function, nth);
        const uint32_t caller = crossing->profile->arcs.items[arc].caller;
        const double share = crossing->shares[arc];
        as_root -= share;
        if (places[caller] == NO_ID) {
            add_sponsor(&sponsors, (struct sponsor){caller, share});
            continue;
        }
        const struct sponsors *above = &all[places[caller]];
        for (unsigned i = 0; i < above->count; i++)
            add_sponsor(&sponsors, (struct sponsor){above->items[i].function, share * share_of(above, i)});
    }
    add_sponsor(&sponsors, (struct sponsor){NO_ID, as_root > ROUNDING ? as_root : 0});
    return sponsors;
}

struct bridging {
    struct crossing crossing;
    struct totals *totals;
    uint32_t *places;          /* of each function in the crossing's order, or NO_ID */
    struct id_map arc_numbers; /* in the totals, by their ends */
};

static void add_to_arc(struct bridging *bridging, uint32_t caller, uint32_t callee, double amount)
{
    struct totals *totals = bridging->totals;
    const enum side side = bridging->crossing.side;
    uint32_t number = id_map_get(&bridging->arc_numbers, id_pair(caller, callee));
    if (number == NO_ID) {
        number = totals->arcs.count;
        id_map_set(&bridging->arc_numbers, id_pair(caller, callee), number);
        array_push(&totals->arcs, (struct arc_totals){caller, callee, COST_UNKNOWN});
    }
    struct arc_totals *arc = &totals->arcs.items[number];
    const double sum = known_or(arc->total.on[side], 0) + amount;
    arc->total.on[side] = fmin(sum, totals->functions[caller].total.on[side]);
    arc->calls = COST_UNKNOWN;
    totals->guesses[caller].arcs_out |= SIDE_BIT(side);
    totals->guesses[callee].arcs_in |= SIDE_BIT(side);
}

static void bridge_arcs(struct bridging *bridging)
{
    const struct crossing *crossing = &bridging->crossing;
    const struct profile *profile = crossing->profile;
    struct sponsors *all = alloc_zeroed(crossing->order.count, sizeof *all);
    for (int sweep = 0; sweep < SWEEPS_FOR_SPONSORS; sweep++)
        for (uint32_t i = crossing->order.count; i-- > 0 && task_goes_on(crossing->task, 1);)
            all[i] = gather_sponsors(crossing, crossing->order.items[i], all, bridging->places);
    for (uint32_t i = 0; i < profile->arcs.count && task_goes_on(crossing->task, 1); i++) {
        const struct arc *arc = &profile->arcs.items[i];
        if (bridging->places[arc->caller] == NO_ID || selection_hides(crossing->selection, arc->callee))
            continue;
        const double callee_total = crossing_figure(crossing, FUNCTION_TOTAL, arc->callee).on[crossing->side];
        const double cost = crossing_weight(crossing, i, known_or(callee_total, 0));
        const struct sponsors *sponsors = &all[bridging->places[arc->caller]];
        for (unsigned nth = 0; nth < sponsors->count && cost > 0; nth++) {
            const uint32_t sponsor = sponsors->items[nth].function;
            if (sponsor != NO_ID && sponsor != arc->callee)
                add_to_arc(bridging, sponsor, arc->callee, cost * share_of(sponsors, nth));
        }
    }
    free(all);
}

static void bridge_selves(struct bridging *bridging)
{
    const struct crossing *crossing = &bridging->crossing;
    const uint32_t count = crossing->profile->functions.count;
    struct totals *totals = bridging->totals;
    double *gains = alloc_zeroed(count, sizeof *gains);
    for (uint32_t i = 0; i < crossing->order.count; i++) {
        const uint32_t function = crossing->order.items[i];
        gains[function] = known_or(totals->functions[function].self.on[crossing->side], 0);
    }
    crossing_pass_up(crossing, gains);
    for (uint32_t i = 0; i < count; i++) {
        if (gains[i] == 0 || bridging->places[i] != NO_ID)
            continue;
        double *self = &totals->functions[i].self.on[crossing->side];
        const double total = totals->functions[i].total.on[crossing->side];
        *self = *self + gains[i] > total ? fmax(total, *self) : *self + gains[i];
        totals->guesses[i].self |= SIDE_BIT(crossing->side);
    }
    free(gains);
}

/* For each function, whether it is hidden and leads to one that is not. NULL if none does. */
static bool *find_ways_back(const struct profile *profile, const struct selection *selection,
                            struct task *task)
{
    bool *leads_back = alloc_zeroed(profile->functions.count, sizeof *leads_back), has_any = false;
    id_list pending = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (!selection->hidden[i])
            array_push(&pending, i);
    while (pending.count && task_goes_on(task, 1)) {
        const uint32_t function = pending.items[--pending.count];
        for (uint32_t i = 0;
             i < totals_arc_count(profile->totals, function, CALLERS) && task_goes_on(task, 1); i++) {
            const uint32_t caller = totals_arc(profile->totals, function, CALLERS, i)->caller;
            if (selection->hidden[caller] && !leads_back[caller]) {
                leads_back[caller] = has_any = true;
                array_push(&pending, caller);
            }
        }
    }
    free(pending.items);
    if (has_any)
        return leads_back;
    free(leads_back);
    return NULL;
}

static void fold_dead_ends(struct totals *totals, const struct profile *profile,
                           const struct selection *selection, const bool *leads_back, struct task *task)
{
    const cost_column *arc_totals = &profile->metrics.items[selection->metric].columns[ARC_TOTAL];
    for (uint32_t i = 0; i < profile->arcs.count && task_goes_on(task, 1); i++) {
        const struct arc *arc = &profile->arcs.items[i];
        struct cost *self = &totals->functions[arc->caller].self;
        if (selection->hidden[arc->callee] && !(leads_back && leads_back[arc->callee]))
            *self = cost_sum(*self, column_get(arc_totals, i));
    }
}

static void bridge_ways_back(struct bridging *bridging, enum bridged wanted)
{
    struct crossing *crossing = &bridging->crossing;
    struct totals *totals = bridging->totals;
    for (uint32_t i = 0; i < crossing->order.count; i++)
        bridging->places[crossing->order.items[i]] = i;
    for (uint32_t i = 0; i < totals->arcs.count && task_goes_on(crossing->task, 1); i++)
        id_map_set(&bridging->arc_numbers,
                   id_pair(totals->arcs.items[i].caller, totals->arcs.items[i].callee), i);
    totals->guesses = alloc_zeroed(crossing->profile->functions.count, sizeof *totals->guesses);
    for (int side = 0; side < profile_side_count(crossing->profile) && !crossing->task->is_cancelled;
         side++) {
        crossing_take_side(crossing, (enum side)side);
        bridge_selves(bridging);
        if (wanted == SELVES_AND_ARCS)
            bridge_arcs(bridging);
    }
}

void bridge_hidden(struct totals *totals, const struct profile *profile, const struct selection *selection,
                   enum bridged wanted, struct task *task)
{
    bool *leads_back = find_ways_back(profile, selection, task);
    fold_dead_ends(totals, profile, selection, leads_back, task);
    if (!leads_back)
        return;
    struct bridging bridging = {crossing_new(profile, selection, leads_back, task), totals,
                                alloc_ids(profile->functions.count)};
    bridge_ways_back(&bridging, wanted);
    crossing_free(&bridging.crossing);
    id_map_free(&bridging.arc_numbers);
    free(bridging.places);
    free(leads_back);
}
