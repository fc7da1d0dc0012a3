#include "formats/read/valgrind/inclusive.h"

#include "core/model/bound.h"
#include "core/model/components.h"

struct function_sums {
    double self;
    double total;     /* over all its records, less its calls of itself */
    double outermost; /* UNKNOWN if no record holds just its outermost calls */
};

struct arc_sums {
    double total;
    double outermost; /* of the calls that cannot lie within another along this arc; may be UNKNOWN */
};

struct sums {
    struct function_sums *functions;
    struct arc_sums *arcs;
    double *components;
};

static void add_selves(struct sums *sums, struct callgrind_graph *graph, const struct components *components,
                       uint32_t metric)
{
    for (uint32_t i = 0; i < graph->records.count; i++) {
        const struct callgrind_record *record = &graph->records.items[i];
        if (record->function == NO_ID)
            continue;
        struct function_sums *function = &sums->functions[record->function];
        const double self = *amount_at(&graph->selves[metric], i);
        function->self += self;
        function->total += self;
        sums->components[components->of_node[record->function]] += self;
        if (graph->has_nested && !record->is_nested)
            add_figure(&function->outermost, self);
    }
}

static void add_calls(struct sums *sums, struct callgrind_graph *graph, const struct components *components,
                      uint32_t metric)
{
    for (uint32_t i = 0; i < graph->calls.count; i++) {
        const struct call *call = &graph->calls.items[i];
        const struct callgrind_record *caller = &graph->records.items[call->caller];
        const struct callgrind_record *callee = &graph->records.items[call->callee];
        struct function_sums *function = &sums->functions[caller->function];
        const double cost = *amount_at(&graph->call_costs[metric], i);
        sums->arcs[call->arc].total += cost;
        if (graph->has_nested && !(caller->is_nested && callee->is_nested))
            add_figure(&sums->arcs[call->arc].outermost, cost);
        if (caller->function != callee->function)
            function->total += cost;
        if (!caller->is_nested)
            function->outermost += cost;
        if (components->of_node[caller->function] != components->of_node[callee->function])
            sums->components[components->of_node[caller->function]] += cost;
    }
}

static void settle_functions(struct sums *sums, struct builder *builder, const struct components *components,
                             uint32_t metric)
{
    for (uint32_t i = 0; i < builder_profile(builder)->functions.count; i++) {
        struct function_sums *function = &sums->functions[i];
        const uint32_t component = components->of_node[i];
        const double most = fmin(function->total, sums->components[component]);
        if (components->sizes[component] > 1) {
            const bool is_exact = function->outermost >= function->self && function->outermost <= most;
            function->total = is_exact ? function->outermost : most;
            if (!is_exact)
                builder_flag_function(builder, i, FUNCTION_TOTAL_ESTIMATED);
        }
        *builder_figure(builder, FUNCTION_SELF, i, metric) = function->self;
        *builder_figure(builder, FUNCTION_TOTAL, i, metric) = function->total;
    }
}

static void settle_arcs(const struct sums *sums, struct builder *builder, const struct components *components,
                        uint32_t metric)
{
    const struct profile *profile = builder_profile(builder);
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const struct arc *arc = &profile->arcs.items[i];
        double total = sums->arcs[i].total;
        if (components_enclose(components, arc))
            total = fmin(known_or(sums->arcs[i].outermost, total),
                         fmin(sums->functions[arc->caller].total, sums->functions[arc->callee].total));
        *builder_figure(builder, ARC_TOTAL, i, metric) = total;
    }
}

void inclusive_add_figures(struct callgrind_graph *graph)
{
    const struct profile *profile = builder_profile(graph->builder);
    struct components components = components_find(profile->functions.count, profile->arcs.items,
                                                   profile->arcs.count, &(struct task){0});
    struct sums sums = {alloc(profile->functions.count, sizeof *sums.functions),
                        alloc(profile->arcs.count, sizeof *sums.arcs),
                        alloc(components.count, sizeof *sums.components)};
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        for (uint32_t i = 0; i < profile->functions.count; i++)
            sums.functions[i] = (struct function_sums){0, 0, UNKNOWN};
        for (uint32_t i = 0; i < profile->arcs.count; i++)
            sums.arcs[i] = (struct arc_sums){0, UNKNOWN};
        for (uint32_t i = 0; i < components.count; i++)
            sums.components[i] = 0;
        add_selves(&sums, graph, &components, metric);
        add_calls(&sums, graph, &components, metric);
        settle_functions(&sums, graph->builder, &components, metric);
        settle_arcs(&sums, graph->builder, &components, metric);
    }
    flag_recursions(graph->builder, &components);
    free(sums.functions);
    free(sums.arcs);
    free(sums.components);
    components_free(&components);
}
