/* Finds a function's heaviest place without growing the tree: each stack that holds it votes for its own way
 * there, by a hash of that. */
#include "core/query/bodies.h"

#include "core/base/sum_map.h"
#include "core/query/samples.h"

struct ballot {
    const struct tree *tree;
    uint32_t function;
    uint8_t *marks; /* of the function's frames */
    struct sum_map votes[MOST_PARTS];
    struct sum_slot current, best;
};

static inline uint32_t nth_function(const struct tree *tree, struct stack stack, uint32_t nth)
{
    return tree->view->frame_functions[stack.frames[tree->way == CALLEES ? nth : stack.depth - 1 - nth]];
}

/* NO_KEY if the sample does not hold the function. */
static uint64_t way_of(const struct ballot *ballot, uint32_t sample)
{
    const struct stack stack = profile_stack(ballot->tree->view->profile, sample);
    if (!view_keeps(ballot->tree->view, sample) || stack_find_marked(stack, ballot->marks, 0) == stack.depth)
        return NO_KEY;
    uint64_t hash = 0;
    for (uint32_t nth = 0, function = NO_ID; function != ballot->function; nth++) {
        function = nth_function(ballot->tree, stack, nth);
        if (function != NO_ID)
            hash = (hash ^ hash >> 29 ^ (function + 1)) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash >> 1;
}

static void cast_votes(void *context, unsigned part, struct range samples, struct task *task)
{
    struct ballot *ballot = context;
    const struct view *view = ballot->tree->view;
    struct sum_map votes = ballot->votes[part];
    for (uint32_t i = samples.begin;
         i < samples.end && task_goes_on(task, stack_steps(profile_stack(view->profile, i))); i++) {
        const uint64_t way = way_of(ballot, i);
        if (way != NO_KEY)
            sum_map_add(&votes, way, fabs(view->metric->values.items[i]));
    }
    ballot->votes[part] = votes;
}

/* The votes for one way come together. */
static void count_vote(void *context, struct sum_slot vote)
{
    struct ballot *ballot = context;
    vote.sum += vote.key == ballot->current.key ? ballot->current.sum : 0;
    ballot->current = vote;
    if (ballot->best.key == NO_KEY || vote.sum > ballot->best.sum)
        ballot->best = vote;
}

static void copy_way(const struct ballot *ballot, uint32_t sample, id_list *path)
{
    const struct stack stack = profile_stack(ballot->tree->view->profile, sample);
    for (uint32_t nth = 0, function = NO_ID; function != ballot->function; nth++) {
        function = nth_function(ballot->tree, stack, nth);
        if (function != NO_ID)
            array_push(path, function);
    }
}

void tree_stacks_find_place(const struct tree *tree, uint32_t function, id_list *path, struct task *task)
{
    const struct profile *profile = tree->view->profile;
    struct ballot ballot = {tree, function, view_mark_function(tree->view, function), .current = {NO_KEY},
                            .best = {NO_KEY}};
    const unsigned parts = parallel_parts(task, profile_steps(profile), 0);
    for (unsigned part = 0; part < parts; part++)
        sum_map_init(&ballot.votes[part]);
    parallel_run((struct parallel_loop){{0, profile_sample_count(profile)}, parts, cast_votes, &ballot},
                 task);
    sum_maps_drain(ballot.votes, parts, count_vote, &ballot, task);
    for (uint32_t i = 0; ballot.best.key != NO_KEY && path->count == 0 &&
                         task_goes_on(task, stack_steps(profile_stack(profile, i)));
         i++)
        if (way_of(&ballot, i) == ballot.best.key)
            copy_way(&ballot, i, path);
    free(ballot.marks);
}
