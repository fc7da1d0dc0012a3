#include "tests/support/support.h"

static bool is_kernel(const struct profile *profile, const char *name)
{
    return named(profile, name)->flags & FUNCTION_KERNEL;
}

Test(dtrace, joins_kernel_and_user_stacks)
{
    const struct profile *profile = load_data("dtrace/kernel-and-user.txt");
    const struct view *view = view_of(profile, NULL);
    expect_figure(run_total(view), 20);
    expect_figure(arc_total(view, "__write", "sys_syscall"), 3);
    expect_figure(total_of(view, "Bin::put(int, char const*)"), 3);
    expect_figure(arc_total(view, "0x7fff10", "0x401a20"), 5);
    cr_expect(is_kernel(profile, "zfs_write") && !is_kernel(profile, "__write"));
    cr_expect(has_label(profile, "key", "sched"));
    cr_expect_eq(profile->notes.count, 0);
}

Test(dtrace, reads_helpers_frames_and_keys_after_the_stack)
{
    const struct profile *profile = load_text("Run `dtrace` first.\n\n              a`f+0x1\n"
                                              "              p/A.run()V\n  java              7\n");
    expect_figure(arc_total(view_of(profile, NULL), "p/A.run()V", "f"), 7);
    cr_expect(has_label(profile, "key", "java"));
}

Test(dtrace, notes_bad_values_and_cuts)
{
    const struct profile *profile =
        load_text("  a`f+0x1\n  2\n\n  a`g+0x1\n  -2\n\n  a`g+0x1\n  99999999999999999999\n\n  a`f+0x1\n");
    expect_figure(run_total(view_of(profile, NULL)), 2);
    cr_expect(has_note(profile, "2 lines were left out, the first at line 5") &&
              has_note(profile, "cut off"));
}
