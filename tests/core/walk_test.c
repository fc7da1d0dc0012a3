#include "core/query/flame.h"
#include "core/query/lines.h"
#include "core/query/trail.h"
#include "tests/support/views.h"

/* The functions that the steps, a run of < and >, arrive at. */
static const char *walk(const struct view *view, const char *start, const char *steps)
{
    struct trail trail = {0};
    struct buffer names = {0};
    trail_start(&trail, function_named(view->profile, start));
    for (; *steps; steps++)
        buffer_printf(&names, "%s%s", names.length ? " " : "",
                      name_of(view, trail_step(&trail, view, *steps == '<' ? CALLERS : CALLEES)));
    trail_free(&trail);
    return keep(names.bytes, free);
}

Test(trail, follows_only_stacks_that_exist)
{
    /* x is the heaviest caller of shared, but never leads to leaf. */
    const struct view *view =
        view_of(load_text("x;shared;other 9\ny;shared;leaf 2\nz;shared;leaf 1\n"), NULL);
    cr_expect_str_eq(walk(view, "leaf", "<<<"), "shared y (none)");
    cr_expect_str_eq(walk(view, "shared", "<"), "x");
    cr_expect_str_eq(walk(view, "z", ">>"), "shared leaf");
}

Test(trail, reversing_retraces_it)
{
    const struct view *view = view_of(load_text("x;shared;other 9\ny;shared;leaf;end 2\n"), NULL);
    cr_expect_str_eq(walk(view, "leaf", "<<>>><"), "shared y shared leaf end leaf");
}

Test(trail, passes_through_recursion)
{
    const struct view *view =
        view_of(load_text("main;even;odd;even;odd;leaf 5\nmain;fib;fib;fib;add 3\n"), NULL);
    cr_expect_str_eq(walk(view, "leaf", "<<<<"), "odd even main (none)");
    cr_expect_str_eq(walk(view, "add", "<<"), "fib main");
}

Test(trail, with_arcs_alone_never_returns_to_a_function)
{
    cr_expect_str_eq(walk(view_of(load_example("calc.gprof.txt"), NULL), "next_token", "<<<<<"),
                     "parse_atom parse_term run main (none)");
}

/* The trail, after one step back and then as many as there are, taken `stride` at a time. */
static const char *walk_far(const struct view *view, uint32_t start, enum direction way, uint32_t stride)
{
    struct trail trail = {0};
    struct buffer names = {0};
    trail_start(&trail, start);
    trail_step(&trail, view, direction_reversed(way));
    while (trail_walk(&trail, view, way, stride) != NO_ID)
        continue;
    for (uint32_t i = 0; i < trail.functions.count; i++)
        buffer_printf(&names, "%s%s;", name_of(view, trail.functions.items[i]), i == trail.at ? "*" : "");
    trail_free(&trail);
    return keep(names.bytes, free);
}

Test(trail, a_long_walk_goes_where_single_steps_do)
{
    uint64_t seed = 7;
    for (uint32_t round = 0; round < 60; round++) {
        const struct filter hide = {FILTER_HIDE, SUBJECT_PATTERN, .text = "^g"};
        const struct view *view =
            view_filtered(load_text(random_stacks(&seed, 5 + round * 9)), &hide, round % 2);
        for (uint32_t start = 0; start < view->profile->functions.count; start++) {
            cr_expect_str_eq(walk_far(view, start, CALLERS, 99), walk_far(view, start, CALLERS, 1));
            cr_expect_str_eq(walk_far(view, start, CALLEES, 99), walk_far(view, start, CALLEES, 1));
        }
    }
}

Test(trail, goes_by_weight_whether_or_not_a_stack_loops)
{
    const struct view *view = view_of(
        load_text("x;shared;other 9\ny;shared;leaf 2\nz;shared;leaf 1\nw;shared;shared;leaf 5\n"), NULL);
    cr_expect_str_eq(walk(view, "leaf", "<<<"), "shared w (none)");
}

Test(trail, leaves_a_recursion_wherever_it_entered_it)
{
    const struct view *view = view_of(load_text("main;outer;ping;pong;ping;pong;ping;deep 1\n"), NULL);
    cr_expect_str_eq(walk(view, "deep", "<<<<<"), "ping pong outer main (none)");
    cr_expect_str_eq(walk(view, "main", ">>>>>"), "outer ping pong deep (none)");
    cr_expect_str_eq(walk(view, "pong", "<<<>>>>>"), "ping outer main outer ping pong deep (none)");
}

