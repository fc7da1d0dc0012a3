/* An estimated tree. Arcs say what a function spends in each callee over the whole run, not on one path,
 * so a node that holds only a part of its function's cost shares that out in those proportions. A cycle is
 * entered as a whole, and no function appears below itself. */
#include "core/query/bodies.h"

#include "core/base/sort.h"
#include "core/query/cycles.h"

static const struct function_totals *totals_of(const struct tree *tree, uint32_t function)
{
    return &tree->view->totals->functions[function];
}

static struct cost in_proportion(struct cost cost, struct cost part, struct cost whole)
{
    for (int side = 0; side < SIDES; side++)
        cost.on[side] =
            whole.on[side] == 0 ? 0 * cost.on[side] : cost.on[side] * (part.on[side] / whole.on[side]);
    return cost;
}

/* Going up from a member, the callers are those of its whole cycle. Going down, each has its own callees. */
static bool speaks_for_cycle(const struct tree *tree, uint32_t function)
{
    return tree->way == CALLERS &&
           is_cycle(tree->view->profile, cycle_or_self(tree->view->profile, function));
}

static uint32_t first_source(const struct tree *tree, uint32_t function)
{
    return speaks_for_cycle(tree, function) ? tree->cycles->next[cycle_or_self(tree->view->profile, function)]
                                            : function;
}

static uint32_t next_source(const struct tree *tree, uint32_t function)
{
    return tree->way == CALLERS ? tree->cycles->next[function] : NO_ID;
}

static bool has_outer_arc(const struct tree *tree, uint32_t function, enum direction way)
{
    for (uint32_t i = 0; i < totals_arc_count(tree->view->totals, function, way); i++)
        if (!arc_is_inner(tree->view->profile, totals_arc(tree->view->totals, function, way, i)))
            return true;
    return false;
}

/* What a child is given, before its parent's part of that is worked out. */
struct portion {
    struct cost total;
    uint8_t estimated, guessed; /* bits of sides: see arc_estimates and arc_guessed_sides */
};

static struct portion total_portion(const struct tree *tree, uint32_t function)
{
    return (struct portion){totals_of(tree, function)->total, function_estimates(tree->view, function).total};
}

static void add_child(struct tree *tree, uint32_t node, uint32_t function, struct portion portion)
{
    struct tree_node *child = tree_sprout(tree, node, function);
    child->total = cost_sum(child->total, portion.total);
    child->estimated.total |= portion.estimated;
    child->guessed_sides |= portion.guessed;
    child->has_children = is_cycle(tree->view->profile, function) || speaks_for_cycle(tree, function) ||
                          has_outer_arc(tree, function, tree->way);
}

/* Marks all that can be reached from the marked functions on the list, which it uses up. */
static void spread(const struct tree *tree, id_list *pending, uint8_t *reached, enum direction way,
                   struct task *task)
{
    const struct totals *totals = tree->view->totals;
    while (pending->count && !task->is_cancelled) {
        const uint32_t function = pending->items[--pending->count];
        const uint32_t arcs = totals_arc_count(totals, function, way);
        /* Past its arcs, a member leads to its cycle and the next member, and a cycle to its first. */
        const uint32_t fellows[] = {profile_function(tree->view->profile, function)->cycle,
                                    tree->cycles->next[function]};
        for (uint32_t i = 0; i < arcs + COUNT_OF(fellows) && task_goes_on(task, 1); i++) {
            const uint32_t next =
                i < arcs ? arc_far_end(totals_arc(totals, function, way, i), way) : fellows[i - arcs];
            if (next != NO_ID && !reached[next]) {
                reached[next] = true;
                array_push(pending, next);
            }
        }
    }
}

static void add_top(struct tree *tree, uint32_t function, id_list *pending, uint8_t *reached,
                    struct task *task)
{
    add_child(tree, TREE_ROOT, function, total_portion(tree, function));
    reached[function] = true;
    array_push(pending, function);
    spread(tree, pending, reached, CALLEES, task);
}

