#include "core/query/tree_walk.h"

#include "core/base/ids.h"

enum { BATCH_NODES = 1 << 14, STEPS_PER_NODE = 8 };

/* The two jobs of a round. The first is the calling thread's. */
enum { VISITING, GROWING, JOBS };

typedef ARRAY(struct tree_node) batch;

struct grower {
    struct tree *tree;
    struct tree_visitor visitor;
    uint32_t next; /* the node to grow, or NO_ID after the last */
    /* For each depth: how many nodes there were once the one on the way to `next` had grown. */
    id_list needed;
    batch grown;
};

struct walk {
    struct grower grower;
    const struct tree_visitor *visitor;
    batch to_visit;
    bool is_stopped;
};

static void grow_next(struct grower *grower, struct task *task)
{
    struct tree *tree = grower->tree;
    const struct tree_visitor *visitor = &grower->visitor;
    const uint32_t node = grower->next;
    const bool opens =
        node == TREE_ROOT || !visitor->opens || visitor->opens(visitor->context, tree_node(tree, node));
    const struct range children =
        opens ? tree_children_and_more(tree, node, NO_ID, task) : (struct range){0, 0};
    array_push(&grower->grown, *tree_node(tree, node));
    if (!opens)
        array_last(&grower->grown).is_grown = false; /* it may have grown with its parent */
    *ids_at(&grower->needed, tree_node(tree, node)->depth) = tree->nodes.count;
    const uint32_t next = range_length(children) > 0 ? children.begin : tree_past(tree, node);
    grower->next = next == TREE_ROOT ? NO_ID : next;
    /* Whatever has grown since its parent did is of subtrees that are done. */
    if (next != TREE_ROOT)
        tree->nodes.count = grower->needed.items[tree_node(tree, next)->depth - 1];
}

static void grow_batch(struct walk *walk, struct task *task)
{
    /* A copy, since the calling thread writes all the while to the cache lines around the original. */
    struct grower grower = walk->grower;
    grower.grown.count = 0;
    while (grower.grown.count < BATCH_NODES && grower.next != NO_ID && task_goes_on(task, STEPS_PER_NODE))
        grow_next(&grower, task);
    walk->grower = grower;
}

static void visit_batch(struct walk *walk, struct task *task)
{
    const struct tree_visitor *visitor = walk->visitor;
    for (uint32_t i = 0; i < walk->to_visit.count && !walk->is_stopped && task_goes_on(task, STEPS_PER_NODE);
         i++)
        walk->is_stopped = !visitor->visit(visitor->context, &walk->to_visit.items[i]);
}

static void do_jobs(void *context, unsigned part, struct range jobs, struct task *task)
{
    (void)part;
    if (jobs.begin == VISITING)
        visit_batch(context, task);
    if (jobs.end > GROWING)
        grow_batch(context, task);
}

bool tree_walk(struct tree *tree, const struct tree_visitor *visitor)
{
    struct task task = view_task(tree->view, "writing");
    struct walk walk = {{tree, *visitor, TREE_ROOT}, visitor};
    do {
        const uint64_t steps = walk.grower.next == NO_ID ? 0 : (uint64_t)walk.to_visit.count * STEPS_PER_NODE;
        const unsigned parts = parallel_parts(&task, steps, 0);
        parallel_run(
            (struct parallel_loop){
                {VISITING, JOBS}, MIN_OF(parts, JOBS), do_jobs, &walk, .is_in_order = true},
            &task);
        const batch visited = walk.to_visit;
        walk.to_visit = walk.grower.grown;
        walk.grower.grown = visited;
    } while (walk.to_visit.count > 0 && !walk.is_stopped && !task.is_cancelled);
    free(walk.grower.needed.items);
    free(walk.grower.grown.items);
    free(walk.to_visit.items);
    return !task.is_cancelled;
}
