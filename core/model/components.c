/* Tarjan's algorithm, with the path in an array, since a call chain can be as long as the file. */
#include "core/model/components.h"

struct visit {
    uint32_t first_arc, untried_arc; /* in a list linked by `next_arc` */
    uint32_t arrival;                /* when the search first came here, from 1 */
    uint32_t earliest; /* the earliest arrival of an unassigned node that it is known to reach */
};

struct component_search {
    const struct arc *arcs;
    struct visit *visits;
    uint32_t *next_arc;
    id_list path, unassigned;
    uint32_t clock, ordered_arcs;
    struct components found;
};

static void arrive(struct component_search *search, uint32_t id)
{
    struct visit *visit = &search->visits[id];
    visit->arrival = visit->earliest = ++search->clock;
    visit->untried_arc = visit->first_arc;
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
        for (uint32_t arc = search->visits[id].first_arc; arc != NO_ID; arc = search->next_arc[arc])
            found->arcs[search->ordered_arcs++] = arc;
    }
    found->count++;
}

static void step(struct component_search *search)
{
    const uint32_t id = array_last(&search->path);
    struct visit *visit = &search->visits[id];
    if (visit->untried_arc == NO_ID) {
        search->path.count--;
        if (visit->earliest == visit->arrival)
            close_component(search, id);
        return;
    }
    const uint32_t callee = search->arcs[visit->untried_arc].callee;
    if (!search->visits[callee].arrival) {
        /* The same arc is looked at again on the way back. */
        arrive(search, callee);
        return;
    }
    if (search->found.of_node[callee] == NO_ID)
        visit->earliest = MIN_OF(visit->earliest, search->visits[callee].earliest);
    visit->untried_arc = search->next_arc[visit->untried_arc];
}

struct components components_find(uint32_t node_count, const struct arc *arcs, uint32_t arc_count,
                                  struct task *task)
{
    struct component_search search = {
        .arcs = arcs,
        .visits = alloc(node_count, sizeof *search.visits),
        .next_arc = alloc_ids(arc_count),
        .found = {0, alloc_ids(node_count), alloc_zeroed(node_count, sizeof(uint32_t)), alloc_ids(arc_count)},
    };
    for (uint32_t i = 0; i < node_count && task_goes_on(task, 1); i++)
        search.visits[i] = (struct visit){.first_arc = NO_ID};
    for (uint32_t i = arc_count; i-- > 0 && task_goes_on(task, 1);) {
        search.next_arc[i] = search.visits[arcs[i].caller].first_arc;
        search.visits[arcs[i].caller].first_arc = i;
    }
    for (uint32_t i = 0; i < node_count && task_goes_on(task, 1); i++) {
        if (!search.visits[i].arrival)
            arrive(&search, i);
        while (search.path.count && task_goes_on(task, 1))
            step(&search);
    }
    free(search.visits);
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
