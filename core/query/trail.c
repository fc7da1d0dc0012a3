/* Walking to callers from `leaf`, with these stacks:
 *
 *     x;shared;other        9
 *     y;shared;leaf         2
 *     z;shared;leaf         1
 *     w;shared;shared;leaf  5
 *
 * 1. The trail is `leaf`. Its arcs say that `shared` is its heaviest caller.
 * 2. The trail is `shared;leaf`. The arcs of `shared` would say `x`, which never leads to `leaf`. So the
 * stacks are read from the leaf up, to see where each that follows the whole trail turns off it: the second
 * into `y`, the third into `z`, and the last into `w`, after a loop. A stack that loops counts only if all
 * do, which keeps recursion from being a dead end. So `y` wins, with 2.
 * 3. The trail is `y;shared;leaf`. Only a stack that turned off into `y` can follow that, and it is read on
 * from there. So however long a walk is, it reads no frame again. This stack has ended, and so does the walk.
 */
#include "core/query/trail.h"

#include <assert.h>

#include "core/query/trail_stacks.h"

/* A function that the walk might go on to. */
struct candidate {
    uint32_t function;
    uint32_t last_sample; /* that was added to its cost, since a stack counts once */
    struct cost cost;
};

/* What choosing steps past one end of a trail needs. It is thrown away afterwards. */
struct walker {
    struct course course;
    uint32_t last; /* the function at the end of the course */
    struct task task;
    turn_off_list turn_offs;
    ARRAY(struct candidate) candidates;
    uint32_t *candidate_of; /* for each function, while a step is chosen; NULL until stacks are read */
};

struct choice {
    uint32_t function, index;
    double weight, calls;
};

static bool is_better(struct choice a, struct choice b)
{
    if (a.weight != b.weight)
        return a.weight > b.weight;
    if (a.calls != b.calls)
        return a.calls > b.calls;
    return a.index < b.index;
}

static void consider(struct choice *best, const struct view *view, uint32_t function, struct cost cost,
                     struct cost calls)
{
    const struct choice rival = {function, profile_function(view->profile, function)->index,
                                 known_or(view_rank(view, cost), -1), cost_weight(calls)};
    if (best->function == NO_ID || is_better(rival, *best))
        *best = rival;
}

static uint32_t heaviest_arc(struct walker *walker)
{
    const struct view *view = walker->course.view;
    const enum direction way = walker->course.way;
    const uint32_t count = totals_arc_count(view->totals, walker->last, way);
    struct choice best = {NO_ID};
    for (uint32_t i = 0; i < count && task_goes_on(&walker->task, 1); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, walker->last, way, i);
        if (walker->course.positions[arc_far_end(arc, way)] == OFF_TRAIL)
            consider(&best, view, arc_far_end(arc, way), arc->total, arc->calls);
    }
    return best.function;
}

static void add_to_candidate(struct walker *walker, struct turn_off turn_off)
{
    uint32_t *number = &walker->candidate_of[turn_off.function];
    if (*number == NO_ID) {
        *number = walker->candidates.count;
        array_push(&walker->candidates, (struct candidate){turn_off.function, NO_ID});
    }
    struct candidate *candidate = &walker->candidates.items[*number];
    if (candidate->last_sample != turn_off.sample)
        view_add_sample(walker->course.view, turn_off.sample, &candidate->cost);
    candidate->last_sample = turn_off.sample;
}

static uint32_t heaviest_turn_off(struct walker *walker, bool has_looped)
{
    walker->candidates.count = 0;
    for (uint32_t i = 0; i < walker->turn_offs.count && task_goes_on(&walker->task, 1); i++)
        if (walker->turn_offs.items[i].has_looped == has_looped)
            add_to_candidate(walker, walker->turn_offs.items[i]);
    struct choice best = {NO_ID};
    for (uint32_t i = 0; i < walker->candidates.count && task_goes_on(&walker->task, 1); i++) {
        const struct candidate *candidate = &walker->candidates.items[i];
        consider(&best, walker->course.view, candidate->function, candidate->cost, COST_UNKNOWN);
        walker->candidate_of[candidate->function] = NO_ID;
    }
    return best.function;
}

static uint32_t heaviest_in_stacks(struct walker *walker)
{
    if (walker->candidate_of) {
        turn_offs_advance(&walker->turn_offs, &walker->course, &walker->task);
    } else {
        walker->candidate_of = alloc_ids(walker->course.view->profile->functions.count);
        walker->turn_offs = turn_offs_find(&walker->course, &walker->task);
    }
    const uint32_t direct = heaviest_turn_off(walker, false);
    return direct != NO_ID ? direct : heaviest_turn_off(walker, true);
}

