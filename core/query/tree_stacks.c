/* An exact tree. A node is a range of cursors, one for each sample that passes through it, and growing it
 * sorts that range by the next function. The sort is stable, so samples are always read in order. */
#include "core/query/tree_bodies.h"

enum { PREFETCH_DISTANCE = 32 };

/* It carries all that growing needs. A node's samples are scattered, so each look-up would miss the cache. */
struct tree_cursor {
    double value;
    uint32_t next; /* a place in the profile's stacks, while any frames are left */
    uint32_t left : 31;
    uint32_t side : 1;
};

/* What a cursor passed when it last moved. */
struct passed {
    uint32_t function : 31; /* or NOTHING */
    uint32_t has_more : 1;
};

enum { NOTHING = INT32_MAX };

struct growth {
    const struct tree *tree;
    uint32_t first, wanted;
    struct passed *passed;
};

static inline uint32_t next_frame(const struct tree *tree, const struct tree_cursor *cursor)
{
    return tree->view->profile->stacks.items[cursor->next];
}

static inline void step(const struct tree *tree, struct tree_cursor *cursor)
{
    cursor->next = tree->way == CALLEES ? cursor->next + 1 : cursor->next - 1;
    cursor->left--;
}

/* Moves up to the next function that is not hidden, and that is `wanted` unless that is NO_ID. */
static inline uint32_t seek(const struct tree *tree, struct tree_cursor *cursor, uint32_t wanted)
{
    for (; cursor->left; step(tree, cursor)) {
        const uint32_t function = tree->view->frame_functions[next_frame(tree, cursor)];
        if (wanted == NO_ID ? function != NO_ID : function == wanted)
            return function;
    }
    return NOTHING;
}

static void move_cursors(void *context, unsigned part, struct range cursors)
{
    (void)part;
    const struct growth *growth = context;
    const struct tree *tree = growth->tree;
    for (uint32_t i = cursors.begin; i < cursors.end; i++) {
        const struct tree_cursor *ahead = &tree->cursors[MIN_OF(i + PREFETCH_DISTANCE, cursors.end - 1)];
        if (ahead->left)
            __builtin_prefetch(&tree->view->profile->stacks.items[ahead->next]);
        struct tree_cursor cursor = tree->cursors[i];
        const uint32_t function = seek(tree, &cursor, growth->wanted);
        if (function != NOTHING)
            step(tree, &cursor);
        growth->passed[i - growth->first] =
            (struct passed){function & NOTHING, seek(tree, &cursor, NO_ID) != NOTHING};
        tree->cursors[i] = cursor;
    }
}

static struct tree_cursor first_cursor(const struct tree *tree, uint32_t sample)
{
    const struct profile *profile = tree->view->profile;
    const uint32_t begin = profile->stack_starts.items[sample], end = profile->stack_starts.items[sample + 1];
    return (struct tree_cursor){.value = tree->view->metric->values.items[sample],
                                .next = tree->way == CALLEES ? begin : end - 1,
                                .left = (end - begin) & INT32_MAX,
                                .side = profile_side(profile, sample) & 1};
}

static void plant(struct tree *tree)
{
    const uint32_t samples = profile_sample_count(tree->view->profile);
    struct range *cursors = &tree->nodes.items[TREE_ROOT].cursors;
    tree->cursors = alloc(samples, sizeof *tree->cursors);
    for (uint32_t i = 0; i < samples; i++)
        if (view_keeps(tree->view, i))
            tree->cursors[cursors->end++] = first_cursor(tree, i);
}

/* Leaves in each child's cursors.end how many it will have. */
static void add_up_children(struct tree *tree, uint32_t node, struct range cursors,
                            const struct passed *passed)
{
    for (uint32_t i = cursors.begin; i < cursors.end; i++, passed++) {
        const struct tree_cursor cursor = tree->cursors[i];
        if (passed->function == NOTHING) {
            if (tree->start == NO_ID)
                tree->nodes.items[node].self.on[cursor.side] += cursor.value;
            continue;
        }
        struct tree_node *child = tree_sprout(tree, node, passed->function);
        child->total.on[cursor.side] += cursor.value;
        if (passed->has_more)
            child->cursors.end++;
        else
            child->self.on[cursor.side] += cursor.value;
    }
}

static void share_out_cursors(struct tree *tree, uint32_t first_child, struct range cursors,
                              const struct passed *passed)
{
    uint32_t end = cursors.begin;
    for (struct tree_node *child = tree->nodes.items + first_child;
         child < tree->nodes.items + tree->nodes.count; child++) {
        const uint32_t count = child->cursors.end;
        child->has_children = count > 0;
        child->cursors = (struct range){end, end};
        end += count;
    }
    const uint32_t count = cursors.end - cursors.begin;
    struct tree_cursor *unsorted = alloc(count, sizeof *unsorted);
    memcpy(unsorted, tree->cursors + cursors.begin, count * sizeof *unsorted);
    for (uint32_t i = 0; i < count; i++)
        if (passed[i].has_more)
            tree->cursors[tree->nodes.items[tree->child_of[passed[i].function]].cursors.end++] = unsorted[i];
    free(unsorted);
}

void tree_grow_from_stacks(struct tree *tree, uint32_t node)
{
    if (node == TREE_ROOT)
        plant(tree);
    const struct range cursors = tree_node(tree, node)->cursors;
    const uint32_t first_child = tree->nodes.count;
    struct growth growth = {tree, cursors.begin, node == TREE_ROOT ? tree->start : NO_ID,
                            alloc_zeroed(cursors.end - cursors.begin, sizeof *growth.passed)};
    parallel_for(cursors, move_cursors, &growth, NULL);
    add_up_children(tree, node, cursors, growth.passed);
    share_out_cursors(tree, first_child, cursors, growth.passed);
    free(growth.passed);
    if (node != TREE_ROOT)
        return;
    struct tree_node *root = &tree->nodes.items[TREE_ROOT];
    root->total = root->self;
    for (uint32_t i = first_child; i < tree->nodes.count; i++)
        root->total = cost_sum(root->total, tree_node(tree, i)->total);
}

bool tree_stacks_hold(const struct tree *tree, uint32_t node, const uint8_t *frame_marks)
{
    const struct tree_node *at = tree_node(tree, node);
    /* Its cursors have moved on into its children, which will be asked in their turn. */
    if (at->is_grown)
        return true;
    for (uint32_t i = at->cursors.begin; i < at->cursors.end; i++)
        for (struct tree_cursor cursor = tree->cursors[i]; cursor.left; step(tree, &cursor))
            if (frame_marks[next_frame(tree, &cursor)])
                return true;
    return false;
}
