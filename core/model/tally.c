#include "core/model/tally.h"

#include "core/summary/runtimes.h"
#include "core/util/id_map.h"

/* A stack counts once for a function or an arc, however often recursion repeats it there. So each
 * sum remembers the last sample that it took, plus one. */
struct sum {
    double total, self;
    uint32_t stamp;
};

struct arc_sum {
    struct sum sum;
    uint32_t caller, callee;
};

struct part {
    struct sum *functions;
    ARRAY(struct arc_sum) arcs;
    struct id_map arc_numbers;
    double categories[CATEGORY_COUNT];
};

/* All that the pass needs of a frame, kept small so that the hot ones stay in the cache. */
struct step {
    uint32_t function; /* NO_ID if hidden */
    uint32_t category;
};

struct tally {
    const struct profile *profile;
    const struct selection *selection;
    struct step *steps;
    struct part *parts[PARALLEL_PARTS];
};

static inline void count_once(struct sum *sum, uint32_t stamp, double value)
{
    if (sum->stamp != stamp) {
        sum->stamp = stamp;
        sum->total += value;
    }
}

static inline struct sum *arc_sum(struct part *part, uint32_t caller, uint32_t callee)
{
    uint32_t arc = id_map_get(&part->arc_numbers, id_pair(caller, callee));
    if (arc == NO_ID) {
        arc = part->arcs.count;
        array_push(&part->arcs, (struct arc_sum){.caller = caller, .callee = callee});
        id_map_set(&part->arc_numbers, id_pair(caller, callee), arc);
    }
    return &part->arcs.items[arc].sum;
}

static void add_sample(struct part *part, const struct step *steps, struct stack stack, uint32_t stamp,
                       double value)
{
    uint32_t caller = NO_ID, category = CATEGORY_PROGRAM;
    struct sum *arc = NULL;
    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct step step = steps[stack.frames[i]];
        category = MIN_OF(category, step.category);
        if (step.function == NO_ID)
            continue;
        count_once(&part->functions[step.function], stamp, value);
        if (caller != NO_ID) {
            arc = arc_sum(part, caller, step.function);
            count_once(arc, stamp, value);
        }
        caller = step.function;
    }
    if (caller != NO_ID)
        part->functions[caller].self += value;
    if (arc)
        arc->self += value;
    part->categories[category] += value;
}

static void add_samples(void *context, unsigned part, struct range samples)
{
    const struct tally *tally = context;
    const double *values = tally->profile->metrics.items[tally->selection->metric].values.items;
    const bool *dropped = tally->selection->dropped;
    for (uint32_t i = samples.begin; i < samples.end; i++)
        if (!dropped || !dropped[i])
            add_sample(tally->parts[part], tally->steps, profile_stack(tally->profile, i), i + 1, values[i]);
}

static void collect_arcs(struct totals *totals, struct id_map *numbers, const struct part *part,
                         enum side side)
{
    for (uint32_t i = 0; i < part->arcs.count; i++) {
        const struct arc_sum *from = &part->arcs.items[i];
        uint32_t arc = id_map_get(numbers, id_pair(from->caller, from->callee));
        if (arc == NO_ID) {
            arc = totals->arcs.count;
            array_push(&totals->arcs, (struct arc_totals){from->caller, from->callee, .calls = COST_UNKNOWN});
            id_map_set(numbers, id_pair(from->caller, from->callee), arc);
        }
        totals->arcs.items[arc].total.on[side] += from->sum.total;
        totals->arcs.items[arc].self.on[side] += from->sum.self;
    }
}

static void collect_functions(struct totals *totals, uint32_t count, const struct part *part, enum side side)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct sum *from = &part->functions[i];
        if (from->stamp) {
            totals->functions[i].total.on[side] += from->total;
            totals->functions[i].self.on[side] += from->self;
            totals->functions[i].listed = true;
        }
    }
    for (int category = 0; category < CATEGORY_COUNT; category++)
        totals->categories[category].on[side] += part->categories[category];
}

static bool tally_side(struct totals *totals, struct id_map *arc_numbers, struct tally *tally, enum side side,
                       const struct progress *progress)
{
    const uint32_t function_count = tally->profile->functions.count;
    for (int i = 0; i < PARALLEL_PARTS; i++) {
        tally->parts[i] = alloc_zeroed(1, sizeof *tally->parts[i]);
        tally->parts[i]->functions = alloc_zeroed(function_count, sizeof(struct sum));
    }
    const bool done = parallel_for(tally->profile->sides[side], add_samples, tally, progress);
    for (int i = 0; i < PARALLEL_PARTS; i++) {
        struct part *part = tally->parts[i];
        id_map_free(&part->arc_numbers);
        collect_functions(totals, function_count, part, side);
        collect_arcs(totals, arc_numbers, part, side);
        free(part->functions);
        free(part->arcs.items);
        free(part);
    }
    return done;
}

static struct step *plan_steps(const struct profile *profile, const struct selection *selection)
{
    uint8_t *categories = runtimes_categories(profile, selection->metric);
    struct step *steps = alloc(profile->frames.count, sizeof *steps);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const uint32_t function = profile->frames.items[i].function;
        const bool hidden = selection->hidden && selection->hidden[function];
        steps[i] = (struct step){hidden ? NO_ID : function, categories[function]};
    }
    free(categories);
    return steps;
}

bool tally_samples(struct totals *totals, const struct profile *profile, const struct selection *selection,
                   const struct progress *progress)
{
    struct tally tally = {
        .profile = profile, .selection = selection, .steps = plan_steps(profile, selection)};
    struct id_map arc_numbers = {0};
    const bool done =
        tally_side(totals, &arc_numbers, &tally, AFTER, progress) &&
        (!profile_is_comparison(profile) || tally_side(totals, &arc_numbers, &tally, BEFORE, progress));
    id_map_free(&arc_numbers);
    free(tally.steps);
    return done;
}
