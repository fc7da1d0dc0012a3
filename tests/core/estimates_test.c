#include "core/query/estimates.h"

#include "core/model/propagate.h"
#include "core/present/entry.h"
#include "core/query/prepare.h"
#include "core/query/tree.h"
#include "tests/support/views.h"

enum { EXACT = 0, ESTIMATE = SIDE_BIT(AFTER) };

static unsigned total_marks(const struct view *view, const char *name)
{
    return function_estimates(view, function_named(view->profile, name)).total;
}

static unsigned arc_marks(const struct view *view, const char *caller, const char *callee)
{
    return arc_estimates(view, find_arc(view, caller, callee)).total;
}

/* `cheap` makes two thirds of the calls of `work`, which take 0.7% of its time. */
static const struct view *cheap_caller(void)
{
    return view_of(load_data("gprof/cheap-caller.txt"), NULL);
}

Test(estimates, are_only_what_depends_on_the_sharing)
{
    const struct view *view = cheap_caller();
    cr_expect_eq(total_marks(view, "cheap"), ESTIMATE);
    cr_expect_eq(total_marks(view, "dear"), ESTIMATE);
    cr_expect_eq(total_marks(view, "both"), EXACT);
    cr_expect_eq(total_marks(view, "main"), EXACT);
    cr_expect_eq(total_marks(view, "work"), EXACT);
    cr_expect_eq(total_marks(view, "own"), EXACT);
    cr_expect_eq(arc_marks(view, "cheap", "work"), ESTIMATE);
    cr_expect_eq(arc_marks(view, "both", "cheap"), ESTIMATE);
    cr_expect_eq(arc_marks(view, "main", "both"), EXACT);
    cr_expect_eq(arc_marks(view, "own", "nothing"), EXACT);
    expect_holds(estimate_reason(view, function_named(view->profile, "cheap")), "counts of calls");
    cr_expect_null(estimate_reason(view, function_named(view->profile, "both")));
}

Test(estimates, are_marked_in_every_report)
{
    const struct view *view = cheap_caller();
    expect_holds(report_of(view, "flat"), "~60.0%  ~180 ms     1         0    ~180 ms  cheap [4]\n");
    expect_holds(report_of(view, "flat"), " 90.0%   270 ms     1         0     270 ms  both [3]\n");
    expect_holds(report_of(view, "tree"), "~60.0%  ~180 ms        0      cheap [4]\n");
    expect_holds(report_of(view, "tree"), " 10.0%  30.0 ms  30.0 ms    own [6]\n");
    expect_holds(report_of(view, "graph"), "[4]    ~60.0  0.00000 ~0.18000        1          cheap [4]\n"
                                           "             ~0.18000  0.00000      200/300          work [2]\n");
    const char *json = report_of(view, "json");
    expect_holds(json, "\"cheap\", \"self\": 0, \"total\": 180000000, \"total_is_estimate\": true");
    expect_holds(json, "\"work\", \"total\": 180000000, \"total_is_estimate\": true");
    expect_holds(json, "\"both\", \"self\": 0, \"total\": 270000000, \"calls\"");
    expect_holds(report_of(view, "summary"), "~ also marks");
}

Test(estimates, the_whole_of_an_estimate_is_an_exact_share)
{
    const struct view *view = cheap_caller();
    struct entry entry;
    entry_init(&entry, view);
    entry_show(&entry, function_named(view->profile, "cheap"), NULL);
    cr_expect_eq(entry.table.items.count, 4);
    for (uint32_t i = 0; i < entry.table.items.count; i++)
        cr_expect_not(table_row(&entry.table, i).share_is_estimate, "row %u", i);
    entry_show(&entry, function_named(view->profile, "work"), NULL);
    cr_expect(table_row(&entry.table, 0).share_is_estimate);
    entry_free(&entry);
}

Test(estimates, survive_the_graph_report)
{
    const struct view *back = view_of(load_text(report_of(cheap_caller(), "graph")), NULL);
    cr_expect_not(has_note(back->profile, "left out"));
    expect_figure(arc_total(back, "cheap", "work"), 180e6);
    cr_expect_eq(total_marks(back, "cheap"), ESTIMATE);
    cr_expect_eq(total_marks(back, "both"), EXACT);
}

