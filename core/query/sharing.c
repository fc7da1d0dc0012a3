#include "core/query/sharing.h"

#include <assert.h>

#include "core/base/ids.h"
#include "core/model/components.h"
#include "core/query/cycles.h"
#include "core/query/estimates.h"

/* A function, or a whole cycle. The last node is a root above all that has no known caller. */
struct graph_node {
    double calls, listed_calls; /* from outside it */
    uint32_t arcs_in;
    bool is_shared_out, lacks_callees, is_hidden, has_cost;

    uint32_t dominator; /* the nearest node that every way to it leads through */
    uint32_t depth;     /* in the tree of dominators */
    uint32_t leap;      /* a dominator further up, by which any is reached in logarithmic time */
    uint32_t escape;    /* the least depth of the dominator of a shared node below it */

    uint32_t owner;   /* of a hidden node: the function in view that takes on its cost, or SEVERAL_IDS */
    bool is_disputed; /* it is hidden, and it or something below it is shared among several owners */
};

/* The calls of one side. */
struct call_graph {
    const struct profile *profile;
    const struct selection *selection;
    enum side side;
    struct task *task;
    ARRAY(struct arc) arcs; /* with each cycle in the place of its members */
    id_list callers;        /* for each arc, the function itself */
    struct components components;
    struct graph_node *nodes;
};

static uint32_t node_number(const struct call_graph *graph, uint32_t function)
{
    return graph->components.of_node[cycle_or_self(graph->profile, function)];
}

static struct graph_node *node_of(const struct call_graph *graph, uint32_t function)
{
    return &graph->nodes[node_number(graph, function)];
}

static void collect_arcs(struct call_graph *graph)
{
    const struct profile *profile = graph->profile;
    for (uint32_t i = 0; i < profile->arcs.count && task_goes_on(graph->task, 1); i++) {
        const struct arc *arc = &profile->arcs.items[i];
        if (arc->calls.on[graph->side] > 0) {
            array_push(&graph->arcs, (struct arc){cycle_or_self(profile, arc->caller),
                                                  cycle_or_self(profile, arc->callee), arc->calls});
            array_push(&graph->callers, arc->caller);
        }
    }
}

static void describe_nodes(struct call_graph *graph)
{
    const struct profile *profile = graph->profile;
    const cost_column *totals = &profile->metrics.items[graph->selection->metric].columns[FUNCTION_TOTAL];
    for (uint32_t i = 0; i <= graph->components.count && task_goes_on(graph->task, 1); i++)
        graph->nodes[i] = (struct graph_node){.dominator = NO_ID, .escape = NO_ID, .owner = NO_ID};
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(graph->task, 1); i++) {
        const struct function *function = profile_function(profile, i);
        struct graph_node *node = node_of(graph, i);
        const bool is_shared_out = function->flags & FUNCTION_SHARED_OUT;
        node->is_shared_out |= is_shared_out;
        node->is_hidden = selection_hides(graph->selection, i);
        node->has_cost |= column_get(totals, i).on[graph->side] != 0;
        if (function->cycle == NO_ID) {
            node->calls = function->calls.on[graph->side];
            node->lacks_callees |=
                is_shared_out && function->flags & FUNCTION_TOTAL_ESTIMATED && node->has_cost;
        }
    }
}

static void count_calls(struct call_graph *graph)
{
    for (uint32_t i = 0; i < graph->arcs.count && task_goes_on(graph->task, 1); i++) {
        const struct arc *arc = &graph->arcs.items[i];
        struct graph_node *callee = node_of(graph, arc->callee);
        if (!components_enclose(&graph->components, arc)) {
            callee->listed_calls += arc->calls.on[graph->side];
            callee->arcs_in++;
        } else if (!is_cycle(graph->profile, arc->callee)) {
            callee->calls -= arc->calls.on[graph->side];
        }
    }
}

/* As in an excerpt. */
static bool lacks_callers(const struct graph_node *node)
{
    return node->is_shared_out && node->calls > node->listed_calls;
}

static bool is_shared(const struct graph_node *node)
{
    return node->is_shared_out && node->has_cost && (node->arcs_in > 1 || lacks_callers(node));
}

static uint32_t common_dominator(const struct graph_node *nodes, uint32_t a, uint32_t b)
{
    if (nodes[a].depth < nodes[b].depth) {
        const uint32_t deeper = b;
        b = a;
        a = deeper;
    }
    while (nodes[a].depth > nodes[b].depth)
        a = nodes[nodes[a].leap].depth >= nodes[b].depth ? nodes[a].leap : nodes[a].dominator;
    while (a != b) {
        const bool may_leap = nodes[a].leap != nodes[b].leap;
        a = may_leap ? nodes[a].leap : nodes[a].dominator;
        b = may_leap ? nodes[b].leap : nodes[b].dominator;
    }
    return a;
}

