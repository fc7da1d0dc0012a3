#include "formats/read/common/prefix_tree.h"

#include <assert.h>

void prefix_tree_add(struct prefix_tree *tree, uint32_t parent, uint32_t frame)
{
    array_push(&tree->nodes, (struct prefix){parent, frame});
}

uint32_t prefix_tree_child(struct prefix_tree *tree, uint32_t parent, uint32_t frame)
{
    uint32_t child = id_map_get(&tree->children, id_pair(parent, frame));
    if (child == NO_ID) {
        child = tree->nodes.count;
        prefix_tree_add(tree, parent, frame);
        id_map_set(&tree->children, id_pair(parent, frame), child);
    }
    return child;
}

bool prefix_tree_stack(const struct prefix_tree *tree, uint32_t node, id_list *frames)
{
    frames->count = 0;
    for (uint32_t steps = 0; node != NO_ID; node = tree->nodes.items[node].parent) {
        assert(node < tree->nodes.count);
        if (steps++ == tree->nodes.count)
            return false;
        if (tree->nodes.items[node].frame != NO_ID)
            array_push(frames, tree->nodes.items[node].frame);
    }
    return true;
}

void prefix_tree_free(struct prefix_tree *tree)
{
    free(tree->nodes.items);
    id_map_free(&tree->children);
}