/* The functions that nothing calls, and then the largest of any ring that those do not reach. */
static void add_roots(struct tree *tree, struct task *task)
{
    const struct profile *profile = tree->view->profile;
    uint8_t *reached = alloc_zeroed(profile->functions.count, 1);
    id_list pending = {0};
    keyed_list others = {0};
    for (uint32_t i = 0; i < profile->functions.count && task_goes_on(task, 1); i++) {
        if (view_hides(tree->view, i))
            continue;
        if (!is_cycle(profile, cycle_or_self(profile, i)) && !has_outer_arc(tree, i, CALLERS))
            add_top(tree, i, &pending, reached, task);
        else if (cycle_or_self(profile, i) == i)
            array_push(&others, (struct keyed){key_descending(cost_weight(totals_of(tree, i)->total)), i});
    }
    sort_keyed_in_task(others.items, others.count, task);
    for (uint32_t i = 0; i < others.count && task_goes_on(task, 1); i++)
        if (!reached[others.items[i].id])
            add_top(tree, others.items[i].id, &pending, reached, task);
    free(others.items);
    free(pending.items);
    free(reached);
}

static void grow_root(struct tree *tree, struct task *task)
{
    tree->cycles = cycle_members_new(tree->view->profile);
    tree->nodes.items[TREE_ROOT].total = tree->view->metric->total;
    if (tree->start != NO_ID) {
        tree->nodes.items[TREE_ROOT].total = totals_of(tree, tree->start)->total;
        add_child(tree, TREE_ROOT, tree->start, total_portion(tree, tree->start));
    } else if (tree->way == CALLEES) {
        add_roots(tree, task);
    } else {
        for (uint32_t i = 0; i < tree->view->profile->functions.count && task_goes_on(task, 1); i++)
            if (view_lists(tree->view, i))
                add_child(tree, TREE_ROOT, i,
                          (struct portion){totals_of(tree, i)->self, function_estimates(tree->view, i).self});
    }
}

static void mark_path(struct tree *tree, uint32_t node, uint32_t mark)
{
    for (; node != TREE_ROOT; node = tree_node(tree, node)->parent)
        tree->child_of[tree_node(tree, node)->function] = mark;
}

static void add_neighbours(struct tree *tree, uint32_t node, struct task *task)
{
    const struct profile *profile = tree->view->profile;
    const struct totals *totals = tree->view->totals;
    /* No child has the root's number, so it can mark the functions that are above. */
    mark_path(tree, node, TREE_ROOT);
    task_goes_on(task, tree_node(tree, node)->depth);
    for (uint32_t from = first_source(tree, tree_node(tree, node)->function);
         from != NO_ID && task_goes_on(task, 1); from = next_source(tree, from)) {
        for (uint32_t i = 0; i < totals_arc_count(totals, from, tree->way) && task_goes_on(task, 1); i++) {
            const struct arc_totals *arc = totals_arc(totals, from, tree->way, i);
            const uint32_t to = tree->way == CALLEES ? cycle_or_self(profile, arc->callee) : arc->caller;
            if (!arc_is_inner(profile, arc) && tree->child_of[to] != TREE_ROOT)
                add_child(tree, node, to,
                          (struct portion){arc->total, arc_estimates(tree->view, arc).total,
                                           arc_guessed_sides(tree->view, arc)});
        }
    }
    mark_path(tree, node, NO_ID);
}

/* What the children's figures are parts of. Where recursion makes them add up to more than the function's
 * total, it is their sum, so that they never pass their parent. */
static struct cost whole_of(const struct tree *tree, uint32_t function, uint32_t first_child)
{
    const struct profile *profile = tree->view->profile;
    struct cost whole =
        totals_of(tree, tree->way == CALLERS ? cycle_or_self(profile, function) : function)->total;
    for (int side = 0; side < SIDES; side++) {
        double sum = 0;
        for (uint32_t i = first_child; i < tree->nodes.count; i++)
            sum += known_or(tree_node(tree, i)->total.on[side], 0);
        /* gprof rounds each figure, so a little over is not recursion. */
        if (!(sum <= whole.on[side] * 1.05))
            whole.on[side] = sum;
    }
    return whole;
}

/* Sums of the same figures in another order can differ a little. */
static bool is_same(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(b);
}

/* A child is as sure as its arc if the parent holds all that the arcs describe, and as sure as its parent if
 * it takes all of that. Otherwise it is an estimate, unless one of the two is known to be nothing. */
static bool is_estimate(const struct tree_node *parent, const struct tree_node *child, double whole, int side)
{
    const bool parent_is = parent->estimated.total & SIDE_BIT(side);
    const bool arc_is = child->estimated.total & SIDE_BIT(side);
    if (!is_known(parent->total.on[side]))
        return false;
    if (parent->whole_sides & SIDE_BIT(side) && is_same(parent->total.on[side], whole))
        return arc_is;
    if ((!parent_is && parent->total.on[side] == 0) || (!arc_is && child->total.on[side] == 0))
        return false;
    const bool takes_all = !(child->guessed_sides & SIDE_BIT(side)) && is_same(child->total.on[side], whole);
    return parent_is || !takes_all;
}

