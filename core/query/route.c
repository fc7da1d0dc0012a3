#include "core/query/route.h"

#include <assert.h>

#include "core/base/id_map.h"
#include "core/query/entrances.h"
#include "core/query/samples.h"

/* A key's weight, and a sample that has it. */
struct vote {
    struct cost cost;
    uint32_t example;
};

struct ballot {
    struct id_map numbers;
    ARRAY(struct vote) votes;
};

struct survey {
    const struct view *view;
    const struct owners *owners;
    uint32_t function;
    struct ballot ways, callees, entrances;
};

static void cast(struct ballot *ballot, uint64_t key, uint32_t example, struct cost cost)
{
    uint32_t number = id_map_get(&ballot->numbers, key);
    if (number == NO_ID) {
        number = ballot->votes.count;
        id_map_set(&ballot->numbers, key, number);
        array_push(&ballot->votes, (struct vote){.example = example});
    }
    ballot->votes.items[number].cost = cost_sum(ballot->votes.items[number].cost, cost);
}

/* Frees the ballot. */
static struct vote winner(struct ballot *ballot)
{
    struct vote best = {.example = NO_ID};
    for (uint32_t i = 0; i < ballot->votes.count; i++)
        if (cost_weight(ballot->votes.items[i].cost) > cost_weight(best.cost))
            best = ballot->votes.items[i];
    id_map_free(&ballot->numbers);
    free(ballot->votes.items);
    return best;
}

static bool is_stop(const struct route *route, uint32_t function)
{
    for (int i = 0; i < route->count; i++)
        if (route->stops[i].function == function)
            return true;
    return false;
}

/* Routes are made backwards. Returns false once there is no more room. */
static bool add_caller(struct route *route, const struct owners *owners, uint32_t function)
{
    const bool takes_libraries = !owners->may_own[route->stops[0].function];
    if (function == route->stops[route->count - 1].function)
        return true;
    const bool is_wanted = function != NO_ID && (takes_libraries || owners->may_own[function]);
    if (is_wanted && route->count < MOST_STOPS && !is_stop(route, function)) {
        route->stops[route->count++] = (struct stop){function};
        return true;
    }
    route->stops[route->count - 1].follows_gap = true;
    return route->count < MOST_STOPS;
}

static void turn_round(struct route *route)
{
    /* That the outermost of the user's functions is called by some library goes without saying. */
    route->stops[route->count - 1].follows_gap &= route->count == MOST_STOPS;
    for (int i = 0, j = route->count - 1; i < j; i++, j--) {
        const struct stop stop = route->stops[i];
        route->stops[i] = route->stops[j];
        route->stops[j] = stop;
    }
}

static uint32_t place_of_owner(const struct survey *survey, struct stack stack)
{
    uint32_t at = stack.depth - 1;
    while (survey->view->frame_functions[stack.frames[at]] != survey->function) {
        assert(at > 0);
        at--;
    }
    return at;
}

static struct route route_of(const struct survey *survey, struct stack stack)
{
    struct route route = {{{survey->function}}, 1};
    for (uint32_t at = place_of_owner(survey, stack); at-- > 0;)
        if (!add_caller(&route, survey->owners, survey->view->frame_functions[stack.frames[at]]))
            break;
    turn_round(&route);
    return route;
}

static uint64_t key_of(const struct route *route)
{
    uint64_t key = 0;
    for (int i = 0; i < route->count; i++)
        key = (key ^ id_pair(route->stops[i].follows_gap, route->stops[i].function + 1)) *
              UINT64_C(0x9e3779b97f4a7c15);
    return key;
}

static bool is_telling(const struct function *function)
{
    return !(function->flags & FUNCTION_UNNAMED) && !(function_role(function)->traits & TRAIT_GLUE);
}

static uint32_t callee_of(const struct survey *survey, struct stack stack)
{
    const struct profile *profile = survey->view->profile;
    for (uint32_t at = place_of_owner(survey, stack) + 1; at < stack.depth; at++)
        if (is_telling(profile_function(profile, profile->frames.items[stack.frames[at]].function)))
            return profile->frames.items[stack.frames[at]].function;
    return NO_ID;
}

