/* The queries that each body answers in its own way. Only the files named *_stacks.c and *_arcs.c know how
 * their body is stored, and only bodies.c chooses between them. */
#ifndef NCPROF_CORE_QUERY_BODIES_H
#define NCPROF_CORE_QUERY_BODIES_H

#include "core/query/tree.h"

/* What a search of a tree knows, so that it need grow only the nodes that lead somewhere. */
struct tree_search {
    struct tree *tree;
    struct task *task;
    uint8_t *marks;    /* of frames or of functions, as the body needs; the search frees them */
    struct range lead; /* with stacks: a run of one stack in which a wanted frame was last found */
};

/* Functions that a tree is about to be followed through, from a child of the node that grows. It is only a
 * hint. */
struct way_down {
    const uint32_t *functions; /* NULL if any way will do, of at most that count */
    uint32_t count;
};

/* Whatever takes a task stops if that is cancelled. */
struct body_queries {
    /* Fills the functions, arcs and categories of zeroed totals. */
    void (*tally)(struct totals *totals, const struct profile *profile, const struct selection *selection,
                  struct task *task);
    /* Adds the node's children with tree_sprout, and then calls tree_order_children and tree_adopt_children.
     * It may go on to grow those on the way down. If cancelled, it has changed no more than the node and what
     * it has added, which the caller undoes. */
    void (*grow)(struct tree *tree, uint32_t node, struct way_down way, struct task *task);
    uint8_t *(*mark_wanted)(const struct tree *tree, const bool *wanted, struct task *task);
    bool (*may_lead_to_wanted)(struct tree_search *search, uint32_t node);
    /* Fills an empty path with the way to the function's heaviest node, if it has any. The tree has no start.
     */
    void (*find_place)(const struct tree *tree, uint32_t function, id_list *path, struct task *task);
};

const struct body_queries *body_queries(const struct profile *profile);

void tally_stacks(struct totals *totals, const struct profile *profile, const struct selection *selection,
                  struct task *task);
void tree_stacks_grow(struct tree *tree, uint32_t node, struct way_down way, struct task *task);
uint8_t *tree_stacks_mark(const struct tree *tree, const bool *wanted, struct task *task);
bool tree_stacks_may_lead(struct tree_search *search, uint32_t node);
void tree_stacks_find_place(const struct tree *tree, uint32_t function, id_list *path, struct task *task);

void tally_arcs(struct totals *totals, const struct profile *profile, const struct selection *selection,
                struct task *task);
void tree_arcs_grow(struct tree *tree, uint32_t node, struct way_down way, struct task *task);
uint8_t *tree_arcs_mark(const struct tree *tree, const bool *wanted, struct task *task);
bool tree_arcs_may_lead(struct tree_search *search, uint32_t node);
void tree_arcs_find_place(const struct tree *tree, uint32_t function, id_list *path, struct task *task);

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

/* Puts the nodes from `first_child` on in order, heaviest first. Returns false if the task is cancelled. */
bool tree_order_children(struct tree *tree, uint32_t first_child, struct task *task);

/* Makes those nodes its children, and the node grown. */
void tree_adopt_children(struct tree *tree, uint32_t node, uint32_t first_child);

#endif
