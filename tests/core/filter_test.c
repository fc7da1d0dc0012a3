#include "core/query/labels.h"
#include "tests/support/views.h"

static const char stacks[] =
    "thread (1): a;main;load;read 6\nthread (2): b;main;load 1\nthread (3): c;main;draw;read 3\n";

static const struct view *with(struct filter first, struct filter second)
{
    return view_filtered(load_text(stacks), (struct filter[]){first, second}, second.text ? 2 : 1);
}

#define PATTERN(verb, expression) ((struct filter){verb, SUBJECT_PATTERN, .text = (expression)})
#define LABEL(verb, assignment) ((struct filter){verb, SUBJECT_LABEL, .text = (assignment)})
#define NO_OTHER ((struct filter){0})

Test(filter, focus_keeps_whole_samples_and_the_run_total)
{
    const struct view *view = with(PATTERN(FILTER_FOCUS, "lo.d"), NO_OTHER);
    expect_figure(total_of(view, "main"), 7);
    expect_figure(self_of(view, "read"), 6);
    expect_figure(run_total(view), 10);
    expect_figure(view_remainder(view).on[AFTER], 3);
    cr_expect(!view_lists(view, function_named(view->profile, "draw")));
}

Test(filter, drop_wins_over_focus)
{
    expect_figure(total_of(with(PATTERN(FILTER_FOCUS, "load"), PATTERN(FILTER_DROP, "read")), "main"), 1);
}

Test(filter, hiding_gives_self_to_the_caller_and_closes_the_gap)
{
    const struct view *view = with(PATTERN(FILTER_HIDE, "load"), NO_OTHER);
    expect_figure(self_of(view, "main"), 1);
    expect_figure(arc_total(view, "main", "read"), 6);
}

Test(filter, focus_is_decided_before_hiding)
{
    expect_figure(total_of(with(PATTERN(FILTER_HIDE, "draw"), PATTERN(FILTER_FOCUS, "draw")), "read"), 3);
}

Test(filter, values_of_one_label_are_alternatives)
{
    expect_figure(
        total_of(with(LABEL(FILTER_FOCUS, "thread=(1): a"), LABEL(FILTER_FOCUS, "thread=(3): c")), "main"),
        9);
    expect_figure(total_of(with(LABEL(FILTER_DROP, "thread=(1): a"), NO_OTHER), "main"), 4);
}

Test(filter, labels_are_listed_heaviest_first)
{
    struct dictionary pools = {0};
    const label_list labels = view_labels(with(PATTERN(FILTER_FOCUS, "read"), NO_OTHER), &pools);
    cr_assert_eq(labels.count, 2);
    cr_expect_str_eq(labels.items[1].label.value, "(3): c");
    expect_figure(labels.items[0].total.on[AFTER], 6);
    free(labels.items);
    dictionary_free(&pools);
}

Test(filter, a_pool_stands_for_its_numbered_threads)
{
    const struct profile *profile =
        load_text("\"pool-1-thread-1\" #1 prio=5 tid=0x1\n\tat a.B.c(B.java:1)\n\n"
                  "\"pool-1-thread-12\" #2 prio=5 tid=0x2\n\tat a.B.c(B.java:1)\n\n"
                  "\"pool-2-thread-1\" #3 prio=5 tid=0x3\n\tat a.B.d(B.java:1)\n\n");
    struct dictionary pools = {0};
    const label_list labels = view_labels(view_of(profile, NULL), &pools);
    cr_assert_eq(labels.count, 4);
    cr_expect_str_eq(labels.items[0].label.value, "pool-1-thread-*");
    cr_expect_eq(labels.items[0].members, 2);
    expect_figure(labels.items[0].total.on[AFTER], 2);
    cr_expect_str_eq(labels.items[1].label.value, "pool-2-thread-1");
    cr_expect(labels.items[2].is_in_pool && labels.items[3].is_in_pool);
    const struct view *view = view_filtered(profile, &LABEL(FILTER_FOCUS, "thread=pool-1-thread-*"), 1);
    expect_figure(view->totals->selected.on[AFTER], 2);
    free(labels.items);
    dictionary_free(&pools);
}

Test(filter, a_pattern_sees_no_return_type)
{
    const struct profile *profile =
        load_text("main;int geo::area<int>(int) 3\nmain;std::string show(geo::box) 4\n");
    expect_figure(total_of(view_filtered(profile, &PATTERN(FILTER_FOCUS, "^geo::"), 1), "main"), 3);
    cr_expect_eq(view_filtered(profile, &PATTERN(FILTER_FOCUS, "^std::"), 1)->unmatched, 0);
}

Test(filter, a_pattern_can_be_of_a_module_a_file_or_a_package)
{
    const struct profile *profile = load_text(
        "x 1 1.0: 1 cpu-clock:\n\t 10 geo::area (/opt/libgeo.so)\n  /src/geo.cc:3\n\t 20 main (/x)\n\n"
        "x 1 2.0: 2 cpu-clock:\n\t 30 file::open (/x)\n\t 20 main (/x)\n\n");
    const char *const of_area[] = {"module:^libgeo", "module:^/opt/", "file:geo.cc$", "package:^geo$"};
    for (size_t i = 0; i < COUNT_OF(of_area); i++)
        expect_figure(total_of(view_filtered(profile, &PATTERN(FILTER_FOCUS, of_area[i]), 1), "main"), 1);
    expect_figure(total_of(view_filtered(profile, &PATTERN(FILTER_FOCUS, "file::open"), 1), "main"), 2);
    expect_holds(report_of(view_filtered(profile, &PATTERN(FILTER_DROP, "package:^area"), 1), "summary"),
                 "No package matches 'package:^area'.");
}

Test(filter, only_my_code_blames_the_holder_of_a_lock)
{
    const struct view *view =
        view_filtered(load_example("mutex.pb.gz"), &(struct filter){FILTER_HIDE, SUBJECT_LIBRARY}, 1);
    cr_expect(!view_lists(view, function_named(view->profile, "sync.(*Mutex).Unlock")));
    cr_expect_gt(self_of(view, "main.(*Ledger).post"), run_total(view) / 2);
}

Test(filter, a_category_takes_exactly_its_samples)
{
    const struct profile *profile = load_example("gc-bound.pb.gz");
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        expect_figure(view_filtered(profile, &(struct filter){FILTER_FOCUS, SUBJECT_CATEGORY, category}, 1)
                          ->totals->selected.on[AFTER],
                      profile->totals->categories[category].on[AFTER]);
}

Test(filter, arcs_alone_are_refused_with_the_reason)
{
    struct error error = {0};
    cr_expect_null(
        view_new(load_example("calc.gprof.txt"), 0, &PATTERN(FILTER_FOCUS, "fib"), 1, NULL, &error));
    expect_holds(error.message, "need whole stacks");
}

Test(filter, can_be_cancelled)
{
    struct error error = {0};
    cr_expect_null(view_new(load_text(stacks), 0, &PATTERN(FILTER_HIDE, "read"), 1,
                            &(struct progress){count_down, &(struct countdown){.cancels_at = 1}}, &error));
    cr_expect_str_eq(error.message, "cancelled");
}