static void survey_sample(struct survey *survey, uint32_t sample, uint32_t entrance)
{
    const struct stack stack = profile_stack(survey->view->profile, sample);
    const struct route route = route_of(survey, stack);
    const uint32_t callee = callee_of(survey, stack);
    struct cost cost = {0};
    view_add_sample(survey->view, sample, &cost);
    cast(&survey->ways, key_of(&route), sample, cost);
    if (callee != NO_ID)
        cast(&survey->callees, callee, callee, cost);
    cast(&survey->entrances, entrance, entrance, cost);
}

static struct route route_by_stacks(struct survey *survey, enum category category, struct task *task)
{
    const struct profile *profile = survey->view->profile;
    const bool takes_all = category == CATEGORY_COUNT;
    struct entrances entrances = takes_all ? (struct entrances){0} : entrances_new(survey->view);
    double weight = 0;
    for (uint32_t i = 0; i < profile_sample_count(profile) && task_goes_on(task, 1); i++) {
        if (survey->owners->of_samples[i] != survey->function)
            continue;
        const struct entrance entrance =
            takes_all ? (struct entrance){category, NO_ID} : entrance_of(&entrances, i);
        if (entrance.category == category && task_goes_on(task, stack_steps(profile_stack(profile, i)))) {
            survey_sample(survey, i, entrance.function);
            weight += fabs(survey->view->metric->values.items[i]);
        }
    }
    entrances_free(&entrances);
    const struct vote way = winner(&survey->ways), callee = winner(&survey->callees);
    struct route route = {{{survey->function}}, 1};
    if (way.example != NO_ID)
        route = route_of(survey, profile_stack(profile, way.example));
    route.sample = way.example;
    route.share = cost_weight(way.cost) / weight;
    route.callee = callee.example;
    route.callee_cost = callee.cost;
    route.entrance = winner(&survey->entrances).example;
    return route;
}

/* Of the arcs that go that way to a function that is not marked; NULL if there is none. */
static const struct arc_totals *heaviest_arc(const struct view *view, uint32_t function, enum direction way,
                                             const bool *marked)
{
    const struct arc_totals *best = NULL;
    for (uint32_t i = 0; i < totals_arc_count(view->totals, function, way); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, function, way, i);
        if (!marked[arc_far_end(arc, way)] && (!best || cost_weight(arc->total) > cost_weight(best->total)))
            best = arc;
    }
    return best;
}

static struct route route_by_arcs(const struct survey *survey, struct task *task)
{
    const struct view *view = survey->view;
    struct route route = {{{survey->function}}, 1, UNKNOWN, .sample = NO_ID, .callee = NO_ID,
                          .entrance = NO_ID};
    bool *seen = alloc_zeroed(view->profile->functions.count, sizeof *seen);
    for (uint32_t at = survey->function;
         task_goes_on(task, 1 + totals_arc_count(view->totals, at, CALLERS));) {
        seen[at] = true;
        const struct arc_totals *arc = heaviest_arc(view, at, CALLERS, seen);
        if (!arc || !add_caller(&route, survey->owners, arc->caller))
            break;
        at = arc->caller;
    }
    free(seen);
    turn_round(&route);
    /* An arc that costs more than the function's own leads back to the user's code. */
    const struct arc_totals *call = heaviest_arc(view, survey->function, CALLEES, survey->owners->may_own);
    const double own = cost_weight(survey->owners->costs[survey->function]);
    if (call && is_telling(profile_function(view->profile, call->callee)) &&
        cost_weight(call->total) <= own * 1.05) {
        route.callee = call->callee;
        route.callee_cost = call->total;
    }
    return route;
}

struct route route_find(const struct view *view, const struct owners *owners, uint32_t function,
                        enum category category, struct task *task)
{
    struct survey survey = {view, owners, function};
    return profile_has(view->profile, HAS_STACKS) ? route_by_stacks(&survey, category, task)
                                                  : route_by_arcs(&survey, task);
}
