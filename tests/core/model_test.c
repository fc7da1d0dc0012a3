/* Properties that hold for any stacks, checked against a plain recount. */
#include "core/query/tree.h"
#include "core/query/tree_walk.h"
#include "tests/support/views.h"

enum { SEEDS = 40 };

static const struct view *random_view(uint64_t seed, uint32_t count)
{
    return view_of(load_text(random_stacks(&seed, count)), NULL);
}

static uint32_t function_at(const struct profile *profile, struct stack stack, uint32_t position)
{
    return profile->frames.items[stack.frames[position]].function;
}

/* With `caller` NO_ID, the function's total; or else the arc's. */
static double recount(const struct view *view, uint32_t caller, uint32_t callee)
{
    double total = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(view->profile); sample++) {
        const struct stack stack = profile_stack(view->profile, sample);
        bool holds = false;
        for (uint32_t i = 0; i < stack.depth; i++)
            holds |= function_at(view->profile, stack, i) == callee &&
                     (caller == NO_ID || (i > 0 && function_at(view->profile, stack, i - 1) == caller));
        total += holds ? view->metric->values.items[sample] : 0;
    }
    return total;
}

static void check_totals(const struct view *view)
{
    double sum = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(view->profile); sample++)
        sum += profile_stack(view->profile, sample).depth == 0 ? view->metric->values.items[sample] : 0;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        const struct function_totals *totals = &view->totals->functions[i];
        sum += totals->self.on[AFTER];
        cr_assert(totals->self.on[AFTER] <= totals->total.on[AFTER] &&
                  totals->total.on[AFTER] <= run_total(view));
        expect_figure(totals->total.on[AFTER], recount(view, NO_ID, i));
    }
    expect_figure(sum, run_total(view));
    for (uint32_t i = 0; i < view->totals->arcs.count; i++) {
        const struct arc_totals *arc = &view->totals->arcs.items[i];
        expect_figure(arc->total.on[AFTER], recount(view, arc->caller, arc->callee));
    }
}

Test(model, selves_and_empty_stacks_add_up_and_no_total_passes_the_run)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        check_totals(random_view(seed, 60));
}

Test(model, indexes_rank_by_total_and_then_name)
{
    const struct profile *profile = load_text("z;b 2\nz;a 2\ny;c 3\n");
    const char *const order[] = {"z", "c", "y", "a", "b"};
    for (uint32_t i = 0; i < COUNT_OF(order); i++)
        cr_expect_eq(profile_function(profile, function_named(profile, order[i]))->index, i + 1);
}

static void expect_same_figures(const struct view *got, const struct view *wanted, double times)
{
    expect_figure(run_total(got), times * run_total(wanted));
    cr_expect_eq(got->profile->functions.count, wanted->profile->functions.count);
    cr_expect_eq(got->totals->arcs.count, wanted->totals->arcs.count);
    for (uint32_t i = 0; i < wanted->profile->functions.count; i++) {
        expect_figure(self_of(got, name_of(wanted, i)), times * self_of(wanted, name_of(wanted, i)));
        expect_figure(total_of(got, name_of(wanted, i)), times * total_of(wanted, name_of(wanted, i)));
    }
}

Test(model, a_folded_export_reads_back_the_same)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const struct view *view = random_view(seed, 30);
        expect_same_figures(view_of(load_text(report_of(view, "folded")), NULL), view, 1);
    }
}

Test(model, a_pprof_export_reads_back_the_same)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const struct view *view = random_view(seed, 30);
        const char *path = scratch_file("out.pb.gz", report_bytes(view, "pprof", &(struct error){0}));
        const struct view *back = view_of(load_path(path, NULL), NULL);
        cr_expect_str_eq(back->metric->unit_word, "count");
        expect_same_figures(back, view, 1);
    }
}

Test(model, merging_a_profile_with_itself_doubles_it)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t state = seed;
        const char *text = random_stacks(&state, 30);
        expect_same_figures(view_of(merge_texts(text, text, &(struct error){0}), NULL),
                            view_of(load_text(text), NULL), 2);
    }
}

/* For each node on the way down: what its children have yet to account for, and its last child's total. */
struct open_nodes {
    double left[16], last[16];
    uint32_t count;
};

static void close_nodes(struct open_nodes *open, uint32_t depth)
{
    for (; open->count > depth; open->count--)
        if (open->left[open->count - 1] != 0)
            cr_assert_fail("%g is left at depth %u", open->left[open->count - 1], open->count - 1);
}

static bool check_node(void *context, const struct tree_node *node)
{
    struct open_nodes *open = context;
    const uint32_t depth = node->depth;
    close_nodes(open, depth);
    if (open->count != depth || (depth > 0 && node->total.on[AFTER] > open->last[depth - 1]))
        cr_assert_fail("a node at depth %u is out of order", depth);
    if (depth > 0) {
        open->left[depth - 1] -= node->total.on[AFTER];
        open->last[depth - 1] = node->total.on[AFTER];
    }
    open->left[depth] = node->total.on[AFTER] - node->self.on[AFTER];
    open->last[depth] = INFINITY;
    open->count++;
    return true;
}

static void check_trees(const struct view *view)
{
    const uint32_t a = function_named(view->profile, "a");
    for (int variant = 0; variant < 4; variant++) {
        struct tree *tree = tree_new(view, variant % 2 ? CALLERS : CALLEES, variant < 2 ? NO_ID : a);
        expect_figure(tree_node(tree, TREE_ROOT)->total.on[AFTER],
                      variant < 2 ? view->totals->selected.on[AFTER] : total_of(view, "a"));
        struct open_nodes open = {0};
        cr_expect(tree_walk(tree, &(struct tree_visitor){check_node, &open}));
        close_nodes(&open, 0);
        tree_free(tree);
    }
}

Test(model, every_node_of_every_tree_is_its_self_and_its_children)
{
    const struct filter filters[] = {{FILTER_HIDE, SUBJECT_PATTERN, .text = "^[bf]$"},
                                     {FILTER_DROP, SUBJECT_PATTERN, .text = "^h$"}};
    for (uint64_t seed = 1; seed <= SEEDS / 4; seed++) {
        const struct view *view = random_view(seed, 60);
        check_trees(view);
        check_trees(view_filtered(view->profile, filters, COUNT_OF(filters)));
    }
}

/* Large enough for the reading thread, and for both halves of every parallel loop. */
Test(threads, large_profiles_give_the_same_figures)
{
    const struct view *view = random_view(7, 60000);
    cr_assert_gt(profile_sample_count(view->profile), 20000);
    check_totals(view);
    check_trees(view);
    const struct filter focus = {FILTER_FOCUS, SUBJECT_PATTERN, .text = "^a$"};
    expect_figure(view_filtered(view->profile, &focus, 1)->totals->selected.on[AFTER], total_of(view, "a"));
    struct tree *tree = tree_new(view, CALLERS, NO_ID);
    expect_figure(
        tree_node(tree, tree_child(tree, TREE_ROOT, function_named(view->profile, "a")))->total.on[AFTER],
        self_of(view, "a"));
    tree_free(tree);
}
