#include "tests/support/views.h"

Test(macos_sample, merges_nodes_and_subtracts_children)
{
    const struct profile *profile = load_data("macos-sample/mill.txt");
    const struct view *view = view_of(profile, NULL);
    expect_figure(run_total(view), 160);
    expect_figure(total_of(view, "main"), 100);
    expect_figure(self_of(view, "main"), 5);
    expect_figure(self_of(view, "Wheel::turn(int) const"), 50);
    expect_figure(arc_total(view, "+[Sack fill:]", "0x100004000"), 15);
    expect_figure(self_of(view, "mill::grind::{{closure}}"), 30);
    expect_figure(arc_total(view, "0x2000", "read"), 58);
    cr_expect_eq(profile->notes.count, 0);
}

Test(macos_sample, keeps_modules_files_and_labels)
{
    const struct profile *profile = load_data("macos-sample/mill.txt");
    cr_expect_str_eq(named(profile, "Wheel::turn(int) const")->module, "Mill Kit (GPU)");
    cr_expect_str_eq(named(profile, "main")->file, "mill.cc");
    cr_expect_str_eq(named(profile, "+[Sack fill:]")->file, "sack.m");
    cr_expect(has_label(profile, "process", "mill [410]"));
    cr_expect(has_label(profile, "thread", "loader: 2 [52]"));
    cr_expect(has_label(profile, "queue", "com.apple.main-thread"));
}

Test(macos_sample, reads_bare_symbols)
{
    const struct view *view = view_of(load_data("macos-sample/no-modules.txt"), NULL);
    expect_figure(run_total(view), 9);
    expect_figure(self_of(view, "main"), 3);
    expect_figure(arc_total(view, "Wheel::turn(int, char const*)", "0x10200"), 6);
}

Test(macos_sample, opens_an_excerpt_among_prose)
{
    const struct profile *profile = load_text("2 things (in total) are slow:\n"
                                              "+ ! 9 a  (in x) + 1  [0x10]\n"
                                              "+ !\t4 b  (in x) + 1  [0x20]\n"
                                              "3 runs were alike.\n");
    const struct view *view = view_of(profile, NULL);
    expect_figure(run_total(view), 9);
    expect_figure(arc_total(view, "a", "b"), 4);
    cr_expect(has_note(profile, "Line 4 was left out"));
}

Test(macos_sample, refuses_a_tree_without_indentation)
{
    const char *rows = "9 a  (in x) + 1  [0x10]\n9 b  (in x) + 1  [0x20]\n";
    expect_holds(load_error(text_of(rows), NULL), "indentation");
    expect_holds(load_error(text_of(format_string("9 Thread_1\n%s", rows)), NULL), "line 3: the outermost");
}

Test(macos_sample, notes_cuts_and_counts_that_cannot_be)
{
    const char *start = "    9 Thread_1\n      9 a  (in x) + 1  [0x10]\n";
    cr_expect(has_note(load_text(start), "stops within the tree"));
    cr_expect(
        has_note(load_text(format_string("%s        4 b  (in x) + 1  [0x2", start)), "middle of a record"));
    const struct profile *overfull = load_text(format_string("%s        12 b  (in x) + 1  [0x20]\n", start));
    cr_expect(has_note(overfull, "first at line 3"));
    cr_expect(view_of(overfull, NULL)->metric->is_estimate);
    const struct profile *profile =
        load_text(format_string("%s        99999999999999999999 b  (in x) + 1  [0x20]\n", start));
    expect_figure(run_total(view_of(profile, NULL)), 9);
    cr_expect(has_note(profile, "Line 3 was left out"));
}

static const char *sampled_every(const char *interval, int count)
{
    return format_string("Analysis of sampling mill (pid 410) every %s\nCall graph:\n    %d Thread_1\n"
                         "      %d main  (in mill) + 4  [0x1000]\n\n",
                         interval, count, count);
}

Test(macos_sample, reports_with_different_intervals_go_by_time)
{
    const char *fast = sampled_every("1 millisecond", 1000), *slow = sampled_every("10 milliseconds", 100);
    const struct view *view = view_of(compare_texts(fast, slow, &(struct error){0}), NULL);
    cr_expect_str_eq(view->metric->name, "time");
    expect_figure(view->metric->total.on[BEFORE], 1e9);
    expect_figure(view->metric->total.on[AFTER], 1e9);
    expect_figure(run_total(view_of(merge_texts(fast, slow, &(struct error){0}), NULL)), 2e9);
    expect_figure(run_total(view_of(merge_texts(fast, fast, &(struct error){0}), NULL)), 2000);
    expect_figure(run_total(view_of(load_text(format_string("%s%s", fast, slow)), NULL)), 2e9);
}
