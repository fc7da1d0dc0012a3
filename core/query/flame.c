#include "core/query/flame.h"

static const double SLIGHT_CHANGE = 0.02, LARGE_CHANGE = 0.25;

static double weight_of(const struct tree *tree, uint32_t node)
{
    return cost_weight(view_scaled(tree->view, tree_node(tree, node)->total));
}

static void add_children(flame *boxes, struct tree *tree, struct flame_box parent, uint32_t depth,
                         struct task *task)
{
    const struct range children = tree_children_and_more(tree, parent.node, depth, task);
    double sum = 0;
    for (uint32_t i = children.begin; i < children.end && task_goes_on(task, 1); i++)
        sum += weight_of(tree, i);
    const double whole = fmax(sum, weight_of(tree, parent.node));
    double left = parent.left;
    for (uint32_t i = children.begin; i < children.end && whole > 0 && task_goes_on(task, 1); i++) {
        const double width = (parent.right - parent.left) * weight_of(tree, i) / whole;
        if (width >= 1)
            array_push(boxes, (struct flame_box){i, left, fmin(left + width, parent.right)});
        left += width;
    }
}

bool flame_lay_out(flame *boxes, struct tree *tree, uint32_t zoom, int width, uint32_t depth)
{
    struct task task = view_task(tree->view, "growing the tree");
    const uint32_t zoom_depth = tree_node(tree, zoom)->depth;
    flame fresh = {0};
    array_reserve(&fresh, zoom_depth + 1);
    fresh.count = zoom_depth + 1;
    for (uint32_t node = zoom; node != NO_ID; node = tree_node(tree, node)->parent)
        fresh.items[tree_node(tree, node)->depth] = (struct flame_box){node, 0, width};
    for (uint32_t i = zoom_depth; i < fresh.count && !task.is_cancelled; i++)
        if (tree_node(tree, fresh.items[i].node)->depth < depth)
            add_children(&fresh, tree, fresh.items[i], depth, &task);
    if (task.is_cancelled) {
        free(fresh.items);
        return false;
    }
    free(boxes->items);
    *boxes = fresh;
    return true;
}

static uint32_t common_ancestor(const struct tree *tree, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (tree_node(tree, a)->depth > tree_node(tree, b)->depth)
            a = tree_node(tree, a)->parent;
        else
            b = tree_node(tree, b)->parent;
    }
    return a;
}

uint32_t flame_zoom_showing(const struct tree *tree, uint32_t zoom, uint32_t node, int width)
{
    const uint32_t shared = common_ancestor(tree, zoom, node);
    if (shared == node)
        return zoom;
    uint32_t widest = node;
    while (widest != shared && weight_of(tree, node) > 0 &&
           weight_of(tree, node) * width >= weight_of(tree, tree_node(tree, widest)->parent))
        widest = tree_node(tree, widest)->parent;
    return widest;
}

int flame_trend(const struct view *view, struct cost cost)
{
    const struct cost scaled = view_scaled(view, cost);
    const double change =
        known_or(view_figure(view, cost) / fmax(fabs(scaled.on[AFTER]), fabs(scaled.on[BEFORE])), 0);
    if (fabs(change) < SLIGHT_CHANGE)
        return 0;
    const int size = fabs(change) < LARGE_CHANGE || view_change_is_noise(view, cost) ? 1 : 2;
    return change < 0 ? -size : size;
}
