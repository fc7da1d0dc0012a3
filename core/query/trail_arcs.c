/* Without stacks, a step is along the heaviest arc to a function that is not on the trail. Where recursion
 * leaves none, it goes round the loop, to the heaviest arc that leaves that. */
#include "core/query/trail_course.h"

#include "core/base/id_map.h"

static int standing_of(struct cost cost)
{
    if (cost_weight(cost) > 0)
        return 2;
    return cost_is_known(cost) ? 0 : 1;
}

static bool is_better(const struct view *view, struct choice a, struct choice b)
{
    const double size = known_or(view_rank(view, a.cost), 0), other = known_or(view_rank(view, b.cost), 0);
    if (standing_of(a.cost) != standing_of(b.cost))
        return standing_of(a.cost) > standing_of(b.cost);
    if (size != other)
        return size > other;
    if (cost_weight(a.calls) != cost_weight(b.calls))
        return cost_weight(a.calls) > cost_weight(b.calls);
    return profile_function(view->profile, a.function)->index <
           profile_function(view->profile, b.function)->index;
}

void choice_consider(struct choice *best, const struct view *view, struct choice rival)
{
    if (best->function == NO_ID || is_better(view, rival, *best))
        *best = rival;
}

/* The functions on the trail that one can get to from its end, without leaving it. */
struct loop {
    id_list members;
    struct id_map seen;
};

/* `loop` may be NULL. */
static void consider_arcs(struct choice *best, const struct course *course, uint32_t from, struct loop *loop,
                          struct task *task)
{
    const struct totals *totals = course->view->totals;
    for (uint32_t i = 0; i < totals_arc_count(totals, from, course->way) && task_goes_on(task, 1); i++) {
        const struct arc_totals *arc = totals_arc(totals, from, course->way, i);
        const uint32_t to = arc_far_end(arc, course->way);
        if (course->ranks[to] == OFF_TRAIL) {
            choice_consider(best, course->view, (struct choice){to, arc->total, arc->calls});
        } else if (loop && id_map_get(&loop->seen, to) == NO_ID) {
            id_map_set(&loop->seen, to, to);
            array_push(&loop->members, to);
        }
    }
}

/* A walk to callees is after the cost, so a callee that has none leads nowhere. */
static bool leads_on(const struct course *course, struct choice choice)
{
    return choice.function != NO_ID && (course->way == CALLERS || standing_of(choice.cost) > 0);
}

/* If nothing leads out of the loop, the walk ends in it: at the largest total going up, or self going down.
 */
static uint32_t step_round_loop(const struct course *course, struct task *task)
{
    struct loop loop = {0};
    struct choice way_out = {NO_ID}, ending = {NO_ID};
    id_map_set(&loop.seen, course->last, course->last);
    array_push(&loop.members, course->last);
    for (uint32_t i = 0; i < loop.members.count; i++) {
        const uint32_t member = loop.members.items[i];
        const struct function_totals *totals = &course->view->totals->functions[member];
        consider_arcs(&way_out, course, member, &loop, task);
        choice_consider(&ending, course->view,
                        (struct choice){member, course->way == CALLERS ? totals->total : totals->self});
    }
    free(loop.members.items);
    id_map_free(&loop.seen);
    if (leads_on(course, way_out))
        return way_out.function;
    return ending.function != course->last && cost_weight(ending.cost) > 0 ? ending.function : NO_ID;
}

uint32_t step_by_arcs(const struct course *course, struct task *task)
{
    struct choice direct = {NO_ID};
    consider_arcs(&direct, course, course->last, NULL, task);
    if (leads_on(course, direct))
        return direct.function;
    if (course->way == CALLEES && cost_weight(course->view->totals->functions[course->last].self) > 0)
        return NO_ID;
    const uint32_t round = step_round_loop(course, task);
    return round != NO_ID ? round : direct.function;
}
