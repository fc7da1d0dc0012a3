/* Finds a function's heaviest place in an estimated tree. Each arc carries a part of its callee's cost, and a
 * path the product of those. So the search goes up from the function, always along the path that still
 * carries most, and the first root that it meets is the answer. A cycle is entered as a whole, as in the
 * tree. */
#include "core/query/bodies.h"

#include "core/base/heap.h"
#include "core/base/id_map.h"
#include "core/query/cycles.h"

/* An arc without a cost is still a way there. */
static const double LEAST_PART = 1e-12;

struct step {
    uint32_t function;
    uint32_t below; /* the step that it was reached from, or NO_ID */
    double carried; /* the logarithm of the part, which a long path would otherwise round to nothing */
};

struct climb {
    const struct tree *tree;
    struct task *task;
    ARRAY(struct step) steps;
    heap pending;          /* of steps */
    struct id_map settled; /* functions and cycles whose callers have been added */
};

static void add_step(struct climb *climb, struct step step)
{
    heap_add(&climb->pending, (struct keyed){key_descending(step.carried), climb->steps.count});
    array_push(&climb->steps, step);
}

/* `callee` is the step's function, or one of its members. */
static void add_callers(struct climb *climb, uint32_t from, uint32_t callee)
{
    const struct view *view = climb->tree->view;
    const struct step below = climb->steps.items[from];
    const double whole = cost_weight(view->totals->functions[below.function].total);
    for (uint32_t i = 0; i < totals_arc_count(view->totals, callee, CALLERS) && task_goes_on(climb->task, 1);
         i++) {
        const struct arc_totals *arc = totals_arc(view->totals, callee, CALLERS, i);
        const double part = whole > 0 ? fmin(cost_weight(arc->total) / whole, 1) : 0;
        if (!arc_is_inner(view->profile, arc))
            add_step(climb, (struct step){arc->caller, from, below.carried + log(fmax(part, LEAST_PART))});
    }
}

static void climb_from(struct climb *climb, uint32_t from)
{
    const struct profile *profile = climb->tree->view->profile;
    const struct step step = climb->steps.items[from];
    const uint32_t *next = climb->tree->cycles->next;
    if (cycle_or_self(profile, step.function) != step.function) {
        add_step(climb, (struct step){cycle_or_self(profile, step.function), from, step.carried});
        return;
    }
    add_callers(climb, from, step.function);
    for (uint32_t member = next[step.function]; member != NO_ID; member = next[member])
        add_callers(climb, from, member);
}

/* The step that is at a root, or NO_ID. */
static uint32_t climb_to_root(struct climb *climb, const bool *is_root)
{
    while (climb->pending.count && task_goes_on(climb->task, 1)) {
        const uint32_t step = heap_take(&climb->pending).id, function = climb->steps.items[step].function;
        if (is_root[function])
            return step;
        if (id_map_get(&climb->settled, function) == NO_ID) {
            id_map_set(&climb->settled, function, step);
            climb_from(climb, step);
        }
    }
    return NO_ID;
}

void tree_arcs_find_place(const struct tree *tree, uint32_t function, id_list *path, struct task *task)
{
    /* Bottom-up, every function is at the top. */
    bool *is_root = alloc_zeroed(tree->view->profile->functions.count, sizeof *is_root);
    const struct range roots = tree_node(tree, TREE_ROOT)->children;
    for (uint32_t node = roots.begin; node < roots.end; node++)
        is_root[tree_node(tree, node)->function] = true;
    struct climb climb = {tree, task};
    add_step(&climb, (struct step){function, NO_ID, 0});
    for (uint32_t step = climb_to_root(&climb, is_root); step != NO_ID; step = climb.steps.items[step].below)
        array_push(path, climb.steps.items[step].function);
    free(climb.steps.items);
    free(climb.pending.items);
    id_map_free(&climb.settled);
    free(is_root);
}
