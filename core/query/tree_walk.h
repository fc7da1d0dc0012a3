/* Visits every node of a tree that may be too large to keep. One thread grows the tree, and forgets each
 * subtree when done with it, while another visits copies of the nodes that came before. */
#ifndef NCPROF_CORE_QUERY_TREE_WALK_H
#define NCPROF_CORE_QUERY_TREE_WALK_H

#include "core/query/tree.h"

struct tree_visitor {
    /* Gets each node in order, on the calling thread: grown, if it was opened and has children. Returns false
     * to stop. */
    bool (*visit)(void *context, const struct tree_node *node);
    void *context;
    /* Whether to go below the node, or NULL to go below all. It is asked of each in order, on any thread,
     * while `visit` may be at work. */
    bool (*opens)(void *context, const struct tree_node *node);
};

/* Walks a new tree, from its root, which is always opened. Returns false if it was cancelled. */
bool tree_walk(struct tree *tree, const struct tree_visitor *visitor);

#endif
