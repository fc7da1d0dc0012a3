/* How a tree grows from each body. */
#ifndef NCPROF_CORE_QUERY_TREE_BODIES_H
#define NCPROF_CORE_QUERY_TREE_BODIES_H

#include "core/query/tree.h"

/* Each adds the node's children to the end of the nodes, in any order. */
void tree_grow_from_stacks(struct tree *tree, uint32_t node);
void tree_grow_from_arcs(struct tree *tree, uint32_t node);

/* Finds the node's child for a function, or adds it, while the node grows. */
static inline struct tree_node *tree_sprout(struct tree *tree, uint32_t node, uint32_t function)
{
    if (tree->child_of[function] == NO_ID) {
        const uint32_t depth = tree_node(tree, node)->depth + 1;
        tree->child_of[function] = tree->nodes.count;
        array_push(&tree->nodes, (struct tree_node){.function = function, .parent = node, .depth = depth});
    }
    return &tree->nodes.items[tree->child_of[function]];
}

/* Whether a marked frame lies below the node. */
bool tree_stacks_hold(const struct tree *tree, uint32_t node, const uint8_t *frame_marks);

/* For each function, whether a wanted one may lie below it. The caller frees the array. */
uint8_t *tree_arcs_reach(const struct tree *tree, const bool *wanted);

#endif
