#include "tests/support/support.h"

Test(bpftrace, each_map_of_stacks_is_a_metric_and_the_user_calls_the_kernel)
{
    const struct profile *profile = load_data("bpftrace/maps.txt");
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(profile->metrics.count, 2);
    expect_figure(self_of(view, "Map<int, int>::put(int)"), 5);
    expect_figure(arc_total(view, "read", "do_syscall_64"), 2);
    expect_figure(total_labelled(profile, "key=night clerk"), 2);
    expect_figure(run_total(view_of(profile, "bytes")), 4096);
}

Test(bpftrace, the_order_of_the_two_stacks_makes_no_difference)
{
    const struct profile *profile =
        load_text("@[\n    read+13\n    main+9\n, \n    vfs_read+7\n    do_syscall_64+90\n]: 3\n");
    expect_figure(self_of(view_of(profile, NULL), "vfs_read"), 3);
    expect_figure(arc_total(view_of(profile, NULL), "read", "do_syscall_64"), 3);
}

Test(bpftrace, a_sample_without_a_stack_stays_in_the_total)
{
    expect_figure(run_total(view_of(load_text("@[]: 4\n@[\n    main+9\n]: 3\n"), NULL)), 7);
    expect_holds(load_error(text_of("@[till]: 4\n@[sshd]: 3\n"), NULL), "no map has a stack");
}

Test(bcc, profile_counts_samples)
{
    const struct profile *profile = load_data("bcc/profile.txt");
    expect_figure(self_of(view_of(profile, "samples"), "parse_row"), 10);
    expect_figure(arc_total(view_of(profile, NULL), "render", "blit"), 11);
    expect_figure(total_labelled(profile, "process=4101"), 2);
}

Test(bcc, offcputime_counts_microseconds)
{
    expect_figure(total_of(view_of(load_data("bcc/offcputime.txt"), "delay"), "press::kern()"), 4674e3);
}
