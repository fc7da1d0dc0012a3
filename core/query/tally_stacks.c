/* Each frame of each stack adds to one sum, that of the arc which led to it. The functions' totals follow
 * from those. A stack counts once for a function or an arc, however often recursion repeats it there. */
#include "core/query/bodies.h"

#include "core/base/id_map.h"
#include "core/base/limits.h"
#include "core/base/sum_map.h"
#include "core/query/samples.h"
#include "core/runtimes/clues.h"

/* What a sum is of. */
enum sum_kind {
    FIRST_ENTRY, /* the arc by which a stack first reaches its callee */
    RE_ENTRY,    /* any other arc to a function that is on the stack already */
    LEAF,
};

enum { ID_BITS = 28, NOBODY = (1 << ID_BITS) - 1, KIND_BITS = 2, SIDE_BITS = 1 };
enum { TRIAL_DIVISOR = 16 };

/* Past this many, the stamps of earlier samples are thrown away, so that those of the next stay in the cache.
 */
enum { MOST_OLD_STAMPS = 4096 };
enum { CLUE_BITS = 32 - ID_BITS, CLUE_MASK = (1 << CLUE_BITS) - 1 };

/* All that the pass needs of a frame. A frame is one call in the code, and nearly always leads to one callee,
 * so the sum of the first arc seen from it is kept here. That is a third of the memory that a map of sums
 * would touch. */
struct frame_sum {
    uint32_t function : ID_BITS; /* NOBODY if hidden */
    uint32_t clue : CLUE_BITS;
    uint32_t usual; /* a callee and a side, or NO_ID */
    double usual_sum;
};

_Static_assert((int)LIMIT_FUNCTIONS < NOBODY, "a frame_sum has room for every function");
_Static_assert((int)FRAME_CLUES - 1 <= CLUE_MASK, "a frame_sum has room for every clue");

/* The last sample, plus one, that reached a function, and from where it first did. */
struct last_visit {
    uint32_t stamp, caller;
};

struct tally_part {
    struct frame_sum *frames; /* for each frame, and one more that stands above the roots */
    struct sum_map sums;
    struct last_visit *visits;
    struct id_map re_entry_stamps;
    struct cost categories[CATEGORY_COUNT];
};

struct tally {
    const struct profile *profile;
    const struct selection *selection;
    struct clues clues;
    struct tally_part *parts[MOST_PARTS];
    unsigned part_count;
};

static inline uint64_t sum_key(uint32_t caller, uint32_t callee, enum sum_kind kind, enum side side)
{
    return (((uint64_t)caller << ID_BITS | callee) << KIND_BITS | kind) << SIDE_BITS | side;
}

static void re_enter(struct tally_part *part, uint64_t key, uint32_t stamp, double value)
{
    if (id_map_get(&part->re_entry_stamps, key) != stamp) {
        id_map_set(&part->re_entry_stamps, key, stamp);
        sum_map_add(&part->sums, key, value);
    }
}

static inline void enter(struct tally_part *part, struct frame_sum *from, uint32_t callee, enum side side,
                         double value)
{
    const uint32_t way = callee << SIDE_BITS | side;
    if (from->usual == NO_ID)
        from->usual = way;
    if (from->usual == way)
        from->usual_sum += value;
    else
        sum_map_add(&part->sums, sum_key(from->function, callee, FIRST_ENTRY, side), value);
}

static void add_sample(const struct tally *tally, struct tally_part *part, uint32_t sample, double value)
{
    const struct stack stack = profile_stack(tally->profile, sample);
    const enum side side = profile_side(tally->profile, sample);
    struct frame_sum *frames = part->frames, *last = &frames[tally->profile->frames.count];
    struct last_visit *visits = part->visits;
    uint32_t caller = NOBODY, clues = tally->clues.of_label_sets[tally->profile->sample_labels.items[sample]];
    for (uint32_t i = 0; i < stack.depth; i++)
        __builtin_prefetch(&frames[stack.frames[i]], 1);
    for (uint32_t i = 0; i < stack.depth; i++) {
        struct frame_sum *frame = &frames[stack.frames[i]];
        const uint32_t function = frame->function;
        clues |= CLUE_BIT(frame->clue);
        if (function == NOBODY)
            continue;
        caller = last->function;
        if (visits[function].stamp != sample + 1) {
            visits[function] = (struct last_visit){sample + 1, caller};
            enter(part, last, function, side, value);
        } else if (visits[function].caller != caller) {
            re_enter(part, sum_key(caller, function, RE_ENTRY, side), sample + 1, value);
        }
        last = frame;
    }
    if (last->function != NOBODY)
        sum_map_add(&part->sums, sum_key(caller, last->function, LEAF, side), value);
    part->categories[category_of_clues(clues)].on[side] += value;
    if (part->re_entry_stamps.count > MOST_OLD_STAMPS)
        id_map_clear(&part->re_entry_stamps);
}

static void add_samples(void *context, unsigned part, struct range samples, struct task *task)
{
    const struct tally *tally = context;
    const double *values = tally->profile->metrics.items[tally->selection->metric].values.items;
    const bool *dropped = tally->selection->dropped;
    for (uint32_t i = samples.begin; i < samples.end && !task->is_cancelled; i++)
        if ((!dropped || !dropped[i]) && task_goes_on(task, stack_steps(profile_stack(tally->profile, i))))
            add_sample(tally, tally->parts[part], i, values[i]);
}

