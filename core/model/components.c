/* Tarjan's algorithm, with the path in an array, since a call chain can be as long as the file. */
#include "core/model/components.h"

struct graph_node {
    uint32_t first_arc, untried_arc; /* in a list linked by `next_arc` */
    uint32_t arrival;                /* when the search first came here, from 1 */
    uint32_t earliest; /* the earliest arrival of an unassigned node that it is known to reach */
};

struct component_search {
    const struct arc *arcs;
    struct graph_node *nodes;
    uint32_t *next_arc;
    id_list path, unassigned;
    uint32_t clock, ordered_arcs;
    struct components found;
};

static void arrive(struct component_search *search, uint32_t id)
{
    struct graph_node *node = &search->nodes[id];
    node->arrival = node->earliest = ++search->clock;
    node->untried_arc = node->first_arc;
    array_push(&search->path, id);
    array_push(&search->unassigned, id);
}

static void close_component(struct component_search *search, uint32_t root)
{
    struct components *found = &search->found;
    for (uint32_t id = NO_ID; id != root;) {
        id = search->unassigned.items[--search->unassigned.count];
        found->of_node[id] = found->count;
        found->sizes[found->count]++;
        for (uint32_t arc = search->nodes[id].first_arc; arc != NO_ID; arc = search->next_arc[arc])
            found->arcs[search->ordered_arcs++] = arc;
    }
    found->count++;
}

static void step(struct component_search *search)
{
    const uint32_t id = array_last(&search->path);
    struct graph_node *node = &search->nodes[id];
    if (node->untried_arc == NO_ID) {
        search->path.count--;
        if (node->earliest == node->arrival)
            close_component(search, id);
        return;
    }
    const uint32_t callee = search->arcs[node->untried_arc].callee;
    if (!search->nodes[callee].arrival) {
        /* The same arc is looked at again on the way back. */
        arrive(search, callee);
        return;
    }
    if (search->found.of_node[callee] == NO_ID)
        node->earliest = MIN_OF(node->earliest, search->nodes[callee].earliest);
    node->untried_arc = search->next_arc[node->untried_arc];
}

struct components components_find(uint32_t node_count, const struct arc *arcs, uint32_t arc_count)
{
    struct component_search search = {
        .arcs = arcs,
        .nodes = alloc(node_count, sizeof *search.nodes),
        .next_arc = alloc_ids(arc_count),
        .found = {0, alloc_ids(node_count), alloc_zeroed(node_count, sizeof(uint32_t)), alloc_ids(arc_count)},
    };
    for (uint32_t i = 0; i < node_count; i++)
        search.nodes[i] = (struct graph_node){.first_arc = NO_ID};
    for (uint32_t i = arc_count; i-- > 0;) {
        search.next_arc[i] = search.nodes[arcs[i].caller].first_arc;
        search.nodes[arcs[i].caller].first_arc = i;
    }
    for (uint32_t i = 0; i < node_count; i++) {
        if (!search.nodes[i].arrival)
            arrive(&search, i);
        while (search.path.count)
            step(&search);
    }
    free(search.nodes);
    free(search.next_arc);
    free(search.path.items);
    free(search.unassigned.items);
    return search.found;
}

void components_free(struct components *components)
{
    free(components->of_node);
    free(components->sizes);
    free(components->arcs);
}