/* A run in which `a` and `b` call `malloc` so often, of 1,000 times in all. */
static const char *run_with(unsigned from_a)
{
    const unsigned counts[] = {from_a, 1000 - from_a};
    const char *text = "granularity: each sample hit covers 2 byte(s) for 1.00% of 1.00 seconds\n"
                       "[1] 100.0 1.00 0.00 1000 malloc [1]\n-----------\n";
    for (unsigned i = 0; i < COUNT_OF(counts); i++)
        if (counts[i])
            text = format_string("%s[%u] %.1f 0.00 %.2f %c [%u]\n%.2f 0.00 %u/1000 malloc [1]\n-----------\n",
                                 text, i + 2, counts[i] / 10.0, counts[i] / 1000.0, "ab"[i], i + 2,
                                 counts[i] / 1000.0, counts[i]);
    return text;
}

Test(estimates, a_share_that_rounds_to_nothing_is_still_one)
{
    const struct view *view = view_of(load_text(run_with(1)), NULL);
    expect_holds(report_of(view, "flat"), "~0.0%       ~0");
}

Test(estimates, are_marked_in_the_summary)
{
    expect_holds(report_of(view_of(load_text(run_with(300)), NULL), "summary"), " ~70.0%  b [3]\n");
    expect_holds(report_of(view_of(load_text(run_with(1000)), NULL), "summary"), " 100.0%  a [2]\n");
}

Test(estimates, a_sum_is_one_if_any_term_is)
{
    struct error error = {0};
    const struct view *view = view_of(merge_texts(run_with(1000), run_with(300), &error), NULL);
    cr_expect_eq(total_marks(view, "a"), ESTIMATE);
    cr_expect_eq(total_marks(view_of(merge_texts(run_with(1000), run_with(0), &error), NULL), "a"), EXACT);
}

Test(estimates, each_side_of_a_comparison_has_its_own)
{
    struct error error = {0};
    const struct view *view = view_of(compare_texts(run_with(1000), run_with(300), &error), NULL);
    cr_expect_eq(total_marks(view, "a"), SIDE_BIT(AFTER));
    cr_expect_eq(arc_marks(view, "b", "malloc"), SIDE_BIT(AFTER));
    view = view_of(compare_texts(run_with(300), run_with(1000), &error), NULL);
    cr_expect_eq(total_marks(view, "a"), SIDE_BIT(BEFORE));
    expect_holds(report_of(view, "flat"), "~300 ms   1.00 s   ~+700 ms");
}

Test(estimates, an_excerpt_is_no_proof_of_exactness)
{
    const struct view *view = view_of(load_text("[1] 50.0 0.10 0.40 a [1]\n0.40 0.00 1/5 x [7]\n-----------\n"
                                                "[2] 20.0 0.10 0.10 b [2]\n0.10 0.00 5/5 y [8]\n-----------\n"
                                                "[3] 20.0 0.00 0.20 c [3]\n0.10 0.10 5/5 z [9]\n-----------\n"
                                                "[4] 10.0 0.00 0.10 d [4]\n-----------\n"),
                                      NULL);
    cr_expect_eq(total_marks(view, "a"), ESTIMATE);
    cr_expect_eq(total_marks(view, "b"), EXACT);
    cr_expect_eq(total_marks(view, "c"), ESTIMATE);
    cr_expect_eq(total_marks(view, "d"), ESTIMATE);
}

Test(estimates, a_cycle_is_shared_as_a_whole)
{
    const struct view *view = view_of(load_example("calc.gprof.txt"), NULL);
    cr_expect_eq(arc_marks(view, "run", "parse_term"), ESTIMATE);
    cr_expect_eq(arc_marks(view, "run", "is_even"), EXACT);
    cr_expect_eq(arc_marks(view, "parse_atom", "next_token"), ESTIMATE);
    cr_expect_eq(total_marks(view, "<cycle 1 as a whole>"), EXACT);
    cr_expect_eq(total_marks(view, "main"), EXACT);
}

enum { NODES = 14, LIBRARY_NODES = 5, ARCS = 17 };

/* The shape and the selves come from one seed, and the counts of calls from the other. */
static struct profile *random_graph(uint64_t shape, uint64_t counts)
{
    struct builder *builder = builder_new(NULL);
    builder_use_arcs(builder);
    builder_metric(builder, (struct metric_spec){text_of("time"), UNIT_PLAIN});
    for (uint32_t i = 0; i < NODES; i++) {
        const char *name = format_string(i < NODES - LIBRARY_NODES ? "f%u" : "std::f%u", i);
        const uint32_t function = builder_function(builder, (struct function_spec){text_of(name)});
        *builder_figure(builder, FUNCTION_SELF, function, 0) =
            random_below(&shape, 3) ? 1 + random_below(&shape, 1000) : 0;
    }
    for (uint32_t i = 0; i < ARCS; i++) {
        const uint32_t caller = random_below(&shape, NODES - 1);
        const uint32_t callee = caller + 1 + random_below(&shape, MIN_OF(NODES - 1 - caller, 4));
        const double calls = 1 + random_below(&counts, 1000000);
        add_figure(builder_arc_calls(builder, builder_arc(builder, caller, callee)), calls);
        add_figure(builder_calls(builder, callee), calls);
    }
    propagate_totals(builder);
    return prepare_profile(builder, NULL, &(struct error){0});
}