Test(trail, ends_where_the_stack_does_even_in_a_recursion)
{
    const struct view *view = view_of(load_text("a;b;a;c;d;c 1\n"), NULL);
    cr_expect_str_eq(walk(view, "c", "<<<<"), "a b a (none)");
    cr_expect_str_eq(walk(view, "b", ">>>>>"), "a c d c (none)");
}

Test(trail, stops_above_callees_that_cost_nothing)
{
    const struct view *view = view_of(load_text("main;work 5\nmain;work;idle 0\nmain;nap;doze 0\n"), NULL);
    cr_expect_str_eq(walk(view, "main", ">>"), "work (none)");
    cr_expect_str_eq(walk(view, "work", ">"), "(none)");
    cr_expect_str_eq(walk(view, "nap", ">"), "doze");
}

/* Where a walk ends that first took a few steps the other way. */
static uint32_t walk_to_end(const struct view *view, uint32_t start, enum direction way, uint32_t steps_back)
{
    struct trail trail = {0};
    trail_start(&trail, start);
    trail_walk(&trail, view, direction_reversed(way), steps_back);
    for (uint32_t steps = 0; trail_step(&trail, view, way) != NO_ID; steps++)
        cr_assert_leq(steps, view->profile->functions.count + 2);
    const uint32_t end = trail.functions.items[trail.at];
    trail_free(&trail);
    return end;
}

Test(trail, always_reaches_a_root_and_a_function_with_cost_of_its_own)
{
    uint64_t seed = 11;
    for (uint32_t round = 0; round < 200; round++) {
        const struct filter hide = {FILTER_HIDE, SUBJECT_PATTERN, .text = "^g"};
        const struct view *view =
            view_filtered(load_text(random_stacks(&seed, 2 + round / 8)), &hide, round % 2);
        struct tree *tree = tree_new(view, CALLEES, NO_ID);
        for (uint32_t start = 0; start < view->profile->functions.count; start++) {
            if (!view_lists(view, start) || view->totals->functions[start].total.on[AFTER] == 0)
                continue;
            cr_expect_neq(tree_child(tree, TREE_ROOT, walk_to_end(view, start, CALLERS, round % 3)), NO_ID);
            cr_expect_gt(view->totals->functions[walk_to_end(view, start, CALLEES, round % 3)].self.on[AFTER],
                         0);
        }
        tree_free(tree);
    }
}

Test(trail, does_so_with_arcs_alone)
{
    const struct view *view = view_of(load_example("calc.gprof.txt"), NULL);
    for (uint32_t start = 0; start < view->profile->functions.count; start++) {
        if (!view_lists(view, start))
            continue;
        cr_expect_eq(totals_arc_count(view->totals, walk_to_end(view, start, CALLERS, 0), CALLERS), 0);
        if (view->totals->functions[start].total.on[AFTER] > 0)
            cr_expect_gt(view->totals->functions[walk_to_end(view, start, CALLEES, 0)].self.on[AFTER], 0);
    }
}

Test(trail, with_arcs_alone_goes_round_a_loop_to_its_way_out)
{
    const struct view *view =
        view_of(load_text("events: Ir\nfn=main\ncfn=ping\ncalls=1 1\n1 10\n"
                          "fn=ping\ncfn=pong\ncalls=5 1\n1 30\ncfn=deep\ncalls=1 1\n1 10\n"
                          "fn=pong\ncfn=ping\ncalls=5 1\n1 30\nfn=deep\n1 10\n"),
                NULL);
    cr_expect_str_eq(name_of(view, walk_to_end(view, function_named(view->profile, "deep"), CALLERS, 0)),
                     "main");
    cr_expect_str_eq(name_of(view, walk_to_end(view, function_named(view->profile, "main"), CALLEES, 0)),
                     "deep");
}

Test(trail, the_steps_of_a_long_walk_or_search_grow_with_the_depth_alone)
{
    enum { DEPTH = 3000, STEPS_PER_REPORT = 100 };
    struct buffer text = {0};
    for (int i = 0; i < DEPTH; i++)
        buffer_printf(&text, "f%d;", i);
    buffer_add_string(&text, "leaf 1\n");
    struct view view = *view_of(load_text(keep(text.bytes, free)), NULL);
    struct countdown count = {0};
    view.progress = &(struct progress){count_down, &count, .steps_per_report = STEPS_PER_REPORT};
    const uint32_t leaf = function_named(view.profile, "leaf");
    struct trail trail = {0};
    trail_start(&trail, leaf);
    cr_expect_str_eq(name_of(&view, trail_walk(&trail, &view, CALLERS, 99999)), "f0");
    trail_free(&trail);
    struct tree *tree = tree_new(&view, CALLEES, NO_ID);
    bool *wanted = keep(alloc_zeroed(DEPTH + 1, sizeof *wanted), free);
    wanted[leaf] = true;
    const uint32_t found = tree_find(tree, TREE_ROOT, wanted, false);
    cr_expect_eq(tree_node(tree, found)->depth, DEPTH + 1);
    tree_free(tree);
    cr_expect_lt(count.reports * STEPS_PER_REPORT, 50 * DEPTH);
}