/* The sums come in order, so those of one arc come together. */
static void collect(void *context, struct sum_slot sum)
{
    struct totals *totals = context;
    const unsigned side = sum.key % (1 << SIDE_BITS), kind = (sum.key >> SIDE_BITS) % (1 << KIND_BITS);
    const uint64_t ends = sum.key >> (SIDE_BITS + KIND_BITS);
    const uint32_t caller = (uint32_t)(ends >> ID_BITS), callee = ends & NOBODY;
    struct function_totals *function = &totals->functions[callee];
    function->listed = true;
    if (kind != RE_ENTRY)
        (kind == LEAF ? &function->self : &function->total)->on[side] += sum.sum;
    if (caller == NOBODY)
        return;
    if (totals->arcs.count == 0 || array_last(&totals->arcs).caller != caller ||
        array_last(&totals->arcs).callee != callee)
        array_push(&totals->arcs, (struct arc_totals){caller, callee, .calls = COST_UNKNOWN});
    struct arc_totals *arc = &array_last(&totals->arcs);
    (kind == LEAF ? &arc->self : &arc->total)->on[side] += sum.sum;
}

/* The parts have mostly seen the same arc first, and then it need be sorted only once. */
static void hand_in_usual_sums(const struct tally *tally, struct task *task)
{
    struct tally_part *first = tally->parts[0];
    for (uint32_t i = 0; i <= tally->profile->frames.count && task_goes_on(task, tally->part_count); i++) {
        for (unsigned part = tally->part_count; part-- > 0;) {
            const struct frame_sum *frame = &tally->parts[part]->frames[i];
            if (frame->usual == NO_ID)
                continue;
            const uint64_t key =
                sum_key(frame->function, frame->usual >> SIDE_BITS, FIRST_ENTRY, frame->usual % SIDES);
            if (part > 0 && frame->usual == first->frames[i].usual)
                first->frames[i].usual_sum += frame->usual_sum;
            else
                sum_map_append(&first->sums, key, frame->usual_sum);
        }
    }
}

/* Frees the parts. */
static void collect_parts(struct totals *totals, const struct tally *tally, struct task *task)
{
    struct sum_map maps[MOST_PARTS];
    for (unsigned i = 0; i < tally->part_count; i++) {
        struct tally_part *part = tally->parts[i];
        for (enum category category = 0; category < CATEGORY_COUNT; category++)
            totals->categories[category] = cost_sum(totals->categories[category], part->categories[category]);
        maps[i] = part->sums;
        id_map_free(&part->re_entry_stamps);
        free(part->frames);
        free(part->visits);
        free(part);
    }
    sum_maps_drain(maps, tally->part_count, collect, totals, task);
}

static struct tally_part *part_new(const struct tally *tally, struct task *task)
{
    const struct profile *profile = tally->profile;
    struct tally_part *part = alloc_zeroed(1, sizeof *part);
    part->visits = alloc_zeroed(profile->functions.count, sizeof *part->visits);
    part->frames = alloc((size_t)profile->frames.count + 1, sizeof *part->frames);
    part->frames[profile->frames.count] = (struct frame_sum){.function = NOBODY, .usual = NO_ID};
    for (uint32_t i = 0; i < profile->frames.count && task_goes_on(task, 1); i++) {
        const uint32_t function = profile->frames.items[i].function;
        const uint32_t shown =
            selection_hides_frame(tally->selection, &profile->frames.items[i]) ? NOBODY : function;
        part->frames[i] = (struct frame_sum){
            shown & NOBODY, tally->clues.of_functions[function] & (unsigned)CLUE_MASK, NO_ID};
    }
    sum_map_init(&part->sums);
    return part;
}

/* Adds the samples in at least so many parts. */
static void add_in_parts(struct tally *tally, struct range samples, unsigned parts, struct task *task)
{
    for (; tally->part_count < parts; tally->part_count++)
        tally->parts[tally->part_count] = part_new(tally, task);
    parallel_run((struct parallel_loop){samples, tally->part_count, add_samples, tally}, task);
}

/* A part's map may come to hold every arc, and how many there are is not known beforehand. So a few samples
 * are added first, with the fewest parts, and how that fills a map decides how many parts the rest can
 * afford. */
static void add_all_samples(struct tally *tally, struct task *task)
{
    const struct profile *profile = tally->profile;
    const uint64_t steps = profile_steps(profile);
    const uint32_t samples = profile_sample_count(profile), trial = samples / TRIAL_DIVISOR;
    add_in_parts(tally, (struct range){0, trial}, parallel_parts(task, steps, steps), task);
    const uint64_t growth = (uint64_t)TRIAL_DIVISOR * tally->part_count / MOST_PARTS;
    const uint64_t part_bytes = (uint64_t)profile->frames.count * sizeof(struct frame_sum) +
                                (uint64_t)profile->functions.count * sizeof(struct last_visit) +
                                tally->parts[0]->sums.count * growth * sizeof(struct sum_slot);
    add_in_parts(tally, (struct range){trial, samples}, parallel_parts(task, steps, part_bytes), task);
}

void tally_stacks(struct totals *totals, const struct profile *profile, const struct selection *selection,
                  struct task *task)
{
    struct tally tally = {profile, selection, clues_find(profile, selection->metric)};
    add_all_samples(&tally, task);
    clues_free(&tally.clues);
    hand_in_usual_sums(&tally, task);
    /* A view has about as many arcs as the profile at most. Moving millions to make room would be a long
     * pause. */
    if (profile->totals)
        array_reserve(&totals->arcs, profile->totals->arcs.count);
    collect_parts(totals, &tally, task);
}
