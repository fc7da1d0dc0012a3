#include "core/query/tree_bodies.h"

#include "core/base/sort.h"
#include "core/query/cycles.h"
#include "core/query/samples.h"

/* A graph can have exponentially many paths, so a search of an estimated tree has to give up somewhere. */
enum { MOST_ESTIMATED_STEPS = 200000 };

struct tree *tree_new(const struct view *view, enum direction way, uint32_t start)
{
    struct tree *tree = alloc(1, sizeof *tree);
    *tree = (struct tree){
        .view = view, .way = way, .start = start, .child_of = alloc_ids(view->profile->functions.count)};
    array_push(&tree->nodes, (struct tree_node){.function = NO_ID, .parent = NO_ID, .has_children = true});
    tree_children(tree, TREE_ROOT);
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    free(tree->nodes.items);
    free(tree->cursors);
    free(tree->child_of);
    cycle_members_free(tree->cycles);
    free(tree);
}

static void sort_children(struct tree *tree, struct range children)
{
    const uint32_t count = children.end - children.begin;
    if (count < 2)
        return;
    struct tree_node *nodes = tree->nodes.items + children.begin, *unsorted = alloc(count, sizeof *unsorted);
    struct keyed *order = alloc(count, sizeof *order);
    memcpy(unsorted, nodes, count * sizeof *nodes);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){profile_function(tree->view->profile, nodes[i].function)->index, i};
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = key_descending(view_rank(tree->view, nodes[order[i].id].total));
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = unsorted[order[i].id];
    free(order);
    free(unsorted);
}

struct range tree_children(struct tree *tree, uint32_t node)
{
    if (tree_node(tree, node)->is_grown || !tree_node(tree, node)->has_children)
        return tree_node(tree, node)->children;
    struct range children = {tree->nodes.count};
    if (tree->view->profile->body == BODY_STACKS)
        tree_grow_from_stacks(tree, node);
    else
        tree_grow_from_arcs(tree, node);
    children.end = tree->nodes.count;
    for (uint32_t i = children.begin; i < children.end; i++)
        tree->child_of[tree_node(tree, i)->function] = NO_ID;
    sort_children(tree, children);
    tree->nodes.items[node].is_grown = true;
    tree->nodes.items[node].has_children = children.begin < children.end;
    return tree->nodes.items[node].children = children;
}

uint32_t tree_child(struct tree *tree, uint32_t node, uint32_t function)
{
    const struct range children = tree_children(tree, node);
    for (uint32_t i = children.begin; i < children.end; i++)
        if (tree_node(tree, i)->function == function)
            return i;
    return NO_ID;
}

uint32_t tree_ancestor(const struct tree *tree, uint32_t node, uint32_t depth)
{
    while (tree_node(tree, node)->depth > depth)
        node = tree_node(tree, node)->parent;
    return node;
}

enum category tree_category(const struct tree *tree, uint32_t node, const uint8_t *categories)
{
    uint8_t category = CATEGORY_PROGRAM;
    for (; node != TREE_ROOT; node = tree->way == CALLEES ? tree_node(tree, node)->parent : TREE_ROOT)
        category = MIN_OF(category, categories[tree_node(tree, node)->function]);
    return (enum category)category;
}

void tree_path(const struct tree *tree, uint32_t node, id_list *path)
{
    path->count = tree_node(tree, node)->depth;
    array_reserve(path, path->count);
    for (; node != TREE_ROOT; node = tree_node(tree, node)->parent)
        path->items[tree_node(tree, node)->depth - 1] = tree_node(tree, node)->function;
}

uint32_t tree_follow(struct tree *tree, const id_list *path)
{
    uint32_t node = TREE_ROOT;
    for (uint32_t i = 0; i < path->count; i++) {
        /* A function that a filter has since hidden is passed over. */
        if (view_hides(tree->view, path->items[i]))
            continue;
        const uint32_t child = tree_child(tree, node, path->items[i]);
        if (child == NO_ID)
            break;
        node = child;
    }
    return node;
}

struct finder {
    struct tree *tree;
    uint8_t *marks; /* of frames or of functions, by the body */
};

/* The children of a node if something wanted lies below it, so that nothing else has to grow. */
static struct range promising_children(const struct finder *finder, uint32_t node)
{
    const struct tree_node *at = tree_node(finder->tree, node);
    const bool promising =
        node == TREE_ROOT || (at->has_children && (finder->tree->view->profile->body == BODY_STACKS
                                                       ? tree_stacks_hold(finder->tree, node, finder->marks)
                                                       : finder->marks[at->function]));
    return promising ? tree_children(finder->tree, node) : (struct range){0, 0};
}

uint32_t tree_past(const struct tree *tree, uint32_t node)
{
    for (; node != TREE_ROOT; node = tree_node(tree, node)->parent)
        if (node + 1 < tree_node(tree, tree_node(tree, node)->parent)->children.end)
            return node + 1;
    return TREE_ROOT;
}

static uint32_t step_forward(const struct finder *finder, uint32_t node)
{
    const struct range children = promising_children(finder, node);
    return children.begin < children.end ? children.begin : tree_past(finder->tree, node);
}

static uint32_t step_backward(const struct finder *finder, uint32_t node)
{
    if (node != TREE_ROOT) {
        const uint32_t parent = tree_node(finder->tree, node)->parent;
        if (node-- == tree_node(finder->tree, parent)->children.begin)
            return parent;
    }
    for (struct range children; children = promising_children(finder, node), children.begin < children.end;)
        node = children.end - 1;
    return node;
}

uint32_t tree_find(struct tree *tree, uint32_t from, const bool *wanted, bool backward)
{
    const bool exact = tree->view->profile->body == BODY_STACKS;
    const struct finder finder = {tree, exact ? marks_by_frame(tree->view->profile, wanted)
                                              : tree_arcs_reach(tree, wanted)};
    const uint64_t most_nodes = exact ? NO_ID : (uint64_t)tree->nodes.count + MOST_ESTIMATED_STEPS;
    uint32_t node = from, found = NO_ID;
    for (int wraps = 0; wraps < 2 && found == NO_ID && tree->nodes.count < most_nodes;) {
        node = backward ? step_backward(&finder, node) : step_forward(&finder, node);
        if (node == TREE_ROOT)
            wraps++;
        else if (wanted[tree_node(tree, node)->function])
            found = node;
    }
    free(finder.marks);
    return found;
}

void tree_walk(struct tree *tree, enum tree_visit (*visit)(void *context, uint32_t node), void *context)
{
    uint32_t node = TREE_ROOT;
    do {
        const enum tree_visit wish = visit(context, node);
        if (wish == VISIT_STOP)
            return;
        const struct range children =
            wish == VISIT_CHILDREN ? tree_children(tree, node) : (struct range){0, 0};
        node = children.begin < children.end ? children.begin : tree_past(tree, node);
        /* Whatever lies beyond this node's siblings is a subtree that is done. */
        if (node != TREE_ROOT)
            tree->nodes.count = tree_node(tree, tree_node(tree, node)->parent)->children.end;
    } while (node != TREE_ROOT);
}
