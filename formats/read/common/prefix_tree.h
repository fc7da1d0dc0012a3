/* Stacks that share their beginnings: each node is its parent's stack and one frame more. A zeroed tree is
 * empty. The frames are any numbers that the reader likes. */
#ifndef NCPROF_FORMATS_READ_COMMON_PREFIX_TREE_H
#define NCPROF_FORMATS_READ_COMMON_PREFIX_TREE_H

#include "core/base/id_map.h"

/* All that a walk to the root needs, kept small so that many stay in the cache. */
struct prefix {
    uint32_t parent; /* NO_ID at a root */
    uint32_t frame;  /* NO_ID if the node adds none */
};

struct prefix_tree {
    ARRAY(struct prefix) nodes;
    struct id_map children; /* by parent and frame; only those from prefix_tree_child */
};

/* Adds a node as the file gives it. The parent may be one that is added later. */
void prefix_tree_add(struct prefix_tree *tree, uint32_t parent, uint32_t frame);

/* Finds the node, or adds it. */
uint32_t prefix_tree_child(struct prefix_tree *tree, uint32_t parent, uint32_t frame);

/* Sets `frames` to the node's stack, leaf first. Returns false if the node is its own ancestor. */
bool prefix_tree_stack(const struct prefix_tree *tree, uint32_t node, id_list *frames);

void prefix_tree_free(struct prefix_tree *tree);

#endif
