/* The strongly connected components of a graph: the largest sets of nodes that all reach one another. */
#ifndef NCPROF_CORE_MODEL_COMPONENTS_H
#define NCPROF_CORE_MODEL_COMPONENTS_H

#include "core/base/task.h"
#include "core/model/profile.h"

/* Components are numbered callees first, so that no arc leads to a higher number. */
struct components {
    uint32_t count;
    uint32_t *of_node;
    uint32_t *sizes; /* how many nodes each has */
    uint32_t *arcs;  /* every arc's number, in the order of its caller's component */
};

/* The caller releases the result with components_free. If the task is cancelled, that is all that it is good
 * for. */
struct components components_find(uint32_t node_count, const struct arc *arcs, uint32_t arc_count,
                                  struct task *task);
void components_free(struct components *components);

static inline bool components_enclose(const struct components *components, const struct arc *arc)
{
    return components->of_node[arc->caller] == components->of_node[arc->callee];
}

#endif
