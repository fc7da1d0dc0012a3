#include "core/model/propagate.h"

#include "core/model/components.h"
#include "core/query/prepare.h"
#include "tests/support/support.h"

static uint32_t add_function(struct builder *builder, const char *name, double self)
{
    const uint32_t function = builder_function(builder, (struct function_spec){text_of(name)});
    *builder_figure(builder, FUNCTION_SELF, function, 0) = self;
    return function;
}

static void add_calls(struct builder *builder, uint32_t caller, uint32_t callee, double calls)
{
    *builder_arc_calls(builder, builder_arc(builder, caller, callee)) = calls;
}

Test(propagate, shares_a_cycle_among_its_callers)
{
    struct builder *builder = builder_new(NULL);
    builder_use_arcs(builder);
    builder_metric(builder, (struct metric_spec){text_of("time"), UNIT_PLAIN});
    const uint32_t top = add_function(builder, "top", 1), side = add_function(builder, "side", 2);
    const uint32_t ping = add_function(builder, "ping", 10), pong = add_function(builder, "pong", 20);
    const uint32_t leaf = add_function(builder, "leaf", 50);
    add_calls(builder, top, ping, 3);
    add_calls(builder, side, pong, 1);
    add_calls(builder, ping, pong, 100);
    add_calls(builder, pong, ping, 100);
    add_calls(builder, pong, leaf, 1);
    add_calls(builder, top, leaf, 4);
    add_calls(builder, leaf, leaf, 1000);
    propagate_totals(builder);
    struct error error = {0};
    struct profile *profile = prepare_profile(builder, NULL, &error);
    struct view *view = view_new(profile, 0, NULL, 0, NULL, &error);
    cr_expect(profile->totals_from_calls);
    expect_figure(run_total(view), 83);
    expect_figure(total_of(view, "top"), 71);
    expect_figure(total_of(view, "side"), 12);
    expect_figure(total_of(view, "pong"), 30);
    expect_figure(total_of(view, "<cycle 1 as a whole>"), 40);
    expect_figure(calls_of(view, "<cycle 1 as a whole>"), 4);
    expect_figure(find_arc(view, "top", "ping")->self.on[AFTER], 22.5);
    expect_figure(arc_total(view, "ping", "pong"), UNKNOWN);
    view_free(view);
    profile_free(profile);
}

Test(components, a_ring_of_a_million_needs_no_stack)
{
    enum { NODES = 1000000 };
    struct arc *arcs = keep(alloc(NODES, sizeof *arcs), free);
    for (uint32_t i = 0; i < NODES; i++)
        arcs[i] = (struct arc){i, (i + 1) % NODES};
    struct components ring = components_find(NODES, arcs, NODES, &(struct task){0});
    cr_expect_eq(ring.count, 1);
    cr_expect_eq(ring.sizes[0], NODES);
    components_free(&ring);
}

enum { RANDOM_NODES = 12, RANDOM_ARCS = 18 };

static void check_components(const struct arc *arcs)
{
    uint32_t reach[RANDOM_NODES];
    for (uint32_t i = 0; i < RANDOM_NODES; i++)
        reach[i] = 1U << i;
    for (uint32_t i = 0; i < RANDOM_NODES * RANDOM_ARCS; i++)
        reach[arcs[i % RANDOM_ARCS].caller] |= reach[arcs[i % RANDOM_ARCS].callee];
    struct components found = components_find(RANDOM_NODES, arcs, RANDOM_ARCS, &(struct task){0});
    bool right = true;
    for (uint32_t a = 0; a < RANDOM_NODES; a++)
        for (uint32_t b = 0; b < RANDOM_NODES; b++)
            right &= (found.of_node[a] == found.of_node[b]) == (reach[a] == reach[b]);
    for (uint32_t i = 0, last = 0; i < RANDOM_ARCS; i++) {
        const struct arc *arc = &arcs[found.arcs[i]];
        right &= found.of_node[arc->caller] >= MAX_OF(last, found.of_node[arc->callee]);
        last = found.of_node[arc->caller];
    }
    cr_expect(right);
    components_free(&found);
}

Test(components, hold_the_nodes_that_reach_one_another_callees_first)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        struct arc arcs[RANDOM_ARCS] = {0};
        for (uint32_t i = 0; i < RANDOM_ARCS; i++) {
            arcs[i].caller = random_below(&seed, RANDOM_NODES);
            arcs[i].callee = random_below(&seed, RANDOM_NODES);
        }
        check_components(arcs);
    }
}
