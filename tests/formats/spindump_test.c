#include "tests/support/views.h"

Test(spindump, adds_up_processes_but_not_the_heaviest_stack)
{
    const struct profile *profile = load_data("spindump/mill.txt");
    const struct view *view = view_of(profile, NULL);
    expect_figure(run_total(view), 15);
    expect_figure(total_of(view, "start"), 10);
    expect_figure(self_of(view, "Wheel::turn(int)"), 3);
    expect_figure(arc_total(view, "Wheel::turn(int)", "0xffffff8000201000"), 4);
    expect_figure(self_of(view, "0x0"), 3);
    expect_figure(self_of(view, "idle_thread"), 5);
    expect_figure(total_of(view, "call_continuation"), 3);
    cr_expect_eq(profile->notes.count, 0);
}

Test(spindump, keeps_origins_and_labels)
{
    const struct profile *profile = load_data("spindump/mill.txt");
    const struct function *turn = named(profile, "Wheel::turn(int)");
    cr_expect_str_eq(turn->module, "mill");
    cr_expect_str_eq(turn->file, "wheel.cc");
    cr_expect(named(profile, "idle_thread")->flags & FUNCTION_KERNEL);
    cr_expect(has_label(profile, "process", "kernel_task [0]"));
    cr_expect(has_label(profile, "thread", "takes 3 samples [0x65]"));
}

Test(spindump, reads_resource_reports)
{
    const struct profile *profile = load_data("spindump/resource.txt");
    expect_figure(run_total(view_of(profile, NULL)), 8);
    expect_figure(self_of(view_of(profile, NULL), "grind"), 5);
    cr_expect_eq(profile->functions.count, 2);
}

Test(spindump, reads_a_heaviest_stack_that_stands_alone)
{
    const struct profile *profile = load_text("Heaviest stack for the target process:\n"
                                              "  9  a + 1 (x + 2) [0x10]\n  4  b + 1 (x + 9) [0x20]\n");
    expect_figure(self_of(view_of(profile, NULL), "a"), 5);
    expect_figure(arc_total(view_of(profile, NULL), "a", "b"), 4);
    cr_expect(has_note(profile, "only the report's heaviest stack"));
}

Test(spindump, knows_the_heaviest_stack_without_its_heading)
{
    const char *tree = "  Thread 0x1  priority 31\n  9  a + 1 (x + 2) [0x10]\n    4  b + 1 (x + 9) [0x20]\n";
    const char *level = "  9  a + 1 (x + 2) [0x10]\n  4  b + 1 (x + 9) [0x20]\n\n";
    const char *nested = "    2  c + 1 (x + 2) [0x30]\n      1  d + 1 (x + 9) [0x40]\n\n";
    expect_figure(run_total(view_of(load_text(format_string("%s%s", level, tree)), NULL)), 9);
    expect_figure(run_total(view_of(load_text(format_string("%s%s", nested, tree)), NULL)), 11);
}

Test(spindump, refuses_a_tree_without_indentation)
{
    expect_holds(load_error(text_of("9 a + 1 (x) [0x10]\n*9 b + 1 (kernel) [0x20]\n"), NULL), "indentation");
}

static const char *stepped_every(const char *interval, int count)
{
    return format_string(
        "Date/Time:  2024-02-03 10:00:00.000 +0000\nSteps:  %d (%s sampling interval)\n\n"
        "Process:  mill [410]\n\n  Thread 0x1    %d samples (1-%d)    priority 31 (base 31)\n"
        "  %d  main + 12 (mill + 4112) [0x100001010]\n\n",
        count, interval, count, count, count);
}

Test(spindump, reports_with_different_intervals_go_by_time)
{
    const char *fast = stepped_every("500us", 2000), *slow = stepped_every("100ms", 10);
    const struct view *view = view_of(merge_texts(fast, slow, &(struct error){0}), NULL);
    cr_expect_str_eq(view->metric->unit_word, "nanoseconds");
    expect_figure(self_of(view, "main"), 2e9);
    expect_figure(run_total(view_of(load_text(format_string("%s%s", fast, slow)), NULL)), 2e9);
}

Test(spindump, reports_on_different_resources_are_not_added)
{
    const char *rows = "Powerstats for:  mill [410]\n  8  main + 12 (mill + 4112) [0x100001010]\n\n";
    const char *disk = format_string("Event:  disk writes\n%s", rows);
    struct error resources = {0}, hang = {0};
    cr_expect_null(merge_texts(disk, format_string("Event:  cpu usage\n%s", rows), &resources));
    expect_holds(resources.message, "measures disk writes");
    cr_expect_null(compare_texts(disk, stepped_every("10ms", 10), &hang));
    expect_holds(hang.message, "cannot compare");
}
