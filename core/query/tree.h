/* A call tree that grows as it is opened. The same tree serves top-down, bottom-up and the flame graph.
 * Its view must outlast it. Whatever takes a tree that is not const may grow it, and so may be cancelled: it
 * then gives NULL, NO_ID, false or no children. A node is grown wholly or not at all. */
#ifndef NCPROF_CORE_QUERY_TREE_H
#define NCPROF_CORE_QUERY_TREE_H

#include "core/query/estimates.h"

/* Node 0 stands for everything, and has no function. */
enum { TREE_ROOT = 0 };

struct tree_node {
    struct cost total;
    struct cost self; /* of the stacks that end here */
    uint32_t function, parent, depth;
    struct range children; /* once it is grown; heaviest first */
    struct range cursors;  /* with stacks: the samples that pass through it */
    struct estimates estimated;
    /* With arcs: bits of the sides on which all of its function's cost lies on this path, and of those on
     * which the arc to it is a guessed share. */
    uint8_t whole_sides, guessed_sides;
    bool has_children, is_grown;
};

struct tree {
    const struct view *view;
    enum direction way;
    uint32_t start; /* the function at the top, or NO_ID for all the roots or leaves */
    ARRAY(struct tree_node) nodes;

    struct tree_cursor *cursors;
    uint32_t *child_of; /* for each function, while a node grows */
    struct cycle_members *cycles;
};

struct tree *tree_new(const struct view *view, enum direction way, uint32_t start);
void tree_free(struct tree *tree);

/* The pointer holds until the tree next grows. */
static inline const struct tree_node *tree_node(const struct tree *tree, uint32_t node)
{
    return &tree->nodes.items[node];
}

/* Grows the node if need be. */
struct range tree_children(struct tree *tree, uint32_t node);

/* The same, as a part of a longer task. */
struct range tree_children_in_task(struct tree *tree, uint32_t node, struct task *task);

/* The same, where the levels below are likely to be wanted too, down to that depth. Some may grow at once. */
struct range tree_children_and_more(struct tree *tree, uint32_t node, uint32_t depth, struct task *task);

/* Where following the heaviest child from the node ends. */
uint32_t tree_heaviest_leaf(struct tree *tree, uint32_t node);

/* The child for that function, or NO_ID. */
uint32_t tree_child(struct tree *tree, uint32_t node, uint32_t function);

/* The node after this one's subtree, or TREE_ROOT at the end. */
uint32_t tree_past(const struct tree *tree, uint32_t node);

/* The node above this one at that depth, or itself if it is no deeper. */
uint32_t tree_ancestor(const struct tree *tree, uint32_t node, uint32_t depth);

/* The category that the path to the node has put its samples in, from the clues of the functions. */
enum category tree_category(const struct tree *tree, uint32_t node, const uint8_t *clues);

/* The functions from the top down to the node, and back: the deepest node along such a path. */
void tree_path(const struct tree *tree, uint32_t node, id_list *path);
uint32_t tree_follow(struct tree *tree, const id_list *path);

/* The function's node with the largest total, or NO_ID, in a tree that has no start. */
uint32_t tree_heaviest_place(struct tree *tree, uint32_t function);

/* The next or previous node, in the order of a fully open tree, whose function is wanted. It wraps
 * around, and gives NO_ID if there is none. */
uint32_t tree_find(struct tree *tree, uint32_t from, const bool *wanted, bool backward);

#endif
