#include "tests/support/support.h"

Test(ghc, ticks_and_bytes_are_exact)
{
    const struct profile *profile = load_data("ghc/ticks.prof");
    const struct view *time = view_of(profile, NULL), *alloc = view_of(profile, "alloc");
    expect_figure(run_total(time), 1012e6);
    expect_figure(total_of(time, "MAIN.MAIN"), 1012e6);
    expect_figure(self_of(time, "Queue.<+>"), 484e6);
    expect_figure(arc_total(time, "Main.pong", "Main.fib"), 126e6);
    expect_figure(calls_of(time, "Main.fib"), 3214079);
    expect_figure(run_total(alloc), 1632475680);
    expect_figure(self_of(alloc, "Queue.<+>"), 1116365696);
    expect_figure(total_of(time, ":Main.CAF:main"), 0);
    const struct function *ping = named(profile, "Main.ping");
    cr_expect_str_eq(ping->file, "Main.hs");
    cr_expect_eq(ping->line, 7);
    cr_expect_eq(profile->notes.count, 0);
}

Test(ghc, percentages_are_scaled_by_the_header)
{
    const struct profile *profile = load_data("ghc/percent.prof");
    expect_figure(run_total(view_of(profile, NULL)), 1131e6);
    expect_near(self_of(view_of(profile, NULL), "Queue.<+>"), 0.441 * 1131e6, 2e6);
    cr_expect(has_note(profile, "estimates"));
}

Test(ghc, an_excerpt_keeps_both_columns_true)
{
    const struct profile *profile =
        load_text(" main  Main  my src/Main.hs:3:1-9  7  1  10.0 0.0  80.0 0.0\n"
                  "  go   Main  <no location info>    8  5  20.0 0.0  20.0 0.0\n");
    const struct view *view = view_of(profile, NULL);
    cr_expect_str_eq(view->metric->unit_word, "percent");
    expect_figure(self_of(view, "Main.main"), 10);
    expect_figure(total_of(view, "Main.main"), 80);
    expect_figure(self_of(view, "(rounded away or cut off)"), 50);
    expect_figure(calls_of(view, "Main.go"), 5);
    cr_expect_str_eq(named(profile, "Main.main")->file, "my src/Main.hs");
}

#define OLD_HEADER                                                                 \
    "total time  =  0.20 secs   (10 ticks @ 20 ms)\ntotal alloc = 4,000 bytes\n\n" \
    "COST CENTRE MODULE  %time %alloc\n\nfib  Main  90.0  50.0\n\n"

Test(ghc, reads_the_layout_without_sources)
{
    const struct view *view =
        view_of(load_text(OLD_HEADER "COST CENTRE MODULE no. entries %time %alloc %time %alloc\n"
                                     "MAIN  MAIN  1  0  10.0 50.0  100.0 100.0\n"
                                     " fib  Main  2  9  90.0 50.0   90.0  50.0\n"),
                NULL);
    expect_figure(arc_total(view, "MAIN.MAIN", "Main.fib"), 180e6);
}

Test(ghc, the_summary_alone_gives_only_selves)
{
    const struct view *view = view_of(load_text(OLD_HEADER), "alloc");
    expect_figure(run_total(view), 4000);
    expect_figure(self_of(view, "Main.fib"), 2000);
    expect_figure(total_of(view, "Main.fib"), UNKNOWN);
}

Test(ghc, reports_cuts_and_lost_indentation)
{
    const struct text whole = file_contents(data_path("ghc/ticks.prof"));
    cr_expect(has_note(load_bytes(text_head(whole, whole.length - 2)), "cut off"));
    expect_holds(
        load_error(text_of("MAIN MAIN 1 0 0.0 0.0 100.0 100.0\nf Main 2 1 90.0 0.0 90.0 0.0\n"), NULL),
        "indentation");
}
