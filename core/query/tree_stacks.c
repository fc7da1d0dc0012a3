/* An exact tree. A node is a range of cursors, one for each sample that passes through it, and growing it
 * sorts that range by the next function. The sort is stable, so samples are always read in order. */
#include "core/query/bodies.h"

#include <assert.h>

#include "core/query/samples.h"

enum { PREFETCH_DISTANCE = 32, STEPS_PER_CURSOR = 2 };

/* It carries all that growing needs. A node's samples are scattered, so each look-up would miss the cache. */
struct tree_cursor {
    double value;
    uint32_t next; /* a position in the profile's stacks, while any frames are left */
    uint32_t left : 31;
    uint32_t side : 1;
};

enum { NOTHING = INT32_MAX };

/* What a cursor passed when it moved. */
struct passed {
    uint32_t function : 31; /* or NOTHING */
    uint32_t has_more : 1;
};

/* The tree's own cursors stay as they are until nothing can be cancelled any more. */
struct growth {
    struct tree *tree;
    uint32_t node, first_child;
    uint32_t wanted; /* the only child that there may be, or NO_ID */
    struct range cursors;
    struct tree_cursor *moved; /* for each of those */
    struct passed *passed;     /* likewise */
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

static void move_cursors(void *context, unsigned part, struct range cursors, struct task *task)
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
        growth->passed[i - growth->cursors.begin] =
            (struct passed){function & NOTHING, seek(tree, &cursor, NO_ID) != NOTHING};
        growth->moved[i - growth->cursors.begin] = cursor;
        if (!task_goes_on(task, (uint32_t)(tree->cursors[i].left - cursor.left)))
            return;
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

static void plant(struct tree *tree, struct task *task)
{
    const uint32_t samples = profile_sample_count(tree->view->profile);
    struct range *cursors = &tree->nodes.items[TREE_ROOT].cursors;
    tree->cursors = alloc(samples, sizeof *tree->cursors);
    for (uint32_t i = 0; i < samples && task_goes_on(task, 1); i++)
        if (view_keeps(tree->view, i))
            tree->cursors[cursors->end++] = first_cursor(tree, i);
}

/* Leaves in each child's cursors.end how many it will have. */
static void add_up_children(const struct growth *growth, struct task *task)
{
    struct tree *tree = growth->tree;
    for (uint32_t i = 0; i < range_length(growth->cursors) && task_goes_on(task, 1); i++) {
        const struct tree_cursor cursor = growth->moved[i];
        const struct passed passed = growth->passed[i];
        if (passed.function == NOTHING) {
            if (tree->start == NO_ID)
                tree->nodes.items[growth->node].self.on[cursor.side] += cursor.value;
            continue;
        }
        struct tree_node *child = tree_sprout(tree, growth->node, passed.function);
        child->total.on[cursor.side] += cursor.value;
        if (passed.has_more)
            child->cursors.end++;
        else
            child->self.on[cursor.side] += cursor.value;
    }
}

static void share_out_cursors(const struct growth *growth)
{
    struct tree *tree = growth->tree;
    uint32_t end = growth->cursors.begin;
    for (uint32_t i = growth->first_child; i < tree->nodes.count; i++) {
        struct tree_node *child = &tree->nodes.items[i];
        const uint32_t count = child->cursors.end;
        child->has_children = count > 0;
        child->cursors = (struct range){end, end};
        end += count;
        if (count > 0)
            tree->child_of[child->function] = i; /* it has moved since it sprouted */
    }
    assert(end <= growth->cursors.end);
    struct tree_cursor *cursors = tree->cursors;
    struct tree_node *nodes = tree->nodes.items;
    const uint32_t *child_of = tree->child_of, count = range_length(growth->cursors);
    for (uint32_t i = 0; i < count; i++)
        if (growth->passed[i].has_more)
            cursors[nodes[child_of[growth->passed[i].function]].cursors.end++] = growth->moved[i];
}

static void add_up_root(struct tree *tree, struct task *task)
{
    struct tree_node *root = &tree->nodes.items[TREE_ROOT];
    root->total = root->self;
    for (uint32_t i = TREE_ROOT + 1; i < tree->nodes.count && task_goes_on(task, 1); i++)
        root->total = cost_sum(root->total, tree_node(tree, i)->total);
}

void tree_stacks_grow(struct tree *tree, uint32_t node, struct task *task)
{
    if (node == TREE_ROOT)
        plant(tree, task);
    struct growth growth = {tree, node, tree->nodes.count, node == TREE_ROOT ? tree->start : NO_ID,
                            tree_node(tree, node)->cursors};
    const uint32_t count = range_length(growth.cursors);
    growth.moved = alloc(count, sizeof *growth.moved);
    growth.passed = alloc(count, sizeof *growth.passed);
    const unsigned parts = parallel_parts(task, (uint64_t)count * STEPS_PER_CURSOR, 0);
    parallel_run((struct parallel_loop){growth.cursors, parts, move_cursors, &growth}, task);
    add_up_children(&growth, task);
    if (node == TREE_ROOT)
        add_up_root(tree, task);
    if (tree_order_children(tree, growth.first_child, task))
        share_out_cursors(&growth);
    free(growth.moved);
    free(growth.passed);
}

uint8_t *tree_stacks_mark(const struct tree *tree, const bool *wanted, struct task *task)
{
    (void)task;
    return marks_by_frame(tree->view->profile, wanted);
}

/* Whether a wanted frame lies ahead of the cursor. If so, the way to it becomes the search's lead. */
static bool look_ahead(struct tree_search *search, struct tree_cursor cursor)
{
    const uint32_t from = cursor.next, frames = cursor.left;
    while (cursor.left && !search->marks[next_frame(search->tree, &cursor)])
        step(search->tree, &cursor);
    task_goes_on(search->task, frames - cursor.left);
    if (cursor.left)
        search->lead = (struct range){MIN_OF(from, cursor.next), MAX_OF(from, cursor.next) + 1};
    return cursor.left;
}

bool tree_stacks_may_lead(struct tree_search *search, uint32_t node)
{
    const struct tree *tree = search->tree;
    const struct range cursors = tree_node(tree, node)->cursors;
    /* Its cursors have moved on into its children, which will be asked in their turn. */
    if (tree_node(tree, node)->is_grown)
        return true;
    /* Without the lead, a deep stack would be read again for each node on the way down it. */
    for (uint32_t i = cursors.begin; i < cursors.end; i++)
        if (tree->cursors[i].next >= search->lead.begin && tree->cursors[i].next < search->lead.end)
            return true;
    for (uint32_t i = cursors.begin; i < cursors.end && !search->task->is_cancelled; i++)
        if (look_ahead(search, tree->cursors[i]))
            return true;
    return false;
}
