/* An exact tree. A node is a range of cursors, one for each sample that passes through it, and growing it
 * sorts that range by the next function. The sort is stable, so samples are always read in order.
 *
 * Most of the time goes on fetching each sample's stack from memory. So where it is known which way the tree
 * will be followed, each cursor moves on for as long as it keeps to that, and all the levels grow at once. */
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
    uint32_t level; /* how many functions of the way down it had passed before */
};

/* The tree's own cursors stay as they are until nothing can be cancelled any more. */
struct growth {
    struct tree *tree;
    struct way_down way;
    uint32_t wanted; /* the only child that there may be, or NO_ID */
    struct range cursors;
    struct tree_cursor *moved; /* for each of those */
    struct passed *passed; /* likewise; once a level has grown, each has its node in place of its function */

    uint32_t *by_level; /* those cursors' numbers, or NULL if there is only one level */
    struct level *levels;
    uint32_t end; /* of the cursors that have been given to some child */
};

struct level {
    struct range cursors; /* in `by_level` */
    struct cost deeper;   /* of the cursors that went further */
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

static inline struct passed move(const struct growth *growth, struct tree_cursor *cursor)
{
    const struct tree *tree = growth->tree;
    uint32_t function = seek(tree, cursor, growth->wanted);
    for (uint32_t level = 0;; level++) {
        if (function == NOTHING)
            return (struct passed){NOTHING, false, level};
        step(tree, cursor);
        const uint32_t next = seek(tree, cursor, NO_ID);
        if (next == NOTHING || level == growth->way.count || function != growth->way.functions[level])
            return (struct passed){function & NOTHING, next != NOTHING, level};
        function = next;
    }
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
        growth->passed[i - growth->cursors.begin] = move(growth, &cursor);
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

static void sort_by_level(struct growth *growth)
{
    const uint32_t count = range_length(growth->cursors), last = growth->way.count;
    struct level *levels = growth->levels = alloc_zeroed((size_t)last + 1, sizeof *levels);
    if (last == 0) {
        levels[0].cursors.end = count;
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t level = growth->passed[i].level;
        levels[level].cursors.end++;
        if (level > 0)
            levels[level - 1].deeper.on[growth->moved[i].side] += growth->moved[i].value;
    }
    for (uint32_t level = 0, end = 0; level <= last; level++) {
        const uint32_t length = levels[level].cursors.end;
        levels[level].cursors = (struct range){end, end};
        end += length;
    }
    for (uint32_t level = last; level > 0; level--)
        levels[level - 1].deeper = cost_sum(levels[level - 1].deeper, levels[level].deeper);
    growth->by_level = alloc(count, sizeof *growth->by_level);
    for (uint32_t i = 0; i < count; i++)
        growth->by_level[levels[growth->passed[i].level].cursors.end++] = i;
}

static inline uint32_t nth_cursor(const struct growth *growth, uint32_t nth)
{
    return growth->by_level ? growth->by_level[nth] : nth;
}

/* Leaves in each child's cursors.end how many it will have. */
static void add_up_children(const struct growth *growth, uint32_t node, struct range cursors,
                            struct task *task)
{
    struct tree *tree = growth->tree;
    for (uint32_t nth = cursors.begin; nth < cursors.end && task_goes_on(task, 1); nth++) {
        const struct tree_cursor cursor = growth->moved[nth_cursor(growth, nth)];
        const struct passed passed = growth->passed[nth_cursor(growth, nth)];
        if (passed.function == NOTHING) {
            if (tree->start == NO_ID)
                tree->nodes.items[node].self.on[cursor.side] += cursor.value;
            continue;
        }
        struct tree_node *child = tree_sprout(tree, node, passed.function);
        child->total.on[cursor.side] += cursor.value;
        if (passed.has_more)
            child->cursors.end++;
        else
            child->self.on[cursor.side] += cursor.value;
    }
}

static void make_room_for_cursors(struct growth *growth, uint32_t first_child, struct range cursors)
{
    struct tree *tree = growth->tree;
    for (uint32_t i = first_child; i < tree->nodes.count; i++) {
        struct tree_node *child = &tree->nodes.items[i];
        const uint32_t count = child->cursors.end;
        child->has_children |= count > 0;
        child->cursors = (struct range){growth->end, growth->end};
        growth->end += count;
        if (child->has_children)
            tree->child_of[child->function] = i; /* it has moved since it sprouted */
    }
    assert(growth->end <= growth->cursors.end);
    for (uint32_t nth = cursors.begin; nth < cursors.end; nth++) {
        struct passed *passed = &growth->passed[nth_cursor(growth, nth)];
        if (passed->has_more)
            passed->function = tree->child_of[passed->function] & NOTHING;
    }
}

static void share_out_cursors(const struct growth *growth)
{
    struct tree_cursor *cursors = growth->tree->cursors;
    struct tree_node *nodes = growth->tree->nodes.items;
    const uint32_t count = range_length(growth->cursors);
    for (uint32_t i = 0; i < count; i++)
        if (growth->passed[i].has_more)
            cursors[nodes[growth->passed[i].function].cursors.end++] = growth->moved[i];
}

static void add_up_root(struct tree *tree, struct task *task)
{
    struct tree_node *root = &tree->nodes.items[TREE_ROOT];
    root->total = root->self;
    for (uint32_t i = TREE_ROOT + 1; i < tree->nodes.count && task_goes_on(task, 1); i++)
        root->total = cost_sum(root->total, tree_node(tree, i)->total);
}

/* Returns the child by which the way goes on, or NO_ID if no stack does. */
static uint32_t grow_level(struct growth *growth, uint32_t node, uint32_t number, struct task *task)
{
    struct tree *tree = growth->tree;
    const struct level level = growth->levels[number];
    const uint32_t first_child = tree->nodes.count;
    const bool goes_on = level.cursors.end < range_length(growth->cursors);
    add_up_children(growth, node, level.cursors, task);
    if (goes_on) {
        struct tree_node *child = tree_sprout(tree, node, growth->way.functions[number]);
        child->total = cost_sum(child->total, level.deeper);
        child->has_children = true;
    }
    if (node == TREE_ROOT)
        add_up_root(tree, task);
    if (!tree_order_children(tree, first_child, task))
        return NO_ID;
    make_room_for_cursors(growth, first_child, level.cursors);
    const uint32_t next = goes_on ? tree->child_of[growth->way.functions[number]] : NO_ID;
    tree_adopt_children(tree, node, first_child);
    return next;
}

/* The stack of a sample that is picked blindly most likely goes the way that most do. */
static id_list pick_way(const struct tree *tree, struct range cursors, uint32_t most)
{
    id_list functions = {0};
    struct tree_cursor cursor = tree->cursors[cursors.begin + range_length(cursors) / 2];
    array_reserve(&functions, MIN_OF(most, cursor.left));
    for (uint32_t function; functions.count < most && (function = seek(tree, &cursor, NO_ID)) != NOTHING;
         step(tree, &cursor))
        functions.items[functions.count++] = function;
    return functions;
}

void tree_stacks_grow(struct tree *tree, uint32_t node, struct way_down way, struct task *task)
{
    if (node == TREE_ROOT)
        plant(tree, task);
    const struct range cursors = tree_node(tree, node)->cursors;
    id_list picked = {0};
    if (!way.functions && way.count) {
        assert(node != TREE_ROOT);
        picked = pick_way(tree, cursors, way.count);
        way = (struct way_down){picked.items, picked.count};
    }
    struct growth growth = {tree, way, node == TREE_ROOT ? tree->start : NO_ID, cursors,
                            .end = cursors.begin};
    const uint32_t count = range_length(cursors);
    growth.moved = alloc(count, sizeof *growth.moved);
    growth.passed = alloc(count, sizeof *growth.passed);
    const unsigned parts = parallel_parts(task, (uint64_t)count * STEPS_PER_CURSOR, 0);
    if (parallel_run((struct parallel_loop){cursors, parts, move_cursors, &growth}, task))
        sort_by_level(&growth);
    for (uint32_t level = 0; node != NO_ID && !task->is_cancelled; level++)
        node = grow_level(&growth, node, level, task);
    if (!task->is_cancelled)
        share_out_cursors(&growth);
    free(growth.moved);
    free(growth.passed);
    free(growth.by_level);
    free(growth.levels);
    free(picked.items);
}

uint8_t *tree_stacks_mark(const struct tree *tree, const bool *wanted, struct task *task)
{
    (void)task;
    return view_mark_frames(tree->view, wanted);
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