static uint32_t node_at(struct tree *tree, const char *const *names)
{
    uint32_t node = TREE_ROOT;
    for (; *names; names++) {
        node = tree_child(tree, node, function_named(tree->view->profile, *names));
        cr_assert_neq(node, NO_ID, "no node for %s", *names);
    }
    return node;
}

#define NODE(tree, ...) node_at(tree, (const char *const[]){__VA_ARGS__, NULL})

static void release_tree(void *tree)
{
    tree_free(tree);
}

static struct tree *tree_of(const struct profile *profile, enum direction way, const char *start)
{
    return keep(tree_new(view_of(profile, NULL), way, start ? function_named(profile, start) : NO_ID),
                release_tree);
}

static void expect_node(const struct tree *tree, uint32_t node, double total, bool is_estimate)
{
    expect_near(tree_node(tree, node)->total.on[AFTER], total, 1);
    cr_expect_eq(tree_node(tree, node)->estimated.total, is_estimate ? SIDE_BIT(AFTER) : 0);
}

/* Grows the whole tree a node at a time, and checks each against a tree that was grown along whole paths. */
static double heaviest_by_hand(struct tree *tree, struct tree *other, uint32_t function)
{
    double heaviest = 0;
    id_list path = {0};
    for (uint32_t node = 0; node < tree->nodes.count; node++) {
        tree_children(tree, node);
        if (tree_node(tree, node)->function == function)
            heaviest = fmax(heaviest, tree_node(tree, node)->total.on[AFTER]);
    }
    for (uint32_t node = tree->nodes.count; node-- > 1;) {
        tree_path(tree, node, &path);
        const uint32_t twin = tree_follow(other, &path);
        cr_expect_eq(tree_node(other, twin)->depth, path.count);
        expect_figure(tree_node(other, twin)->total.on[AFTER], tree_node(tree, node)->total.on[AFTER]);
        expect_figure(tree_node(other, twin)->self.on[AFTER], tree_node(tree, node)->self.on[AFTER]);
    }
    free(path.items);
    return heaviest;
}

static void expect_heaviest_places(const struct view *view, enum direction way)
{
    for (uint32_t function = 0; function < view->profile->functions.count; function++) {
        if (!view_lists(view, function))
            continue;
        struct tree *tree = tree_new(view, way, NO_ID), *plain = tree_new(view, way, NO_ID);
        const uint32_t place = tree_heaviest_place(tree, function);
        cr_assert_neq(place, NO_ID);
        cr_expect_eq(tree_node(tree, place)->function, function);
        const double total = tree_node(tree, place)->total.on[AFTER];
        expect_figure(total, heaviest_by_hand(plain, tree, function));
        tree_free(tree);
        tree_free(plain);
    }
}

Test(tree, finds_a_function_s_heaviest_place)
{
    uint64_t seed = 13;
    for (uint32_t round = 0; round < 30; round++) {
        const struct filter hide = {FILTER_HIDE, SUBJECT_PATTERN, .text = "^g"};
        const struct view *view = view_filtered(load_text(random_stacks(&seed, 3 + round)), &hide, round % 2);
        expect_heaviest_places(view, CALLEES);
        expect_heaviest_places(view, CALLERS);
    }
    expect_heaviest_places(view_of(load_example("calc.gprof.txt"), NULL), CALLEES);
}

Test(tree, from_arcs_is_an_estimate_where_a_cost_is_shared)
{
    struct tree *tree = tree_of(load_example("calc.gprof.txt"), CALLEES, NULL);
    expect_node(tree, NODE(tree, "main", "load"), 380e6, true);
    expect_node(tree, NODE(tree, "main", "run", "evaluate", "fib"), 300e6, false);
    expect_node(tree, NODE(tree, "main", "load", "store_put"), 90e6, true);
    expect_node(tree, NODE(tree, "main", "load", "store_put", "hash_key"), 110e6 * 90 / 210, true);
    expect_node(tree, NODE(tree, "main", "load", "<cycle 1 as a whole>", "parse_atom"), 400e6 * 300 / 690,
                true);
    expect_node(tree, NODE(tree, "plain_checksum"), 170e6, false);
}