static bool marks_fit(unsigned marks, struct cost a, struct cost b)
{
    const bool differ = fabs(a.on[AFTER] - b.on[AFTER]) > 1e-12 * a.on[AFTER];
    return marks == (differ ? ESTIMATE : EXACT);
}

static bool totals_fit(const struct view *a, const struct view *b)
{
    bool fit = true;
    for (uint32_t i = 0; i < NODES; i++) {
        const struct function_totals *ours = &a->totals->functions[i], *theirs = &b->totals->functions[i];
        fit &= marks_fit(function_estimates(a, i).total, ours->total, theirs->total);
        fit &= !view_lists(a, i) || marks_fit(function_estimates(a, i).self, ours->self, theirs->self);
    }
    for (uint32_t i = 0; i < a->totals->arcs.count; i++) {
        const struct arc_totals *ours = &a->totals->arcs.items[i], *theirs = &b->totals->arcs.items[i];
        fit &= marks_fit(arc_estimates(a, ours).total, ours->total, theirs->total);
        fit &= a->selection.hidden || marks_fit(arc_estimates(a, ours).self, ours->self, theirs->self);
    }
    return fit;
}

static bool trees_fit(const struct view *a, const struct view *b, enum direction way)
{
    struct tree *ours = tree_new(a, way, NO_ID), *theirs = tree_new(b, way, NO_ID);
    id_list path = {0};
    bool fit = true;
    for (uint32_t i = 1; i < ours->nodes.count; i++) {
        tree_children(ours, i);
        tree_path(ours, i, &path);
        const uint32_t twin = tree_follow(theirs, &path);
        const struct tree_node *node = tree_node(ours, i);
        fit &= marks_fit(node->estimated.total, node->total, tree_node(theirs, twin)->total);
        fit &= way == CALLERS || marks_fit(node->estimated.self, node->self, tree_node(theirs, twin)->self);
    }
    free(path.items);
    tree_free(ours);
    tree_free(theirs);
    return fit;
}

static void check_marks(const struct profile *first, const struct profile *second, uint64_t seed)
{
    const struct filter my_code = {FILTER_HIDE, SUBJECT_LIBRARY};
    for (uint32_t filters = 0; filters < 2; filters++) {
        struct view *a = view_new(first, 0, &my_code, filters, NULL, &(struct error){0});
        struct view *b = view_new(second, 0, &my_code, filters, NULL, &(struct error){0});
        cr_expect(!filters || view_hides(a, NODES - 1));
        cr_expect(totals_fit(a, b), "seed %u, %u filters", (unsigned)seed, filters);
        cr_expect(filters || trees_fit(a, b, CALLEES), "seed %u, top-down", (unsigned)seed);
        cr_expect(filters || trees_fit(a, b, CALLERS), "seed %u, bottom-up", (unsigned)seed);
        view_free(a);
        view_free(b);
    }
}

Test(estimates, are_exactly_the_figures_that_other_counts_of_calls_would_change)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        struct profile *first = random_graph(seed, 1), *second = random_graph(seed, 2);
        check_marks(first, second, seed);
        profile_free(first);
        profile_free(second);
    }
}

static const struct profile *go_stacks(const char *outermost, size_t depth)
{
    return load_text(format_string("runtime.main;main.main;main.dig 80\n%s;%s", outermost,
                                   repeated("main.dig;", depth - 2, "main.leaf 20\n").start));
}

Test(estimates, go_s_totals_are_marked_where_it_has_cut_stacks_short)
{
    const struct profile *cut = go_stacks("main.dig", 128);
    cr_expect(has_note(cut, "20.0% of the stacks are deeper than Go records"));
    cr_expect_eq(total_marks(view_of(cut, NULL), "main.main") & ESTIMATE, ESTIMATE);
    cr_expect(has_note(load_data("pprof/cpu.pb"), "6.4% of the stacks"));
    cr_expect_eq(go_stacks("runtime.main", 128)->notes.count, 0);
    cr_expect_eq(go_stacks("main.dig", 100)->notes.count, 0);
}
