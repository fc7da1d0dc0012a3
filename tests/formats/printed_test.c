/* The reports that perf, pprof and cProfile print. */
#include "tests/support/support.h"

Test(perf_report, children_give_totals_and_the_run_is_the_stated_one)
{
    const struct view *view = view_of(load_data("perf-report/children.txt"), "cycles");
    expect_near(run_total(view), 23e6, 2);
    expect_near(self_of(view, "blit"), 11e6, 2e3);
    expect_near(total_of(view, "render"), 14e6, 2e3);
    cr_expect(view->metric->is_estimate);
}

Test(perf_report, graphs_without_children_give_stacks)
{
    expect_near(arc_total(view_of(load_data("perf-report/folded.txt"), NULL), "render", "parse_row"), 3e6,
                2e3);
    const struct view *fractal = view_of(load_data("perf-report/fractal.txt"), NULL);
    expect_figure(arc_total(fractal, "render", "blit"), 12e6);
    expect_figure(total_of(fractal, "load_table"), 8e6);
}

Test(pprof_text, top_tree_and_traces)
{
    expect_figure(total_of(view_of(load_data("pprof-text/top.txt"), "cpu"), "main.loadTable"), 90e6);
    const struct view *tree = view_of(load_data("pprof-text/tree.txt"), NULL);
    expect_figure(arc_total(tree, "main.render", "main.blit"), 900e6);
    expect_figure(self_of(tree, "main.render"), 300e6);
    expect_figure(
        arc_total(view_of(load_data("pprof-text/traces.txt"), NULL), "main.loadTable", "main.parseRow"),
        70e6);
}

Test(pprof_text, rows_by_line_are_estimates_once_some_are_dropped)
{
    const char *rows = " flat  flat%   sum%  cum   cum%\n 60ms 60% 60% 60ms 60%  main.f /a.go:3\n";
    for (int run = 60; run <= 100; run += 40) {
        const char *text =
            format_string("Showing nodes accounting for 60ms, 60%% of %dms total\n%s", run, rows);
        const struct view *view = view_of(load_text(text), NULL);
        expect_figure(run_total(view), run * 1e6);
        cr_expect_eq(view->metric->is_estimate, run > 60);
    }
}

Test(pprof_text, a_caller_without_its_row_is_no_profile)
{
    expect_holds(load_error(text_of(" flat  flat%   sum%  cum   cum%\n 1.20s 100% |   main.main\n"), NULL),
                 "no row");
}

Test(pprof_text, a_comparison_is_refused)
{
    expect_holds(
        load_error(text_of(" flat  flat%   sum%  cum   cum%\n -60ms 60% 60% -60ms 60%  main.f\n"), NULL),
        "--base");
}

Test(cprofile_table, has_calls_and_totals)
{
    const struct view *view = view_of(load_data("cprofile-table/table.txt"), NULL);
    expect_figure(run_total(view), 2.3e9);
    expect_figure(total_of(view, "load_table"), 0.9e9);
    expect_figure(calls_of(view, "blit"), 3);
    cr_expect(has_note(view->profile, "without their folders"));
}

Test(cprofile_table, recursive_calls_count_and_built_ins_are_named_as_in_pstats)
{
    const struct view *view =
        view_of(load_text("ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n"
                          " 177/1    0.250    0.001    0.300    0.300 a.py:4(fib)\n"
                          "     9    0.050    0.005    0.050    0.005 {built-in method builtins.id}\n"),
                NULL);
    expect_figure(calls_of(view, "fib"), 177);
    expect_figure(self_of(view, "<built-in method builtins.id>"), 50e6);
}
