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
    const label_list labels = view_labels(with(PATTERN(FILTER_FOCUS, "read"), NO_OTHER));
    cr_assert_eq(labels.count, 2);
    cr_expect_str_eq(labels.items[1].label.value, "(3): c");
    expect_figure(labels.items[0].total.on[AFTER], 6);
    free(labels.items);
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

Test(filter, only_my_code_on_arcs_keeps_a_library_function_that_calls_back)
{
    const struct profile *profile =
        load_text("events: Ir\nfn=php::strlen\n1 4\nfn=compare\n1 8\ncfn=php::strlen\ncalls=2 1\n1 3\n"
                  "fn=php::usort\n1 16\ncfn=compare\ncalls=2 1\n1 11\n"
                  "fn=main\n1 32\ncfn=php::usort\ncalls=1 1\n1 27\ncfn=php::strlen\ncalls=1 1\n1 1\n");
    const struct view *view = view_filtered(profile, &(struct filter){FILTER_HIDE, SUBJECT_LIBRARY}, 1);
    expect_figure(self_of(view, "main"), 33);
    expect_figure(self_of(view, "compare"), 11);
    expect_figure(self_of(view, "php::usort"), 16);
    expect_lacks(report_of(view, "tree"), "strlen");
    expect_lacks(report_of(view, "flat"), "strlen");
}

static bool cancel(void *context, const char *doing, double fraction)
{
    (void)context, (void)doing, (void)fraction;
    return false;
}

Test(filter, can_be_cancelled)
{
    struct error error = {0};
    cr_expect_null(
        view_new(load_text(stacks), 0, &PATTERN(FILTER_HIDE, "read"), 1, &(struct progress){cancel}, &error));
    cr_expect_str_eq(error.message, "cancelled");
}
