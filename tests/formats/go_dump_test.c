#include "tests/support/support.h"

Test(go_dump, counts_goroutines_but_not_their_ancestors)
{
    const struct profile *profile = load_data("go-dump/panic.txt");
    const struct view *view = view_of(profile, "goroutine");
    expect_figure(run_total(view), 4);
    expect_figure(total_of(view, "main.main"), 1);
    expect_figure(arc_total(view, "runtime/pprof.Do", "main.main.func1"), 3);
    cr_expect(has_label(profile, "state", "select (no cases)") && has_label(profile, "creator", "main.main"));
    cr_expect(has_label(profile, "k", "a \"b\", c]"));
    cr_expect_eq(profile->notes.count, 0);
}

Test(go_dump, reads_signals_c_frames_and_gaps)
{
    const struct profile *profile =
        load_text("SIGQUIT: quit\n\n"
                  "goroutine 7 gp=0xc0 m=nil [chan receive, 3 minutes]:\n"
                  "crunch\n\tcrunch.c:9 pc=0x4010\n"
                  "non-Go function\n\tpc=0x4020\n"
                  "panic({0x5, 0x2?})\n\truntime/panic.go:860 +0x13a\n"
                  "a line of the log (unrelated)\n"
                  "...12 frames elided...\n"
                  "main.(*Q[...]).Take(...)\n\tC:/q.go:3 +0x1 fp=0x7 sp=0x6 pc=0x5\n"
                  "\nrax    0xca\n");
    cr_expect_eq(profile->functions.count, 4);
    expect_figure(arc_total(view_of(profile, NULL), "0x4020", "crunch"), 1);
    expect_figure(total_of(view_of(profile, NULL), "runtime.gopanic"), 1);
    cr_expect_str_eq(named(profile, "main.(*Q[...]).Take")->file, "C:/q.go");
    cr_expect(has_label(profile, "state", "chan receive"));
    cr_expect(has_note(profile, "left frames out"));
}

Test(go_dump, counts_a_stack_without_its_header_only_if_it_is_all)
{
    const char *tail = "main.f()\n\tf.go:1 +0x1\nmain.main()\n\tf.go:9 +0x2\n\n";
    expect_figure(self_of(view_of(load_text(tail), NULL), "main.f"), 1);
    const struct profile *profile = load_text(format_string("%sgoroutine 2 [select]:\n%s", tail, tail));
    expect_figure(run_total(view_of(profile, NULL)), 1);
    cr_expect(has_note(profile, "Line 1 was left out"));
}

Test(go_dump, notes_a_cut)
{
    cr_expect(has_note(load_text("goroutine 1 [running]:\nmain.f()\n\tf.go:1\nmain.main()\n"), "cut off"));
}
