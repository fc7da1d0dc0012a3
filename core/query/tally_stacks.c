/* Each frame of each stack adds to one sum, that of the arc which led to it. The functions' totals follow
 * from those. A stack counts once for a function or an arc, however often recursion repeats it there. */
#include "core/query/tally_stacks.h"

#include "core/base/id_map.h"
#include "core/base/limits.h"
#include "core/base/sum_map.h"
#include "core/runtimes/runtimes.h"

/* What a sum is of. */
enum event {
    FIRST_ENTRY, /* the arc by which a stack first reaches its callee */
    RE_ENTRY,    /* any other arc to a function that is on the stack already */
    LEAF,
};

enum { ID_BITS = 29, NOBODY = (1 << ID_BITS) - 1, EVENT_BITS = 2, SIDE_BITS = 1 };

/* All that the pass needs of a frame. A frame is a call site, and nearly always leads to one callee, so the
 * sum of the first arc seen from it is kept here. That is a third of the memory that a map of sums would
 * touch. */
struct step {
    uint32_t function : ID_BITS; /* NOBODY if hidden */
    uint32_t category : 32 - ID_BITS;
    uint32_t usual; /* a callee and a side, or NO_ID */
    double usual_sum;
};

_Static_assert((int)LIMIT_FUNCTIONS < NOBODY, "a step has room for every function");
_Static_assert(CATEGORY_COUNT <= 1 << (32 - ID_BITS), "a step has room for every category");

/* The last sample, plus one, that reached a function, and from where it first did. */
struct visit {
    uint32_t stamp, caller;
};

struct part {
    struct step *steps; /* for each frame, and one more that stands above the roots */
    struct sum_map sums;
    struct visit *visits;
    struct id_map re_entry_stamps;
    struct cost categories[CATEGORY_COUNT];
};

struct tally {
    const struct profile *profile;
    const struct selection *selection;
    struct part *parts[PARALLEL_PARTS];
};

static inline uint64_t sum_key(uint32_t caller, uint32_t callee, enum event event, enum side side)
{
    return (((uint64_t)caller << ID_BITS | callee) << EVENT_BITS | event) << SIDE_BITS | side;
}

static void re_enter(struct part *part, uint64_t key, uint32_t stamp, double value)
{
    if (id_map_get(&part->re_entry_stamps, key) != stamp) {
        id_map_set(&part->re_entry_stamps, key, stamp);
        sum_map_add(&part->sums, key, value);
    }
}

static inline void enter(struct part *part, struct step *from, uint32_t callee, enum side side, double value)
{
    const uint32_t way = callee << SIDE_BITS | side;
    if (from->usual == NO_ID)
        from->usual = way;
    if (from->usual == way)
        from->usual_sum += value;
    else
        sum_map_add(&part->sums, sum_key(from->function, callee, FIRST_ENTRY, side), value);
}

static void add_sample(const struct tally *tally, struct part *part, uint32_t sample, double value)
{
    const struct stack stack = profile_stack(tally->profile, sample);
    const enum side side = profile_side(tally->profile, sample);
    struct step *steps = part->steps, *last = &steps[tally->profile->frames.count];
    struct visit *visits = part->visits;
    uint32_t caller = NOBODY, category = CATEGORY_PROGRAM;
    for (uint32_t i = 0; i < stack.depth; i++)
        __builtin_prefetch(&steps[stack.frames[i]], 1);
    for (uint32_t i = 0; i < stack.depth; i++) {
        struct step *step = &steps[stack.frames[i]];
        const uint32_t function = step->function;
        category = MIN_OF(category, (uint32_t)step->category);
        if (function == NOBODY)
            continue;
        caller = last->function;
        if (visits[function].stamp != sample + 1) {
            visits[function] = (struct visit){sample + 1, caller};
            enter(part, last, function, side, value);
        } else if (visits[function].caller != caller) {
            re_enter(part, sum_key(caller, function, RE_ENTRY, side), sample + 1, value);
        }
        last = step;
    }
    if (last->function != NOBODY)
        sum_map_add(&part->sums, sum_key(caller, last->function, LEAF, side), value);
    part->categories[category].on[side] += value;
}