static void share_out(struct tree *tree, uint32_t node, uint32_t first_child, struct task *task)
{
    const struct tree_node *parent = tree_node(tree, node);
    const bool as_given =
        parent->depth == 1 &&
        (tree->way == CALLEES || (tree->start != NO_ID && !speaks_for_cycle(tree, parent->function)));
    if (as_given || task->is_cancelled)
        return;
    const struct cost whole = whole_of(tree, parent->function, first_child);
    for (struct tree_node *child = tree->nodes.items + first_child;
         child < tree->nodes.items + tree->nodes.count && task_goes_on(task, 1); child++) {
        uint8_t estimated = 0;
        for (int side = 0; side < SIDES; side++)
            if (is_estimate(parent, child, whole.on[side], side))
                estimated |= SIDE_BIT(side);
        child->estimated.total = estimated;
        child->total = in_proportion(child->total, parent->total, whole);
    }
}

static bool is_whole(const struct tree *tree, const struct tree_node *node, int side)
{
    if (node->depth == 1 && (tree->way == CALLEES || tree->start != NO_ID))
        return true;
    if (!is_same(node->total.on[side], totals_of(tree, node->function)->total.on[side]))
        return false;
    /* Going down, a sole caller passes on everything, however unsure its size. */
    if (tree->way == CALLEES && !(node->guessed_sides & SIDE_BIT(side)) &&
        tree_node(tree, node->parent)->whole_sides & SIDE_BIT(side))
        return true;
    return !((node->estimated.total | function_estimates(tree->view, node->function).total) & SIDE_BIT(side));
}

static void add_self(const struct tree *tree, struct tree_node *node)
{
    if (is_cycle(tree->view->profile, node->function))
        return;
    const struct function_totals *own = totals_of(tree, node->function);
    node->self = node->depth == 1 ? own->self : in_proportion(own->self, node->total, own->total);
    node->estimated.self = function_estimates(tree->view, node->function).self;
    for (int side = 0; side < SIDES; side++) {
        if (node->whole_sides & SIDE_BIT(side) || known_or(own->self.on[side], 0) == 0)
            continue;
        const bool follows_total = node->total.on[side] == 0 || own->self.on[side] == own->total.on[side];
        if (!follows_total || node->estimated.total & SIDE_BIT(side))
            node->estimated.self |= SIDE_BIT(side);
    }
}

static void add_members(struct tree *tree, uint32_t node, struct task *task)
{
    for (uint32_t member = tree->cycles->next[tree_node(tree, node)->function];
         member != NO_ID && task_goes_on(task, 1); member = tree->cycles->next[member])
        add_child(tree, node, member, total_portion(tree, member));
}

void tree_arcs_grow(struct tree *tree, uint32_t node, struct way_down way, struct task *task)
{
    (void)way;
    const uint32_t first_child = tree->nodes.count;
    if (node == TREE_ROOT) {
        grow_root(tree, task);
    } else {
        if (tree->way == CALLEES && is_cycle(tree->view->profile, tree_node(tree, node)->function))
            add_members(tree, node, task);
        else
            add_neighbours(tree, node, task);
        share_out(tree, node, first_child, task);
    }
    for (uint32_t i = first_child; i < tree->nodes.count && task_goes_on(task, 1); i++) {
        struct tree_node *child = &tree->nodes.items[i];
        for (int side = 0; side < SIDES; side++)
            if (is_whole(tree, child, side))
                child->whole_sides |= SIDE_BIT(side);
        add_self(tree, child);
    }
    if (tree_order_children(tree, first_child, task))
        tree_adopt_children(tree, node, first_child);
}

/* Marks each function below which a wanted one may lie. */
uint8_t *tree_arcs_mark(const struct tree *tree, const bool *wanted, struct task *task)
{
    const uint32_t count = tree->view->profile->functions.count;
    uint8_t *reached = alloc_zeroed(count, 1);
    id_list pending = {0};
    for (uint32_t i = 0; i < count; i++)
        if (wanted[i])
            array_push(&pending, i);
    spread(tree, &pending, reached, direction_reversed(tree->way), task);
    free(pending.items);
    return reached;
}

bool tree_arcs_may_lead(struct tree_search *search, uint32_t node)
{
    return search->marks[tree_node(search->tree, node)->function];
}
