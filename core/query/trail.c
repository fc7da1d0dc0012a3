#include "core/query/trail.h"

#include <assert.h>

#include "core/base/ids.h"
#include "core/query/trail_course.h"

/* What choosing steps past one end of a trail needs. It is thrown away afterwards. */
struct walker {
    struct course course;
    struct stack_walk stacks;
    struct task task;
};

/* The course must grow by the step before the next is chosen. */
static uint32_t choose_step(struct walker *walker)
{
    const struct course *course = &walker->course;
    if (!task_goes_on(&walker->task, 1))
        return NO_ID;
    /* For a trail of one function, the arcs are the same answer, ready made. */
    const bool needs_stacks = profile_has(course->view->profile, HAS_STACKS) && course->length > 1;
    const uint32_t next = needs_stacks ? step_by_stacks(&walker->stacks, course, &walker->task)
                                       : step_by_arcs(course, &walker->task);
    return walker->task.is_cancelled ? NO_ID : next;
}

static void extend_course(struct course *course, uint32_t function)
{
    assert(course->ranks[function] == OFF_TRAIL);
    course->ranks[function] = ++course->length;
    course->sides[course->length] = course->way;
    course->last = function;
}

static struct walker walker_start(const struct trail *trail, const struct view *view, enum direction way)
{
    const uint32_t count = view->profile->functions.count;
    struct course course = {view, way, .ranks = alloc_zeroed(count, sizeof *course.ranks),
                            .sides = alloc((size_t)count + 1, sizeof *course.sides)};
    for (uint32_t i = 0; i < trail->taken.count; i++)
        extend_course(&course, trail->taken.items[i]);
    enum direction side = CALLERS;
    for (uint32_t i = trail->is_closed[CALLERS]; i + trail->is_closed[CALLEES] < trail->functions.count;
         i++) {
        const uint32_t rank = course.ranks[trail->functions.items[i]];
        course.sides[rank] = side;
        side = rank == 1 ? CALLEES : side;
    }
    course.last = way == CALLERS ? trail->functions.items[0] : array_last(&trail->functions);
    return (struct walker){course, .task = view_task(view, "following the stacks")};
}

static void walker_free(struct walker *walker)
{
    free(walker->course.ranks);
    free(walker->course.sides);
    stack_walk_free(&walker->stacks);
}

/* Puts functions, nearest first, past one end. If it `closes` that end, the last is on the trail already. */
static void lengthen(struct trail *trail, enum direction way, const id_list *added, bool closes)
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
    for (uint32_t i = 0; i + closes < added->count; i++)
        array_push(&trail->taken, added->items[i]);
    trail->is_closed[way] = closes;
    for (enum direction end = 0; end < DIRECTIONS; end++) {
        trail->knows_beyond[end] = trail->is_closed[end];
        trail->beyond[end] = NO_ID;
    }
}

/* Lengthens the trail by up to `count`, or if cancelled by nothing, and then returns false. */
static bool explore(struct trail *trail, const struct view *view, enum direction way, uint32_t count)
{
    struct walker walker = walker_start(trail, view, way);
    id_list added = {0};
    uint32_t next = trail->knows_beyond[way] ? trail->beyond[way] : choose_step(&walker);
    while (next != NO_ID && walker.course.ranks[next] == OFF_TRAIL) {
        array_push(&added, next);
        extend_course(&walker.course, next);
        next = added.count < count ? choose_step(&walker) : NO_ID;
    }
    if (next != NO_ID)
        array_push(&added, next);
    if (added.count && !walker.task.is_cancelled)
        lengthen(trail, way, &added, next != NO_ID);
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
    *trail = (struct trail){.functions = {trail->functions.items, 0, trail->functions.capacity},
                            .taken = {trail->taken.items, 0, trail->taken.capacity}};
    if (function != NO_ID) {
        array_push(&trail->functions, function);
        array_push(&trail->taken, function);
    }
}

bool trail_carry_over(struct trail *trail, const struct view *view)
{
    trail->knows_beyond[CALLERS] = trail->knows_beyond[CALLEES] = false;
    for (uint32_t i = 0; i < trail->functions.count; i++)
        if (!view_lists(view, trail->functions.items[i]))
            return false;
    return trail->functions.count > 0;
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

bool trail_has_gap(const struct trail *trail, const struct view *view, uint32_t nth)
{
    assert(nth > 0 && nth < trail->functions.count);
    const uint32_t ends[DIRECTIONS] = {
        [CALLEES] = trail->functions.items[nth - 1], [CALLERS] = trail->functions.items[nth]};
    const bool has_fewer_callers = totals_arc_count(view->totals, ends[CALLERS], CALLERS) <
                                   totals_arc_count(view->totals, ends[CALLEES], CALLEES);
    const enum direction way = has_fewer_callers ? CALLERS : CALLEES;
    for (uint32_t i = 0; i < totals_arc_count(view->totals, ends[way], way); i++)
        if (arc_far_end(totals_arc(view->totals, ends[way], way, i), way) == ends[direction_reversed(way)])
            return false;
    return true;
}

struct trail trail_copy(const struct trail *trail)
{
    struct trail copy = *trail;
    copy.functions = ids_copy(&trail->functions);
    copy.taken = ids_copy(&trail->taken);
    return copy;
}

void trail_free(struct trail *trail)
{
    free(trail->functions.items);
    free(trail->taken.items);
}