static void add_samples(void *context, unsigned part, struct range samples)
{
    const struct tally *tally = context;
    const double *values = tally->profile->metrics.items[tally->selection->metric].values.items;
    const bool *dropped = tally->selection->dropped;
    for (uint32_t i = samples.begin; i < samples.end; i++)
        if (!dropped || !dropped[i])
            add_sample(tally, tally->parts[part], i, values[i]);
}

/* The sums come in order, so those of one arc come together. */
static void collect(void *context, struct sum_slot sum)
{
    struct totals *totals = context;
    const unsigned side = sum.key % (1 << SIDE_BITS), event = (sum.key >> SIDE_BITS) % (1 << EVENT_BITS);
    const uint64_t ends = sum.key >> (SIDE_BITS + EVENT_BITS);
    const uint32_t caller = (uint32_t)(ends >> ID_BITS), callee = ends & NOBODY;
    struct function_totals *function = &totals->functions[callee];
    function->listed = true;
    if (event != RE_ENTRY)
        (event == LEAF ? &function->self : &function->total)->on[side] += sum.sum;
    if (caller == NOBODY)
        return;
    if (totals->arcs.count == 0 || array_last(&totals->arcs).caller != caller ||
        array_last(&totals->arcs).callee != callee)
        array_push(&totals->arcs, (struct arc_totals){caller, callee, .calls = COST_UNKNOWN});
    struct arc_totals *arc = &array_last(&totals->arcs);
    (event == LEAF ? &arc->self : &arc->total)->on[side] += sum.sum;
}

/* Both parts have mostly seen the same arc first, and then it need be sorted only once. */
static void hand_in_usual_sums(struct part *const *parts, uint32_t step_count)
{
    for (uint32_t i = 0; i < step_count; i++) {
        struct step *first = &parts[0]->steps[i], *second = &parts[1]->steps[i];
        if (first->usual == second->usual) {
            first->usual_sum += second->usual_sum;
            second->usual = NO_ID;
        }
        for (int part = 0; part < PARALLEL_PARTS; part++) {
            const struct step *step = &parts[part]->steps[i];
            if (step->usual != NO_ID)
                sum_map_append(
                    &parts[part]->sums,
                    sum_key(step->function, step->usual >> SIDE_BITS, FIRST_ENTRY, step->usual % SIDES),
                    step->usual_sum);
        }
    }
}

static void collect_parts(struct totals *totals, struct part *const *parts)
{
    struct sum_map maps[PARALLEL_PARTS];
    for (int i = 0; i < PARALLEL_PARTS; i++) {
        for (int category = 0; category < CATEGORY_COUNT; category++)
            totals->categories[category] =
                cost_sum(totals->categories[category], parts[i]->categories[category]);
        maps[i] = parts[i]->sums;
        id_map_free(&parts[i]->re_entry_stamps);
        free(parts[i]->steps);
        free(parts[i]->visits);
        free(parts[i]);
    }
    sum_maps_drain(maps, PARALLEL_PARTS, collect, totals);
}

static struct step *plan_steps(const struct profile *profile, const struct selection *selection)
{
    uint8_t *categories = runtimes_categories(profile, selection->metric);
    struct step *steps = alloc((size_t)profile->frames.count + 1, sizeof *steps);
    steps[profile->frames.count] = (struct step){.function = NOBODY, .usual = NO_ID};
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const uint32_t function = profile->frames.items[i].function;
        const bool hidden = selection->hidden && selection->hidden[function];
        steps[i] = (struct step){hidden ? NOBODY : function & NOBODY,
                                 categories[function] & (CATEGORY_COUNT - 1U), NO_ID};
    }
    free(categories);
    return steps;
}

bool tally_samples(struct totals *totals, const struct profile *profile, const struct selection *selection,
                   const struct progress *progress)
{
    struct tally tally = {.profile = profile, .selection = selection};
    for (int i = 0; i < PARALLEL_PARTS; i++) {
        tally.parts[i] = alloc_zeroed(1, sizeof *tally.parts[i]);
        tally.parts[i]->visits = alloc_zeroed(profile->functions.count, sizeof(struct visit));
        tally.parts[i]->steps = plan_steps(profile, selection);
        sum_map_init(&tally.parts[i]->sums);
    }
    const bool done =
        parallel_for((struct range){0, profile_sample_count(profile)}, add_samples, &tally, progress);
    hand_in_usual_sums(tally.parts, profile->frames.count + 1);
    collect_parts(totals, tally.parts);
    return done;
}
