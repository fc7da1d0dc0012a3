#include "tui/panes/folds.h"

#include "core/base/heap.h"

struct folds folds_copy(const struct folds *folds)
{
    struct folds copy = {folds->tree};
    array_reserve(&copy.is_open, folds->is_open.count);
    copy.is_open.count = folds->is_open.count;
    memcpy(copy.is_open.items, folds->is_open.items, folds->is_open.count * sizeof(bool));
    return copy;
}

/* A node is made after its parent. */
void folds_outline(const struct folds *folds, id_list *outline)
{
    uint32_t *numbers = alloc_ids(folds->tree->nodes.count), count = 0;
    numbers[TREE_ROOT] = count++;
    for (uint32_t node = TREE_ROOT + 1; node < folds->is_open.count; node++) {
        const struct tree_node *at = tree_node(folds->tree, node);
        if (folds->is_open.items[node] && numbers[at->parent] != NO_ID) {
            numbers[node] = count++;
            array_push(outline, numbers[at->parent]);
            array_push(outline, at->function);
        }
    }
    free(numbers);
}

struct folds folds_from_outline(struct tree *tree, const id_list *outline)
{
    struct folds folds = {tree};
    id_list nodes = {0};
    array_push(&nodes, TREE_ROOT);
    for (uint32_t i = 0; i < outline->count; i += 2) {
        const uint32_t parent = nodes.items[outline->items[i]];
        const uint32_t node = parent == NO_ID ? NO_ID : tree_child(tree, parent, outline->items[i + 1]);
        array_push(&nodes, node);
        if (node != NO_ID)
            folds_set(&folds, node, true);
    }
    free(nodes.items);
    return folds;
}

bool folds_is_open(const struct folds *folds, uint32_t node)
{
    return node < folds->is_open.count && folds->is_open.items[node] &&
           tree_node(folds->tree, node)->has_children;
}

void folds_set(struct folds *folds, uint32_t node, bool is_open)
{
    while (folds->is_open.count <= node)
        array_push(&folds->is_open, false);
    folds->is_open.items[node] = is_open;
}

void folds_open_way(struct folds *folds, uint32_t node)
{
    folds_set(folds, TREE_ROOT, true);
    for (; node != TREE_ROOT; node = tree_node(folds->tree, node)->parent)
        folds_set(folds, tree_node(folds->tree, node)->parent, true);
}

void folds_unfold(struct folds *folds, struct tree *tree, uint32_t node)
{
    while (node != TREE_ROOT) {
        const struct range children = tree_children(tree, node);
        folds_set(folds, node, true);
        node = range_length(children) == 1 ? children.begin : TREE_ROOT;
    }
}

/* What is open already comes first, since its rows are there whatever the room. */
static void offer(heap *queue, const struct folds *folds, uint32_t node)
{
    const struct tree_node *at = tree_node(folds->tree, node);
    if (at->has_children)
        heap_add(queue, (struct keyed){
                            folds_is_open(folds, node) ? 0 : key_descending(cost_weight(at->total)), node});
}

bool folds_fill(struct folds *folds, struct tree *tree, uint32_t top, uint32_t most_rows)
{
    struct task task = view_task(tree->view, "growing the tree");
    heap queue = {0};
    uint64_t rows = 0;
    bool is_full = false;
    offer(&queue, folds, top);
    while (queue.count && !is_full && task_goes_on(&task, 1)) {
        const uint32_t node = heap_take(&queue).id;
        const struct range children =
            rows < most_rows ? tree_children_in_task(tree, node, &task) : (struct range){0, 1};
        rows += range_length(children);
        is_full = rows > most_rows;
        for (uint32_t child = children.begin; child < children.end && !is_full; child++)
            offer(&queue, folds, child);
        if (!is_full)
            folds_set(folds, node, true);
    }
    free(queue.items);
    return !is_full;
}