/* The step past the end of the course, or NO_ID. The course must grow by that before the next is chosen. */
static uint32_t choose_step(struct walker *walker)
{
    if (!task_goes_on(&walker->task, 1))
        return NO_ID;
    /* For a trail of one function, the arcs are the same answer, ready made. */
    const bool needs_stacks =
        profile_has(walker->course.view->profile, HAS_STACKS) && walker->course.length > 1;
    const uint32_t next = needs_stacks ? heaviest_in_stacks(walker) : heaviest_arc(walker);
    return walker->task.is_cancelled ? NO_ID : next;
}

static void extend_course(struct walker *walker, uint32_t function)
{
    assert(walker->course.positions[function] == OFF_TRAIL);
    walker->course.positions[function] = ++walker->course.length;
    walker->last = function;
}

static struct walker walker_start(const struct trail *trail, const struct view *view, enum direction way)
{
    struct walker walker = {{view, way}, .task = view_task(view, "following the stacks")};
    walker.course.positions = alloc_zeroed(view->profile->functions.count, sizeof *walker.course.positions);
    const uint32_t count = trail->functions.count;
    for (uint32_t i = 0; i < count; i++)
        extend_course(&walker, trail->functions.items[way == CALLEES ? i : count - 1 - i]);
    return walker;
}

static void walker_free(struct walker *walker)
{
    free(walker->course.positions);
    free(walker->turn_offs.items);
    free(walker->candidates.items);
    free(walker->candidate_of);
}

/* Puts functions, nearest first, past one end. */
static void lengthen(struct trail *trail, enum direction way, const id_list *added)
{
    id_list *functions = &trail->functions;
    array_reserve(functions, (uint64_t)functions->count + added->count);
    if (way == CALLERS) {
        memmove(functions->items + added->count, functions->items,
                functions->count * sizeof *functions->items);
        trail->at += added->count;
    }
    for (uint32_t i = 0; i < added->count; i++)
        functions->items[way == CALLEES ? functions->count + i : added->count - 1 - i] = added->items[i];
    functions->count += added->count;
    trail->knows_beyond[CALLEES] = trail->knows_beyond[CALLERS] = false;
}

/* Lengthens the trail by up to `count`, or if cancelled by nothing, and then returns false. */
static bool explore(struct trail *trail, const struct view *view, enum direction way, uint32_t count)
{
    struct walker walker = walker_start(trail, view, way);
    id_list added = {0};
    uint32_t next = trail->knows_beyond[way] ? trail->beyond[way] : choose_step(&walker);
    while (next != NO_ID) {
        array_push(&added, next);
        extend_course(&walker, next);
        next = added.count < count ? choose_step(&walker) : NO_ID;
    }
    if (added.count && !walker.task.is_cancelled)
        lengthen(trail, way, &added);
    free(added.items);
    walker_free(&walker);
    return !walker.task.is_cancelled;
}

static uint32_t steps_to_end(const struct trail *trail, enum direction way)
{
    assert(trail->at < trail->functions.count);
    return way == CALLEES ? trail->functions.count - 1 - trail->at : trail->at;
}

void trail_start(struct trail *trail, uint32_t function)
{
    *trail = (struct trail){.functions = {trail->functions.items, 0, trail->functions.capacity}};
    if (function != NO_ID)
        array_push(&trail->functions, function);
}

uint32_t trail_known_next(const struct trail *trail, enum direction way)
{
    if (trail->functions.count && steps_to_end(trail, way) > 0)
        return trail->functions.items[way == CALLEES ? trail->at + 1 : trail->at - 1];
    return trail->knows_beyond[way] ? trail->beyond[way] : NO_ID;
}

uint32_t trail_next(struct trail *trail, const struct view *view, enum direction way)
{
    if (trail->functions.count && steps_to_end(trail, way) == 0 && !trail->knows_beyond[way]) {
        struct walker walker = walker_start(trail, view, way);
        trail->beyond[way] = choose_step(&walker);
        trail->knows_beyond[way] = !walker.task.is_cancelled;
        walker_free(&walker);
    }
    return trail_known_next(trail, way);
}

uint32_t trail_walk(struct trail *trail, const struct view *view, enum direction way, uint32_t count)
{
    if (trail->functions.count == 0)
        return NO_ID;
    if (count > steps_to_end(trail, way) && !explore(trail, view, way, count - steps_to_end(trail, way)))
        return NO_ID;
    const uint32_t steps = MIN_OF(count, steps_to_end(trail, way));
    trail->at = way == CALLEES ? trail->at + steps : trail->at - steps;
    return steps > 0 ? trail->functions.items[trail->at] : NO_ID;
}

void trail_free(struct trail *trail)
{
    free(trail->functions.items);
}
