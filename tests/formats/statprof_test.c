#include "core/query/estimates.h"
#include "tests/support/support.h"

static const double RUN = 1238364658, SAMPLE = 1238364658.0 / 137;

Test(statprof, reads_the_flat_style)
{
    const struct profile *profile = load_data("statprof/flat.txt");
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(profile->body, BODY_ARCS);
    expect_figure(run_total(view), RUN);
    expect_near(self_of(view, "spin"), 44 * SAMPLE, 1e5);
    expect_figure(total_of(view, "rank"), 670e6);
    expect_figure(total_of(view, "run"), RUN);
    expect_figure(total_of(view, "map1"), UNKNOWN);
    expect_figure(total_of(view, "text:shout->list"), 50e6);
    cr_expect(function_estimates(view, function_named(profile, "rank")).total);
    cr_expect_not(function_estimates(view, function_named(profile, "spin")).total);
    expect_figure(calls_of(view, "spin"), UNKNOWN);
    cr_expect(has_function(profile, "words.scm:8:41"));
    cr_expect_eq(named(profile, "spin")->line, 10);
}

Test(statprof, joins_the_rows_of_a_primitive)
{
    const struct view *view = view_of(load_data("statprof/flat-calls.txt"), NULL);
    expect_figure(calls_of(view, "string->list"), 6000);
    expect_near(self_of(view, "string->list"), 36.4e6, 1e5);
}

Test(statprof, recovers_samples_and_cycles_from_a_tree)
{
    const struct view *view = view_of(load_data("statprof/tree.txt"), NULL);
    expect_figure(run_total(view), RUN);
    expect_near(self_of(view, "spin"), 44 * SAMPLE, 137);
    expect_figure(self_of(view, "run"), 0);
    expect_near(arc_total(view, "play", "rock"), 17 * SAMPLE, 137);
    cr_expect_null(find_arc(view, "play", "paper"));
}

Test(statprof, an_excerpt_has_only_percentages)
{
    const struct profile *profile = load_data("statprof/excerpt.txt");
    const struct view *view = view_of(profile, NULL);
    cr_expect_str_eq(view->metric->unit_word, "percent");
    expect_figure(run_total(view), 100);
    expect_near(total_of(view, "profile-signal-handler"), 22.3, 1e-9);
    cr_expect(has_note(profile, "addresses of bytecode"));
    cr_expect(has_note(profile, "/statprof-folded.scm"));
}

Test(statprof, a_flat_excerpt_estimates_the_run)
{
    const struct view *view =
        view_of(load_text(" 25.00  0.75  0.50  a.scm:1:0:f\n 10.00  0.20  0.20  1+\n"), NULL);
    expect_figure(run_total(view), 2e9);
    cr_expect(view->metric->total_is_estimate);
    expect_figure(self_of(view, "1+"), 200e6);
}

Test(statprof, rounding_makes_no_cost_negative_and_no_total_too_large)
{
    const struct view *view =
        view_of(load_text("100.0% a\n  33.4% b\n  33.4% c\n  33.3% d\n---\n"
                          "Sample count: 5000\nTotal time: 1.0 seconds (0.0 seconds in GC)\n"),
                NULL);
    expect_figure(self_of(view, "a"), 0);
    expect_near(total_of(view, "a"), 1e9, 1001);
}

Test(statprof, a_table_cannot_be_added_to_a_tree)
{
    const struct profile *profile =
        load_text(format_string("%s%s", file_contents(data_path("statprof/tree.txt")).start,
                                file_contents(data_path("statprof/flat.txt")).start));
    cr_expect_eq(profile->body, BODY_STACKS);
    cr_expect(has_note(profile, "was left out: cannot merge"));
}

Test(statprof, refuses_what_has_no_meaning)
{
    expect_holds(load_error(text_of("97.2% #x221bfb4\n27.6% #x2215134\n"), NULL), "indentation");
    expect_holds(load_error(text_of("No samples recorded.\n"), NULL), "no samples");
    expect_holds(load_error(text_of("Total time: 1.2\nSample count: 137\n"), NULL), "anomalies");
}

Test(statprof, a_tree_that_has_lost_its_indentation_still_explains_its_addresses)
{
    const char *message = load_error(text_of("80.0% #x221bfb4\n70.0% #x2215134\n---\nSample count: 10\n"
                                             "Total time: 1.0 seconds (0.0 seconds in GC)\n"),
                                     NULL);
    expect_holds(message, "lost its indentation");
    expect_holds(message, "0x221bfb4 are addresses of bytecode");
}
