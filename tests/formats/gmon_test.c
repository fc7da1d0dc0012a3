#include "core/query/estimates.h"
#include "formats/symbols/binary.h"
#include "tests/support/process.h"
#include "tests/support/support.h"

/* gprof rounds a self and the children to 0.01 s each. */
static const double ROUNDING = 1.01e7;

static struct load_options with_program(const char *path)
{
    if (!binary_is_supported())
        cr_skip_test("built without elfutils");
    return (struct load_options){.executable = path};
}

static void expect_same_figures(const struct profile *profile, const struct profile *report)
{
    static const char *const names[] = {"main",       "run",        "load",       "evaluate",     "fib",
                                        "parse_expr", "next_token", "is_even",    "store_put",    "rebalance",
                                        "hash_key",   "tiny",       "parse_atom", "store_compact"};
    const struct view *ours = view_of(profile, NULL), *theirs = view_of(report, NULL);
    cr_expect_eq(profile->notes.count, 0);
    expect_near(run_total(ours), run_total(theirs), ROUNDING);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_near(self_of(ours, names[i]), self_of(theirs, names[i]), ROUNDING);
        expect_near(total_of(ours, names[i]), total_of(theirs, names[i]), ROUNDING);
        expect_figure(calls_of(ours, names[i]), calls_of(theirs, names[i]));
    }
    expect_near(arc_total(ours, "run", "parse_term"), arc_total(theirs, "run", "parse_term"), ROUNDING);
    expect_figure(arc_calls(ours, "is_odd", "is_even"), arc_calls(theirs, "is_odd", "is_even"));
}

Test(gmon, agrees_with_a_saved_report)
{
    const struct load_options options = with_program(data_path("programs/calc"));
    const struct profile *profile = load_path(data_path("programs/calc.gmon.out"), &options);
    expect_same_figures(profile, load_data("gprof/c-brief.txt"));
    expect_figure(profile->metrics.items[0].samples.on[AFTER], 193);
    const struct function *fib = named(profile, "fib");
    expect_holds(fib->file, "calc.c");
    cr_expect_eq(fib->line, 20);
    cr_expect_gt(profile->lines.count, 10);
}

Test(gmon, agrees_with_the_real_gprof_on_a_fresh_run)
{
    const struct load_options options = with_program(scratch_path("calc"));
    if (run_shell("command -v gprof && command -v cc").status != 0)
        cr_skip_test("needs cc and gprof");
    /* Criterion sets the variable, which would rename gmon.out. */
    const struct outcome run =
        run_shell("unset GMON_OUT_PREFIX; p=$DATA/programs; cc -pg -o calc \"$p/calc.c\" \"$p/store.c\" "
                  "\"$p/plain.c\" && ./calc 2 && LC_ALL=C gprof calc >report");
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_same_figures(load_path(scratch_path("gmon.out"), &options),
                        load_path(scratch_path("report"), NULL));
}

Test(gmon, marks_the_totals_that_rest_on_shares)
{
    const struct load_options options = with_program(data_path("programs/calc"));
    const struct view *view = view_of(load_path(data_path("programs/calc.gmon.out"), &options), NULL);
    cr_expect(function_estimates(view, function_named(view->profile, "store_put")).total);
    cr_expect_not(function_estimates(view, function_named(view->profile, "main")).total);
    cr_expect_not(arc_estimates(view, find_arc(view, "evaluate", "fib")).total);
}

Test(gmon, a_second_recording_is_added_to_the_first)
{
    const struct load_options options = with_program(data_path("programs/calc"));
    const struct text once = file_contents(data_path("programs/calc.gmon.out"));
    const struct view *view = view_of(load_path(scratch_file("twice", joined(once, once)), &options), NULL);
    expect_figure(calls_of(view, "fib"), 48400);
    cr_expect(function_estimates(view, function_named(view->profile, "store_put")).total);
}

Test(gmon, asks_for_the_executable)
{
    expect_holds(load_error(file_contents(data_path("programs/calc.gmon.out")), NULL),
                 "executable that wrote it");
}

Test(gmon, refuses_the_wrong_executable)
{
    const struct load_options options = with_program(data_path("programs/mesh"));
    expect_holds(load_error(file_contents(data_path("programs/calc.gmon.out")), &options), "wrong one");
}

Test(gmon, damage_is_an_error)
{
    enum { HEADER_BYTES = 20, HISTOGRAM_HEAD_BYTES = 41 };
    const struct load_options options = with_program(data_path("programs/calc"));
    const struct text whole = file_contents(data_path("programs/calc.gmon.out"));
    for (size_t length = HEADER_BYTES + 1; length < HEADER_BYTES + HISTOGRAM_HEAD_BYTES + 4; length++)
        expect_holds(load_error(text_head(whole, length), &options), "cut off");
    expect_holds(load_error(text_head(whole, whole.length - 1), &options), "cut off");
    expect_holds(load_error(text_head(whole, HEADER_BYTES), &options), "neither samples nor calls");
    char *changed = keep(text_copy(whole), free);
    changed[HEADER_BYTES] = 9;
    expect_holds(load_error((struct text){changed, whole.length}, &options),
                 "byte 21: a record that makes no sense");
}
