#include "tests/support/support.h"

Test(py_spy_dump, values_are_no_frames)
{
    const struct profile *profile = load_data("py-spy-dump/locals.txt");
    const struct view *view = view_of(profile, NULL);
    expect_figure(run_total(view), 3);
    expect_figure(arc_total(view, "run", "sort_letters"), 1);
    cr_expect_eq(profile->functions.count, 12);
    cr_expect(has_label(profile, "thread", "sorter \"A\": 1"));
}

Test(py_spy_dump, an_idle_thread_waits)
{
    const struct view *view = view_of(load_data("py-spy-dump/locals.txt"), NULL);
    expect_figure(view->totals->categories[CATEGORY_WAITING].on[AFTER], 2);
}
