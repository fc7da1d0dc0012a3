#include "core/query/timeline.h"

#include "core/base/sort.h"
#include "core/query/thinning.h"

/* As many as a cursor's move has time for. */
enum { MOST_STACKS_WEIGHED = 1024 };

/* NULL if they drop none. They have all been applied before, so they cannot fail. */
static bool *dropped_by(const struct view *view, const struct filter *filters, uint32_t count,
                        struct task *task)
{
    struct selection selection = {view->selection.metric,
                                  .hides_inlined = view_ungrouped(view)->selection.hides_inlined};
    struct error error = {0};
    uint32_t unmatched;
    filters_apply(&(struct filtering){view->given, filters, count, &selection, &unmatched, task, &error});
    free(selection.hidden);
    free(selection.mine);
    return selection.dropped;
}

struct timeline *timeline_new(const struct view *view, struct task *task)
{
    struct timeline *timeline = alloc(1, sizeof *timeline);
    *timeline = (struct timeline){view, dropped_by(view, view->filters.items, view->filters.count, task)};
    timeline->lanes = lanes_find(view->given, view->selection.metric, timeline->dropped, task);
    timeline->busiest_thread = NO_ID;
    for (uint32_t i = 0; i < timeline->lanes.list.count && timeline->busiest_thread == NO_ID; i++)
        if (timeline->lanes.list.items[i].level == LANE_THREAD)
            timeline->busiest_thread = i;
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    lanes_free(&timeline->lanes);
    free(timeline->dropped);
    free(timeline);
}

uint8_t *timeline_select(const struct timeline *timeline, const uint8_t *sorted, uint32_t function,
                         struct task *task)
{
    const uint32_t count = profile_sample_count(timeline->view->given);
    struct filter focus = view_subject(timeline->view, function);
    focus.verb = FILTER_FOCUS;
    bool *lacks = dropped_by(timeline->view, &focus, function != NO_ID, task);
    uint8_t *samples = alloc(count, 1);
    for (uint32_t i = 0; i < count; i++)
        samples[i] = (uint8_t)(sorted[i] | (lacks && !lacks[i] ? SAMPLE_IS_SELECTED : 0) |
                               (timeline->dropped && timeline->dropped[i] ? SAMPLE_IS_LEFT_OUT : 0));
    free(lacks);
    return samples;
}

/* A stack that has kept to the hottest way so far. */
struct runner {
    struct stack rest;
    double weight;
};

typedef ARRAY(struct runner) runner_list;

static runner_list pick_runners(const struct timeline *timeline, struct timeline_spot spot, struct task *task)
{
    const struct profile *profile = timeline->view->given;
    struct thinning thinning = {spot.total / MOST_STACKS_WEIGHED};
    runner_list runners = {0};
    struct event_walk walk = walk_events(profile, timeline->view->selection.metric, spot.span);
    for (struct timed_piece piece; event_walk_next(&walk, &piece) && task_goes_on(task, 1);) {
        const double weight = thin_out(&thinning, piece.weight);
        if (weight > 0 && !(timeline->dropped && timeline->dropped[piece.sample]) &&
            lanes_hold(&timeline->lanes, spot.lane, profile->sample_labels.items[piece.sample]) &&
            profile_stack(profile, piece.sample).depth > 0)
            array_push(&runners, (struct runner){profile_stack(profile, piece.sample), weight});
    }
    return runners;
}

/* Takes it off the stack, with the hidden frames before it. NO_ID at the end. */
static uint32_t take_function(struct stack *stack, const uint32_t *frame_functions)
{
    uint32_t function = NO_ID;
    for (; stack->depth > 0 && function == NO_ID; stack->depth--)
        function = frame_functions[*stack->frames++];
    return function;
}

/* Keeps the runners that go on to it. It is NO_ID if most end here. */
static uint32_t heaviest_next(runner_list *runners, const uint32_t *frame_functions, struct keyed *order)
{
    bool is_one = true;
    for (uint32_t i = 0; i < runners->count; i++) {
        order[i] = (struct keyed){take_function(&runners->items[i].rest, frame_functions), i};
        is_one &= order[i].key == order[0].key;
    }
    if (is_one)
        return (uint32_t)order[0].key;
    sort_keyed(order, runners->count);
    uint64_t best = NO_ID;
    double weight = 0, most = 0;
    for (uint32_t i = 0; i < runners->count; i++) {
        weight =
            (i > 0 && order[i].key == order[i - 1].key ? weight : 0) + runners->items[order[i].id].weight;
        best = weight > most ? order[i].key : best;
        most = fmax(most, weight);
    }
    /* The sort has kept their order, so none is written over before it is read. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < runners->count; i++)
        if (order[i].key == best)
            runners->items[kept++] = runners->items[order[i].id];
    runners->count = kept;
    return (uint32_t)best;
}

id_list timeline_hottest_stack(const struct timeline *timeline, struct timeline_spot spot, struct task *task)
{
    runner_list runners = pick_runners(timeline, spot, task);
    struct keyed *order = alloc(runners.count, sizeof *order);
    id_list functions = {0};
    while (runners.count && task_goes_on(task, runners.count)) {
        const uint32_t function =
            heaviest_next(&runners, view_ungrouped(timeline->view)->frame_functions, order);
        if (function == NO_ID)
            break;
        array_push(&functions, function);
    }
    free(order);
    free(runners.items);
    return functions;
}
