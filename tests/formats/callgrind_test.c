#include "tests/support/support.h"
#include "tests/support/views.h"

static bool is_estimated(const struct profile *profile, const char *name)
{
    return named(profile, name)->flags & FUNCTION_TOTAL_ESTIMATED;
}

static double line_figure(const struct profile *profile, enum figure figure, const char *file, uint32_t line)
{
    for (uint32_t i = 0; i < profile->lines.count; i++)
        if (profile->lines.items[i].line == line && strcmp(profile->lines.items[i].file, file) == 0)
            return column_get(&profile->metrics.items[0].columns[figure], i).on[AFTER];
    return UNKNOWN;
}

Test(callgrind, depths_of_recursion_are_one_function_with_an_exact_total)
{
    const struct profile *profile = load_data("callgrind/recursion.out");
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(profile->functions.count, 3);
    cr_expect_eq(profile->notes.count, 0);
    expect_figure(self_of(view, "even"), 50);
    expect_figure(total_of(view, "even"), 90);
    expect_figure(total_of(view, "odd"), 65);
    cr_expect_not(is_estimated(profile, "odd"));
    expect_figure(calls_of(view, "odd"), 2);
    expect_figure(calls_of(view, "main"), UNKNOWN);
    expect_figure(arc_total(view, "even", "odd"), 65);
    expect_figure(self_of(view_of(profile, "Dr"), "even"), 5);
    expect_figure(self_of(view_of(profile, "Dr"), "odd"), 0);
}

Test(callgrind, keeps_costs_by_line)
{
    const struct profile *profile = load_data("callgrind/recursion.out");
    expect_figure(line_figure(profile, LINE_SELF, "parity.c", 3), 45);
    expect_figure(line_figure(profile, LINE_SELF, "parity.c", 21), 0);
    expect_figure(line_figure(profile, LINE_TOTAL, "parity.c", 21), 90);
    expect_figure(line_figure(profile, LINE_TOTAL, "inline.h", 7), 70);
    expect_figure(line_figure(load_data("callgrind/two-positions.out"), LINE_SELF, "mill.c", 702), 30);
}

Test(callgrind, a_cycle_without_depths_is_held_to_its_own_cost)
{
    const struct profile *profile =
        load_text("events: E\nfn=main\n1 100\ncfn=a\ncalls=1 1\n1 30\nfn=a\n1 10\ncfn=b\ncalls=9 1\n1 500\n"
                  "fn=b\n1 20\ncfn=a\ncalls=8 1\n1 400\n");
    const struct view *view = view_of(profile, NULL);
    expect_figure(total_of(view, "b"), 30);
    expect_figure(arc_total(view, "a", "b"), 30);
    cr_expect(is_estimated(profile, "a"));
    cr_expect_not(is_estimated(profile, "main"));
}

Test(callgrind, a_line_that_calls_within_a_recursion_is_an_estimate)
{
    const struct view *view = view_of(load_text("# callgrind format\nevents: Ir\nfl=a.c\n"
                                                "fn=main\n1 10\ncfn=f\ncalls=1 5\n2 300\n"
                                                "fn=f\n5 100\ncfn=g\ncalls=2 10\n6 350\n"
                                                "fn=g\n10 200\ncfn=f\ncalls=1 5\n11 150\n"),
                                      NULL);
    const char *source = report_of(view, "source");
    expect_holds(source, " 64.5%   200  200     10");
    expect_holds(source, "~48.4%  ~150    0     11");
}

Test(callgrind, calls_of_itself_add_nothing_to_a_total)
{
    const struct profile *profile = load_text("events: E\nfn=f\n1 10\ncfn=f\ncalls=9 1\n1 45\nfn=g\n1 90\n");
    expect_figure(total_of(view_of(profile, NULL), "f"), 10);
    expect_figure(arc_total(view_of(profile, NULL), "f", "f"), 10);
    cr_expect_not(is_estimated(profile, "f"));
}

Test(callgrind, finds_xdebugs_callees_and_units)
{
    const struct profile *profile = load_data("callgrind/xdebug2.out");
    cr_expect_eq(profile->functions.count, 2);
    cr_expect_eq(profile->metrics.items[0].kind, METRIC_WALL);
    expect_figure(run_total(view_of(profile, NULL)), 15000);
    expect_figure(calls_of(view_of(profile, NULL), "php::strlen"), 2);

    profile = load_text("creator: xdebug 3.1\nevents: Time_(10ns) Memory_(bytes)\nfn=f\n1 7 32\n2 1 -8\n");
    expect_figure(run_total(view_of(profile, NULL)), 80);
    cr_expect_str_eq(profile->metrics.items[1].unit_word, "bytes");
    cr_expect(has_note(profile, "below zero"));
}

Test(callgrind, adds_up_parts_whose_columns_differ)
{
    const struct profile *profile =
        load_text("events: A B\nfn=(1) (below main)\n1 1 2\ntotals: 1 2\n"
                  "positions: instr\nevents: B\nfn=(1)\njcnd=1/2 +4\n0x10\n+4 0x10\ntotals: 16\n");
    expect_figure(self_of(view_of(profile, "B"), "(below main)"), 18);
    cr_expect_eq(profile->notes.count, 0);
}

Test(callgrind, cachegrind_gives_no_totals)
{
    const struct view *view =
        view_of(load_text("cmd: ls\nevents: Ir Dr\nfl=a.c\nfn=f\n1 5 .\nsummary: 5 0\n"), NULL);
    expect_figure(self_of(view, "f"), 5);
    expect_figure(total_of(view, "f"), UNKNOWN);
}

Test(callgrind, a_cut_file_keeps_the_runs_total)
{
    const struct text whole = file_contents(data_path("callgrind/recursion.out"));
    const struct profile *profile = load_bytes(text_head(whole, text_find(whole, "fn=(5)\n")));
    expect_figure(run_total(view_of(profile, NULL)), 100);
    cr_expect(has_note(profile, "cut off"));
}

Test(callgrind, an_excerpt_opens_without_its_header)
{
    const struct profile *profile = load_text("fn=(1) f\n3 5\ncfn=(2)\ncalls=1 9\n* 1\n");
    expect_figure(self_of(view_of(profile, "event1"), "f"), 5);
    cr_expect(has_note(profile, "events:"));
    cr_expect(has_note(profile, "only ids"));
    expect_holds(load_error(text_of("fn=(1) f\n0x10 3 5\n"), NULL), "header");
}

Test(callgrind, a_bad_call_does_not_become_a_self_cost)
{
    const struct profile *profile = load_text("events: E\nfn=f\n1 1\ncfn=g\ncalls=-1 1\n1 50\n2 "
                                              "99999999999999999999999\n3 nan\n4 1 1\n\n3 of us saw it\n");
    expect_figure(run_total(view_of(profile, NULL)), 1);
    cr_expect(has_note(profile, "4 lines were left out, the first at line 6"));
}