Test(tree, from_arcs_shares_a_self_cost_among_callers)
{
    const struct profile *profile = load_example("calc.gprof.txt");
    struct tree *leaves = tree_of(profile, CALLERS, NULL), *one = tree_of(profile, CALLERS, "store_put");
    expect_node(leaves, NODE(leaves, "store_put", "load"), 30e6 * 90 / 210, true);
    expect_node(leaves, NODE(leaves, "parse_atom", "run"), 120e6 * 390 / 690, true);
    expect_node(one, NODE(one, "store_put", "load"), 90e6, true);
}

static uint32_t find(struct tree *tree, uint32_t from, const char *name, bool backward)
{
    bool *wanted = keep(alloc_zeroed(tree->view->profile->functions.count, sizeof *wanted), free);
    wanted[function_named(tree->view->profile, name)] = true;
    return tree_find(tree, from, wanted, backward);
}

Test(tree, a_search_goes_round_in_both_directions)
{
    struct tree *tree = tree_of(load_text("m;a;x 5\nm;b;c 4\nm;d;x 3\nn;x 1\n"), CALLEES, NULL);
    const uint32_t first = find(tree, TREE_ROOT, "x", false), second = find(tree, first, "x", false);
    cr_expect(!tree_node(tree, NODE(tree, "m", "b"))->is_grown);
    cr_expect_eq(first, NODE(tree, "m", "a", "x"));
    cr_expect_eq(second, NODE(tree, "m", "d", "x"));
    cr_expect_eq(find(tree, second, "x", true), first);
    const uint32_t last = find(tree, first, "x", true);
    cr_expect_eq(last, NODE(tree, "n", "x"));
    cr_expect_eq(find(tree, last, "x", false), first);
}

Test(tree, a_search_reaches_into_cycles)
{
    struct tree *tree = tree_of(load_example("calc.gprof.txt"), CALLEES, NULL);
    const uint32_t found = find(tree, TREE_ROOT, "next_token", false);
    cr_expect_eq(found, NODE(tree, "main", "run", "<cycle 1 as a whole>", "parse_atom", "next_token"));
}

Test(tree, exponentially_many_paths_give_a_report_of_bounded_size)
{
    struct buffer text = {0};
    buffer_add_string(&text, "events: Ir\n");
    for (int i = 0; i < 2 * 80; i++)
        buffer_printf(&text, "fn=f%d\n1 %d\ncfn=f%d\ncalls=1 1\n1 500\ncfn=f%d\ncalls=1 1\n1 500\n", i,
                      i < 158 ? 0 : 1000, i / 2 * 2 + 2, i / 2 * 2 + 3);
    const char *report = report_of(view_of(load_text(keep(text.bytes, free)), NULL), "tree");
    expect_holds(report, "f159 [");
    expect_holds(report, "(callees as above)");
    cr_expect_lt(strlen(report), 1000000);
}

Test(flame, boxes_are_as_wide_as_their_share_and_a_zoom_fills_the_width)
{
    struct tree *tree = tree_of(load_text("m;a 60\nm;b;c 30\nm 9\nm;tiny 1\n"), CALLEES, NULL);
    flame boxes = {0};
    flame_lay_out(&boxes, tree, TREE_ROOT, 50, 2);
    cr_assert_eq(boxes.count, 4);
    cr_expect(flame_columns(&boxes.items[3]).begin == 30 && flame_columns(&boxes.items[3]).end == 45);
    flame_lay_out(&boxes, tree, NODE(tree, "m", "b"), 50, 9);
    cr_expect(boxes.count == 4 && flame_columns(&boxes.items[3]).end == 50);
    cr_expect_eq(flame_zoom_showing(tree, TREE_ROOT, NODE(tree, "m", "tiny"), 50), NODE(tree, "m", "tiny"));
    cr_expect_eq(flame_zoom_showing(tree, NODE(tree, "m", "b"), NODE(tree, "m", "a"), 50), NODE(tree, "m"));
    free(boxes.items);
}

Test(lines, a_stack_counts_once_for_each_line)
{
    const struct view *view =
        view_of(load_text("f (x.py:9);f (x.py:9);f (x.py:3) 4\nf (x.py:9);g (x.py:20) 2\n"), NULL);
    const line_list lines = view_lines(view, function_named(view->profile, "f"));
    cr_assert_eq(lines.count, 2);
    cr_expect(lines.items[0].line == 3 && lines.items[0].self.on[AFTER] == 4);
    cr_expect(lines.items[1].total.on[AFTER] == 6 && lines.items[1].self.on[AFTER] == 0);
    cr_expect_eq(hottest_line(view, &lines), 1);
    free(lines.items);
}
