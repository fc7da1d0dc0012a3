#include "tui/browser/shared_tree.h"

#include "core/base/ids.h"

struct shared_tree shared_tree_copy(const struct shared_tree *shared)
{
    struct shared_tree copy = *shared;
    counted_hold(copy.tree);
    copy.path = ids_copy(&shared->path);
    return copy;
}

void shared_tree_free(struct shared_tree *shared)
{
    counted_drop(shared->tree);
    free(shared->path.items);
}

void shared_tree_invalidate(struct shared_tree *shared)
{
    if (shared->tree)
        tree_path(counted_thing(shared->tree), shared->node, &shared->path);
    counted_replace(&shared->tree, NULL);
}

static void start_anew(struct shared_tree *shared)
{
    counted_replace(&shared->tree, NULL);
    shared->path.count = 0;
}

void shared_tree_forget(struct shared_tree *shared)
{
    start_anew(shared);
    shared->is_rerooted = false;
    shared->start = shared->selection = NO_ID;
}

static uint32_t top_function(const struct shared_tree *shared)
{
    return shared->is_rerooted ? shared->start : NO_ID;
}

/* As far along it as the tree goes, and at least to the first row. */
static void follow_path(struct shared_tree *shared, const id_list *path)
{
    struct tree *tree = counted_changeable(shared->tree);
    const uint32_t node = tree_follow(tree, path);
    const struct range top = tree_children(tree, TREE_ROOT);
    if (node != TREE_ROOT && node != NO_ID)
        shared->node = node;
    else
        shared->node = top.begin < top.end ? top.begin : TREE_ROOT;
}

static void release_tree(void *tree)
{
    tree_free(tree);
}

/* A cursor that is on the function already stays, wherever that is. */
static void go_to_selection(struct shared_tree *shared)
{
    struct tree *tree = counted_changeable(shared->tree);
    if (shared->is_rerooted || shared->selection == NO_ID ||
        tree_node(tree, shared->node)->function == shared->selection)
        return;
    const uint32_t place = tree_heaviest_place(tree, shared->selection);
    if (place != NO_ID)
        shared->node = place;
}

static bool plant(struct shared_tree *shared, const struct view *view)
{
    struct tree *tree = tree_new(view, shared->way, top_function(shared));
    if (!tree)
        return false;
    shared->tree = counted_new(tree, release_tree);
    follow_path(shared, &shared->path);
    return true;
}

bool shared_tree_update(struct shared_tree *shared, const struct view *view, uint32_t selected)
{
    if (shared->is_rerooted && shared->selection != selected) {
        start_anew(shared);
        shared->start = selected;
    }
    if (shared->tree && shared->selection == selected)
        return true;
    shared->selection = selected;
    if (!shared->tree && !plant(shared, view))
        return false;
    go_to_selection(shared);
    return true;
}

void shared_tree_invert(struct shared_tree *shared)
{
    shared->way = direction_reversed(shared->way);
    start_anew(shared);
}

void shared_tree_reroot(struct shared_tree *shared, uint32_t selected)
{
    shared->is_rerooted = !shared->is_rerooted;
    shared->start = shared->selection = selected;
    start_anew(shared);
}

uint32_t shared_tree_move(struct shared_tree *shared, uint32_t node, uint32_t selected)
{
    shared->node = node;
    shared->selection = node == TREE_ROOT ? selected : tree_node(counted_thing(shared->tree), node)->function;
    return shared->selection;
}

uint32_t shared_tree_hottest_leaf(struct shared_tree *shared, bool from_top)
{
    struct tree *tree = counted_changeable(shared->tree);
    return tree ? tree_heaviest_leaf(tree, from_top ? TREE_ROOT : shared->node) : NO_ID;
}

uint32_t shared_tree_find(struct shared_tree *shared, const struct search *search, struct seeking seeking)
{
    struct tree *tree = counted_changeable(shared->tree);
    if (!tree || search->count == 0)
        return NO_ID;
    bool *best = seeking.is_first ? search_best(search, tree->view) : NULL;
    const uint32_t function = tree_node(tree, shared->node)->function;
    uint32_t found = NO_ID;
    if (best)
        found = function != NO_ID && best[function]
                    ? shared->node
                    : tree_find(tree, shared->node, best, seeking.is_backward);
    free(best);
    return found != NO_ID ? found : tree_find(tree, shared->node, search->functions, seeking.is_backward);
}

struct tree_mark shared_tree_save(const struct shared_tree *shared)
{
    struct tree_mark mark = {shared->way, top_function(shared)};
    if (shared->tree)
        tree_path(counted_thing(shared->tree), shared->node, &mark.path);
    return mark;
}

void shared_tree_restore(struct shared_tree *shared, const struct view *view, uint32_t selected,
                         const struct tree_mark *mark)
{
    if (shared->way != mark->way || top_function(shared) != mark->start)
        start_anew(shared);
    shared->way = mark->way;
    shared->is_rerooted = mark->start != NO_ID;
    shared->start = mark->start;
    shared->selection = selected;
    if (shared->tree || plant(shared, view))
        follow_path(shared, &mark->path);
}
