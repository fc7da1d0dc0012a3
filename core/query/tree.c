#include "core/query/tree.h"

#include <assert.h>

#include "core/base/sort.h"
#include "core/query/bodies.h"
#include "core/query/cycles.h"
#include "core/runtimes/clues.h"

/* A graph can have exponentially many paths, so a search of an estimated tree has to give up somewhere. */
enum { MOST_ESTIMATED_NODES = 200000 };

/* Growing a node takes some memory and sorts, however few its children are. */
enum { STEPS_PER_GROWTH = 8 };

static struct task growing(const struct tree *tree)
{
    return view_task(tree->view, "growing the tree");
}

struct tree *tree_new(const struct view *view, enum direction way, uint32_t start)
{
    assert(start == NO_ID || start < view->profile->functions.count);
    struct tree *tree = alloc(1, sizeof *tree);
    *tree = (struct tree){
        .view = view, .way = way, .start = start, .child_of = alloc_ids(view->profile->functions.count)};
    array_push(&tree->nodes, (struct tree_node){.function = NO_ID, .parent = NO_ID, .has_children = true});
    struct task task = growing(tree);
    tree_children_in_task(tree, TREE_ROOT, &task);
    if (!task.is_cancelled)
        return tree;
    tree_free(tree);
    return NULL;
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

static void rearrange(struct tree_node *nodes, const struct keyed *order, uint32_t count)
{
    struct tree_node *unsorted = alloc(count, sizeof *unsorted);
    memcpy(unsorted, nodes, count * sizeof *nodes);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = unsorted[order[i].id];
    free(unsorted);
}

bool tree_order_children(struct tree *tree, uint32_t first_child, struct task *task)
{
    const uint32_t count = tree->nodes.count - first_child;
    if (count < 2 || task->is_cancelled)
        return !task->is_cancelled;
    struct tree_node *nodes = tree->nodes.items + first_child;
    struct keyed *order = alloc_zeroed(count, sizeof *order);
    uint64_t *ranks = alloc_zeroed(count, sizeof *ranks);
    for (uint32_t i = 0; i < count && task_goes_on(task, 1); i++) {
        order[i] = (struct keyed){profile_function(tree->view->profile, nodes[i].function)->index, i};
        ranks[i] = key_descending(view_order(tree->view, nodes[i].total));
    }
    sort_keyed_in_task(order, count, task);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = ranks[order[i].id];
    free(ranks);
    if (sort_keyed_in_task(order, count, task))
        rearrange(nodes, order, count);
    free(order);
    return !task->is_cancelled;
}

static void forget_sprouts(struct tree *tree, uint32_t first_child)
{
    for (uint32_t i = first_child; i < tree->nodes.count; i++)
        tree->child_of[tree_node(tree, i)->function] = NO_ID;
}

void tree_adopt_children(struct tree *tree, uint32_t node, uint32_t first_child)
{
    forget_sprouts(tree, first_child);
    struct tree_node *grown = &tree->nodes.items[node];
    grown->is_grown = true;
    grown->children = (struct range){first_child, tree->nodes.count};
    grown->has_children = range_length(grown->children) > 0;
}

static void grow(struct tree *tree, uint32_t node, struct way_down way, struct task *task)
{
    const struct tree_node before = *tree_node(tree, node);
    const uint32_t first_child = tree->nodes.count;
    if (!before.has_children || before.is_grown || !task_goes_on(task, STEPS_PER_GROWTH))
        return;
    body_queries(tree->view->profile)->grow(tree, node, way, task);
    if (task->is_cancelled) {
        forget_sprouts(tree, first_child);
        tree->nodes.items[node] = before;
        tree->nodes.count = first_child;
    }
}

struct range tree_children_in_task(struct tree *tree, uint32_t node, struct task *task)
{
    assert(node < tree->nodes.count);
    grow(tree, node, (struct way_down){0}, task);
    return task->is_cancelled ? (struct range){0, 0} : tree_node(tree, node)->children;
}

struct range tree_children_and_more(struct tree *tree, uint32_t node, uint32_t depth, struct task *task)
{
    const uint32_t levels = depth - MIN_OF(tree_node(tree, node)->depth + 1, depth);
    grow(tree, node, (struct way_down){NULL, levels}, task);
    return tree_children_in_task(tree, node, task);
}

struct range tree_children(struct tree *tree, uint32_t node)
{
    struct task task = growing(tree);
    return tree_children_in_task(tree, node, &task);
}

uint32_t tree_heaviest_leaf(struct tree *tree, uint32_t node)
{
    struct task task = growing(tree);
    while (range_length(tree_children_and_more(tree, node, NO_ID, &task)) > 0)
        node = tree_node(tree, node)->children.begin;
    return task.is_cancelled ? NO_ID : node;
}

static uint32_t find_child(struct tree *tree, uint32_t node, uint32_t function, struct task *task)
{
    const struct range children = tree_children_in_task(tree, node, task);
    for (uint32_t i = children.begin; i < children.end && task_goes_on(task, 1); i++)
        if (tree_node(tree, i)->function == function)
            return i;
    return NO_ID;
}

uint32_t tree_child(struct tree *tree, uint32_t node, uint32_t function)
{
    struct task task = growing(tree);
    return find_child(tree, node, function, &task);
}

uint32_t tree_ancestor(const struct tree *tree, uint32_t node, uint32_t depth)
{
    while (tree_node(tree, node)->depth > depth)
        node = tree_node(tree, node)->parent;
    return node;
}

enum category tree_category(const struct tree *tree, uint32_t node, const uint8_t *clues)
{
    uint32_t bits = 0;
    while (node != TREE_ROOT) {
        bits |= CLUE_BIT(clues[tree_node(tree, node)->function]);
        /* Bottom-up, the nodes above are callees, which do not decide their caller's category. */
        node = tree->way == CALLEES ? tree_node(tree, node)->parent : TREE_ROOT;
    }
    return category_of_clues(bits);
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
    struct task task = growing(tree);
    /* A function that a filter has since hidden is passed over. */
    id_list shown = {0};
    for (uint32_t i = 0; i < path->count; i++)
        if (!view_hides(tree->view, path->items[i]))
            array_push(&shown, path->items[i]);
    uint32_t node = TREE_ROOT;
    for (uint32_t i = 0; i < shown.count; i++) {
        /* Whoever goes to a node is likely to open it too. */
        grow(tree, node, (struct way_down){shown.items + i, shown.count - i}, &task);
        const uint32_t child = find_child(tree, node, shown.items[i], &task);
        if (child == NO_ID)
            break;
        node = child;
    }
    free(shown.items);
    return task.is_cancelled ? NO_ID : node;
}

uint32_t tree_heaviest_place(struct tree *tree, uint32_t function)
{
    assert(tree->start == NO_ID);
    struct task task = growing(tree);
    /* Most of its cost is often at the top, and then no other place can have more. */
    const uint32_t top = find_child(tree, TREE_ROOT, function, &task);
    if (top != NO_ID && 2 * cost_weight(tree_node(tree, top)->total) >=
                            cost_weight(tree->view->totals->functions[function].total))
        return top;
    id_list path = {0};
    body_queries(tree->view->profile)->find_place(tree, function, &path, &task);
    const uint32_t node = task.is_cancelled || path.count == 0 ? NO_ID : tree_follow(tree, &path);
    free(path.items);
    return node != NO_ID && tree_node(tree, node)->function == function ? node : NO_ID;
}

uint32_t tree_past(const struct tree *tree, uint32_t node)
{
    for (; node != TREE_ROOT; node = tree_node(tree, node)->parent)
        if (node + 1 < tree_node(tree, tree_node(tree, node)->parent)->children.end)
            return node + 1;
    return TREE_ROOT;
}

/* The children of a node if something wanted may lie below it, so that nothing else has to grow. */
static struct range promising_children(struct tree_search *search, uint32_t node)
{
    struct tree *tree = search->tree;
    if (!tree_node(tree, node)->has_children)
        return (struct range){0, 0};
    if (node != TREE_ROOT && !body_queries(tree->view->profile)->may_lead_to_wanted(search, node))
        return (struct range){0, 0};
    return tree_children_in_task(tree, node, search->task);
}

static uint32_t step_forward(struct tree_search *search, uint32_t node)
{
    const struct range children = promising_children(search, node);
    return range_length(children) > 0 ? children.begin : tree_past(search->tree, node);
}

static uint32_t step_backward(struct tree_search *search, uint32_t node)
{
    if (node != TREE_ROOT) {
        const uint32_t parent = tree_node(search->tree, node)->parent;
        if (node == tree_node(search->tree, parent)->children.begin)
            return parent;
        node--;
    }
    while (range_length(promising_children(search, node)) > 0)
        node = tree_node(search->tree, node)->children.end - 1;
    return node;
}

uint32_t tree_find(struct tree *tree, uint32_t from, const bool *wanted, bool backward)
{
    const struct profile *profile = tree->view->profile;
    struct task task = view_task(tree->view, "searching");
    struct tree_search search = {tree, &task, body_queries(profile)->mark_wanted(tree, wanted, &task)};
    const uint64_t most_nodes =
        profile_has(profile, HAS_PATH_COSTS) ? NO_ID : (uint64_t)tree->nodes.count + MOST_ESTIMATED_NODES;
    uint32_t node = from, found = NO_ID;
    int wraps = 0;
    while (wraps < 2 && found == NO_ID && tree->nodes.count < most_nodes && task_goes_on(&task, 1)) {
        node = backward ? step_backward(&search, node) : step_forward(&search, node);
        if (node == TREE_ROOT)
            wraps++;
        else if (wanted[tree_node(tree, node)->function])
            found = node;
    }
    free(search.marks);
    return task.is_cancelled ? NO_ID : found;
}
