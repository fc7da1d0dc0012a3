#include "tests/support/support.h"

Test(folded, adds_up_stacks)
{
    const struct view *view =
        view_of(load_text("main;load;read block 2 6\nmain;load 1\nmain;draw 3\nmain;load 1\n"), NULL);
    expect_figure(run_total(view), 11);
    expect_figure(self_of(view, "read block 2"), 6);
    expect_figure(self_of(view, "load"), 2);
    expect_figure(total_of(view, "load"), 8);
    expect_figure(arc_total(view, "main", "draw"), 3);
    expect_figure(calls_of(view, "main"), UNKNOWN);
}

Test(folded, counts_recursion_once)
{
    const struct view *view = view_of(load_text("a;b;a;b;a 5\na;a;a 2\n"), NULL);
    expect_figure(total_of(view, "a"), 7);
    expect_figure(arc_total(view, "a", "b"), 5);
    expect_figure(arc_total(view, "a", "a"), 2);
}

Test(folded, keeps_fractions_and_empty_stacks)
{
    const struct view *view = view_of(load_text("# rate 100\na;b 0.25\n 2\na;b 1.5\n"), NULL);
    expect_figure(run_total(view), 3.75);
    expect_figure(total_of(view, "a"), 1.75);
}

Test(folded, reads_annotations_positions_and_labels)
{
    const struct profile *profile =
        load_text("process 7:\"a; b\";thread (8): io;f (x.py:3);f (x.py:9);write_[k] 4\n"
                  "JS:*fib /a b/c.js:1:13_[j];JS:~fib /a b/c.js:1:13_[j] 1\n");
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(profile->functions.count, 3);
    expect_figure(total_of(view, "f"), 4);
    expect_figure(total_of(view, "fib"), 1);
    cr_expect(profile_function(profile, function_named(profile, "write"))->flags & FUNCTION_KERNEL);
    cr_expect(has_label(profile, "thread", "(8): io"));
    cr_expect(has_label(profile, "process", "7:\"a; b\""));
}

Test(folded, prose_that_ends_in_a_number_is_no_stack)
{
    const struct profile *profile = load_text(
        "It is slow; this is from run 3\nReport 2024\n\nidle 1\nmain;work 6\nmain 2\nSample count: 9\n");
    expect_figure(run_total(view_of(profile, NULL)), 9);
    cr_expect(has_note(profile, "3 lines were left out, the first at line 1"));
}

Test(folded, bad_weights_are_noted_and_not_counted)
{
    const struct profile *profile =
        load_text("a;b 1\na;b -4\na;b nan\na;b 1e999\na;b 99999999999999999999999\na;c");
    expect_figure(run_total(view_of(profile, NULL)), 1);
    cr_expect(has_note(profile, "4 lines were left out, the first at line 2"));
    cr_expect(has_note(profile, "middle of a record, at line 6"));
}