/* Hangs the node in the tree, once all its callers are there. Two leaps of one length make a longer one. */
static void settle(struct call_graph *graph, struct graph_node *node)
{
    if (node->dominator == NO_ID || lacks_callers(node)) {
        node->dominator = graph->components.count;
        node->owner = SEVERAL_IDS;
    }
    const struct graph_node *above = &graph->nodes[node->dominator], *landing = &graph->nodes[above->leap];
    const bool is_even = above->depth - landing->depth == landing->depth - graph->nodes[landing->leap].depth;
    node->depth = above->depth + 1;
    node->leap = is_even ? landing->leap : node->dominator;
}

static void add_caller(struct call_graph *graph, uint32_t arc)
{
    const uint32_t caller = node_number(graph, graph->arcs.items[arc].caller);
    struct graph_node *callee = node_of(graph, graph->arcs.items[arc].callee);
    if (callee == &graph->nodes[caller])
        return;
    const uint32_t owner =
        graph->nodes[caller].is_hidden ? graph->nodes[caller].owner : graph->callers.items[arc];
    id_offer(&callee->owner, owner);
    callee->dominator =
        callee->dominator == NO_ID ? caller : common_dominator(graph->nodes, callee->dominator, caller);
}

/* Callers first. */
static void find_dominators(struct call_graph *graph)
{
    const uint32_t root = graph->components.count, *order = graph->components.arcs;
    graph->nodes[root].leap = root;
    uint32_t left = graph->arcs.count;
    for (uint32_t number = root; number-- > 0 && task_goes_on(graph->task, 1);) {
        settle(graph, &graph->nodes[number]);
        while (left && node_number(graph, graph->arcs.items[order[left - 1]].caller) == number &&
               task_goes_on(graph->task, 1))
            add_caller(graph, order[--left]);
    }
    assert(left == 0 || graph->task->is_cancelled);
}

static uint32_t escape_of(const struct graph_node *node)
{
    return node->lacks_callees ? 0 : node->escape;
}

static bool rests_on_shares(const struct graph_node *node)
{
    return escape_of(node) < node->depth;
}

static bool is_disputed(const struct graph_node *node)
{
    return node->is_hidden &&
           (node->is_disputed || node->lacks_callees || (is_shared(node) && node->owner == SEVERAL_IDS));
}

/* Callees first. */
static void pass_doubts_up(struct call_graph *graph, struct sharing *sharing)
{
    for (uint32_t i = 0; i < graph->arcs.count && task_goes_on(graph->task, 1); i++) {
        const uint32_t arc = graph->components.arcs[i];
        struct graph_node *caller = node_of(graph, graph->arcs.items[arc].caller);
        const struct graph_node *callee = node_of(graph, graph->arcs.items[arc].callee);
        if (caller == callee)
            continue;
        caller->escape = MIN_OF(caller->escape, escape_of(callee));
        if (is_shared(callee))
            caller->escape = MIN_OF(caller->escape, callee->depth - 1);
        /* A share that was rounded to nothing may really be most of the run. */
        caller->has_cost |= is_shared(callee) || rests_on_shares(callee);
        if (is_disputed(callee)) {
            caller->is_disputed = true;
            sharing[graph->callers.items[arc]].self |= SIDE_BIT(graph->side);
        }
    }
}

static void find_on_side(struct call_graph *graph, struct sharing *sharing)
{
    const uint32_t function_count = graph->profile->functions.count;
    collect_arcs(graph);
    graph->components = components_find(function_count, graph->arcs.items, graph->arcs.count, graph->task);
    graph->nodes = alloc((size_t)graph->components.count + 1, sizeof *graph->nodes);
    describe_nodes(graph);
    count_calls(graph);
    find_dominators(graph);
    pass_doubts_up(graph, sharing);
    for (uint32_t i = 0; i < function_count && task_goes_on(graph->task, 1); i++) {
        if (is_shared(node_of(graph, i)))
            sharing[i].shared |= SIDE_BIT(graph->side);
        if (rests_on_shares(node_of(graph, i)))
            sharing[i].total |= SIDE_BIT(graph->side);
    }
    free(graph->nodes);
    components_free(&graph->components);
    free(graph->arcs.items);
    free(graph->callers.items);
}

static bool shares_any(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile_function(profile, i)->flags & FUNCTION_SHARED_OUT)
            return true;
    return false;
}

struct sharing *sharing_find(const struct profile *profile, const struct selection *selection,
                             struct task *task)
{
    if (profile_has(profile, HAS_PATH_COSTS) || !shares_any(profile))
        return NULL;
    struct sharing *sharing = alloc_zeroed(profile->functions.count, sizeof *sharing);
    find_on_side(&(struct call_graph){profile, selection, AFTER, task}, sharing);
    if (profile_has(profile, HAS_TWO_SIDES))
        find_on_side(&(struct call_graph){profile, selection, BEFORE, task}, sharing);
    if (!task->is_cancelled)
        return sharing;
    free(sharing);
    return NULL;
}
