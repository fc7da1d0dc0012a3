#include "core/model/propagate.h"

#include "core/model/builder_parts.h"
#include "core/model/components.h"

/* A function, or a whole cycle. */
struct node {
    double calls; /* from outside it */
    double self, total;
    uint32_t cycle; /* its stand-in, or NO_ID */
};

struct propagation {
    struct builder *builder;
    uint32_t function_count; /* before any cycle was added */
    struct components components;
    struct node *nodes;
};

static struct node *node_of(const struct propagation *graph, uint32_t function)
{
    return &graph->nodes[graph->components.of_node[function]];
}

static void count_calls(struct propagation *graph)
{
    const struct profile *profile = graph->builder->profile;
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[i];
        if (!components_enclose(&graph->components, arc))
            node_of(graph, arc->callee)->calls += known_or(arc->calls.on[AFTER], 0);
    }
}

static void flag_shared_callees(struct propagation *graph)
{
    const struct profile *profile = graph->builder->profile;
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[i];
        if (!components_enclose(&graph->components, arc) &&
            arc->calls.on[AFTER] < node_of(graph, arc->callee)->calls)
            builder_flag_function(graph->builder, arc->callee, FUNCTION_SHARED_OUT);
    }
}

static void add_cycles(struct propagation *graph)
{
    uint32_t cycles = 0;
    for (uint32_t i = 0; i < graph->components.count; i++) {
        struct node *node = &graph->nodes[i];
        node->cycle = graph->components.sizes[i] > 1 ? builder_cycle(graph->builder, ++cycles) : NO_ID;
        if (node->cycle != NO_ID)
            *builder_calls(graph->builder, node->cycle) = node->calls;
    }
    for (uint32_t i = 0; i < graph->function_count; i++) {
        builder_join_cycle(graph->builder, i, node_of(graph, i)->cycle);
        /* A member's total leaves out the other members. */
        if (node_of(graph, i)->cycle != NO_ID)
            builder_flag_function(graph->builder, i, FUNCTION_TOTAL_ESTIMATED);
    }
}

static void start_from_selves(struct propagation *graph, uint32_t metric)
{
    for (uint32_t i = 0; i < graph->components.count; i++)
        graph->nodes[i].self = graph->nodes[i].total = 0;
    for (uint32_t i = 0; i < graph->function_count; i++) {
        const double self = *builder_figure(graph->builder, FUNCTION_SELF, i, metric);
        *builder_figure(graph->builder, FUNCTION_TOTAL, i, metric) = self;
        node_of(graph, i)->self += self;
        node_of(graph, i)->total += self;
    }
}

static void propagate_metric(struct propagation *graph, uint32_t metric)
{
    struct builder *builder = graph->builder;
    start_from_selves(graph, metric);
    for (uint32_t i = 0; i < builder->profile->arcs.count; i++) {
        const uint32_t id = graph->components.arcs[i];
        const struct arc *arc = &builder->profile->arcs.items[id];
        if (components_enclose(&graph->components, arc))
            continue;
        const struct node *callee = node_of(graph, arc->callee);
        const double share = callee->calls > 0 ? known_or(arc->calls.on[AFTER], 0) / callee->calls : 0;
        *builder_figure(builder, ARC_SELF, id, metric) = callee->self * share;
        *builder_figure(builder, ARC_TOTAL, id, metric) = callee->total * share;
        *builder_figure(builder, FUNCTION_TOTAL, arc->caller, metric) += callee->total * share;
        node_of(graph, arc->caller)->total += callee->total * share;
    }
    for (uint32_t i = 0; i < graph->components.count; i++) {
        const struct node *node = &graph->nodes[i];
        if (node->cycle != NO_ID) {
            *builder_figure(builder, FUNCTION_SELF, node->cycle, metric) = node->self;
            *builder_figure(builder, FUNCTION_TOTAL, node->cycle, metric) = node->total;
        }
    }
}

void propagate_totals(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct propagation graph = {builder, profile->functions.count,
                                components_find(profile->functions.count, profile->arcs.items,
                                                profile->arcs.count, &(struct task){0})};
    graph.nodes = alloc_zeroed(graph.components.count, sizeof *graph.nodes);
    count_calls(&graph);
    flag_shared_callees(&graph);
    add_cycles(&graph);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        propagate_metric(&graph, metric);
    profile->totals_from_calls = true;
    free(graph.nodes);
    components_free(&graph.components);
}
