#include "core/merge/combine.h"
#include "core/model/builder.h"
#include "core/query/prepare.h"
#include "tests/support/views.h"

static const char *perf_sample(const char *event, const char *leaf, const char *module)
{
    return format_string("x 1 1.0: 1000000 %s:\n\t 10 %s (%s)\n\t 20 main (%s)\n\n", event, leaf, module,
                         module);
}

static const char *gprof_text(void)
{
    return file_contents(example_path("calc.gprof.txt")).start;
}

static struct cost self_cost(const struct view *view, const char *name)
{
    return view->totals->functions[function_named(view->profile, name)].self;
}

static unsigned flags_of(const struct view *view, const char *name)
{
    return named(view->profile, name)->flags;
}

Test(combine, merged_arcs_add_up_and_unknown_stays_unknown)
{
    const struct view *view = view_of(merge_texts(gprof_text(), gprof_text(), &(struct error){0}), NULL);
    cr_expect_str_eq(view->profile->title, "2 files merged");
    cr_expect_eq(view->profile->functions.count, 21);
    expect_figure(run_total(view), 3860e6);
    expect_figure(calls_of(view, "fib"), 48400);
    expect_figure(calls_of(view, "main"), UNKNOWN);
    expect_figure(arc_total(view, "main", "run"), 2260e6);
}

Test(combine, a_function_that_an_excerpt_lacks_is_unknown_there)
{
    const char *excerpt = file_contents(data_path("gprof/tru64-excerpt.txt")).start;
    const struct view *view = view_of(compare_texts(excerpt, gprof_text(), &(struct error){0}), NULL);
    expect_figure(self_cost(view, "fib").on[BEFORE], UNKNOWN);
    expect_figure(self_cost(view, "MakePath").on[AFTER], 0);
}

Test(combine, different_bodies_units_and_events_are_not_merged)
{
    struct error bodies = {0}, units = {0}, events = {0};
    cr_expect_null(merge_texts(gprof_text(), "a;b 1\n", &bodies));
    expect_holds(bodies.message, "one has whole stacks");
    cr_expect_null(merge_texts(perf_sample("cpu-clock", "f", "/a"), "a;b 1\n", &units));
    expect_holds(units.message, "cpu-clock (nanoseconds)");
    cr_expect_null(
        merge_texts(perf_sample("cycles", "f", "/a"), perf_sample("instructions", "f", "/a"), &events));
    expect_holds(events.message, "cannot merge");
}

Test(combine, namesakes_of_different_modules_stay_apart_in_a_merge)
{
    struct error error = {0};
    cr_expect_eq(merge_texts(perf_sample("cycles", "f", "/x/a"), perf_sample("cycles", "f", "/y/a"), &error)
                     ->functions.count,
                 2);
    cr_expect_eq(merge_texts(perf_sample("cycles", "f", "/x/a"), perf_sample("cycles", "f", "/x/b"), &error)
                     ->functions.count,
                 4);
}

Test(combine, a_renamed_program_is_compared_with_itself)
{
    const struct profile *profile = compare_texts(perf_sample("cycles", "f", "/a.old"),
                                                  perf_sample("cycles", "f", "/a.new"), &(struct error){0});
    cr_expect_eq(profile->functions.count, 2);
}

Test(combine, a_comparison_keeps_the_new_indexes_and_marks_what_came_and_went)
{
    const struct view *view = view_of(
        compare_texts("m;old 900\nm;same 50\nm;up 5\n", "m;same 50\nm;up 8\nm;new 200\n", &(struct error){0}),
        NULL);
    cr_expect_eq(named(view->profile, "new")->index, 2);
    cr_expect_eq(named(view->profile, "old")->index, 5);
    cr_expect(flags_of(view, "old") & FUNCTION_GONE && flags_of(view, "new") & FUNCTION_NEW &&
              !(flags_of(view, "same") & (FUNCTION_GONE | FUNCTION_NEW)));
    expect_figure(view_figure(view, self_cost(view, "same")), 0);
    cr_expect_str_eq(report_of(view, "flat"), "old -> new, folded, samples 955 -> 258, 5 functions\n"
                                              "before after +/- self before after +/- total  function\n"
                                              "   900     0     -900    900     0      -900  old [5] gone\n"
                                              "     0   200     +200      0   200      +200  new [2] new\n"
                                              "     5     8      +3?      5     8       +3?  up [4]\n"
                                              "     0     0        0    955   258      -697  m [1]\n"
                                              "    50    50        0     50    50         0  same [3]\n");
    expect_holds(report_of(view, "folded"), "m;up 5 8\n");
    expect_holds(report_of(view, "json"), "\"self\": 3, \"self_before\": 5, \"self_after\": 8");
    expect_holds(report_of(view, "graph"), "  -900    old [5] gone\n");
}

Test(combine, stacks_compare_with_arcs_in_the_same_unit)
{
    const struct view *view = view_of(
        compare_texts(perf_sample("cpu-clock", "fib", "/calc"), gprof_text(), &(struct error){0}), NULL);
    expect_figure(view_figure(view, self_cost(view, "fib")), 299e6);
    expect_figure(find_arc(view, "main", "fib")->total.on[BEFORE], 1e6);
    cr_expect(has_note(view->profile, "cpu-clock of old is compared with time"));
    struct error error = {0};
    cr_expect_null(compare_texts("a;b 1\n", gprof_text(), &error));
    expect_holds(error.message, "cannot compare");
}

/* One function of its own, called by `main`. */
static struct profile *report_numbered(int number, enum function_flag flag)
{
    struct builder *builder = builder_new(NULL);
    const uint32_t metric = builder_metric(builder, (struct metric_spec){text_of("samples"), UNIT_PLAIN});
    const uint32_t caller = builder_function(builder, (struct function_spec){text_of("main")});
    const uint32_t own =
        builder_function(builder, (struct function_spec){text_of(format_string("f%d", number))});
    builder_use_arcs(builder);
    builder_flag_function(builder, caller, flag);
    *builder_figure(builder, FUNCTION_SELF, caller, metric) = 1;
    *builder_figure(builder, FUNCTION_SELF, own, metric) = number;
    *builder_figure(builder, ARC_TOTAL, builder_arc(builder, caller, own), metric) = number;
    builder_describe(builder, "log", "callgrind", "");
    builder_note(builder, "It was cut off.");
    return prepare_profile(builder, NULL, &(struct error){0});
}

Test(combine, thousands_of_reports_of_one_stream_keep_its_title)
{
    struct profile *parts[2000];
    for (int i = 0; i < (int)COUNT_OF(parts); i++)
        parts[i] = report_numbered(i, FUNCTION_KERNEL);
    const struct view *view =
        view_of(keep_profile(profile_merge(parts, COUNT_OF(parts), NULL, NULL, &(struct error){0})), NULL);
    cr_expect_str_eq(view->profile->title, "log");
    cr_assert_eq(view->profile->notes.count, 1);
    cr_expect_str_eq(view->profile->notes.items[0].text, "It was cut off.");
    expect_figure(self_of(view, "main"), 2000);
    expect_figure(arc_total(view, "main", "f1234"), 1234);
    expect_figure(total_of(view, "f1234"), UNKNOWN);
}

Test(combine, marks_survive_from_either_part)
{
    const unsigned marks = FUNCTION_KERNEL | FUNCTION_TOTAL_ESTIMATED | FUNCTION_SHARED_OUT;
    struct profile *parts[] = {report_numbered(1, FUNCTION_KERNEL), report_numbered(2, FUNCTION_SHARED_OUT),
                               report_numbered(3, FUNCTION_TOTAL_ESTIMATED)};
    struct profile *merged = profile_merge(parts, COUNT_OF(parts), NULL, NULL, &(struct error){0});
    struct profile *compared =
        profile_compare(merged, report_numbered(4, FUNCTION_LIBRARY), NULL, NULL, &(struct error){0});
    cr_expect_eq(flags_of(view_of(keep_profile(compared), NULL), "main") & marks, marks);
}

Test(combine, a_merge_can_be_cancelled_at_every_stage)
{
    for (uint32_t report = 1; report <= 7; report++) {
        struct profile *parts[] = {report_numbered(1, FUNCTION_KERNEL), report_numbered(2, FUNCTION_KERNEL),
                                   report_numbered(3, FUNCTION_KERNEL)};
        struct countdown countdown = {.cancels_at = report};
        struct error error = {0};
        cr_expect_null(profile_merge(parts, 3, NULL, &(struct progress){count_down, &countdown}, &error));
        cr_expect_str_eq(error.message, "cancelled");
    }
}

Test(combine, stacks_that_move_in_several_pieces_stay_whole)
{
    enum { STACKS = 1200 };
    struct buffer text = {0};
    for (int i = 0; i < STACKS; i++)
        buffer_printf(&text, "top%d;%sleaf%d %d\n", i, repeated("a;b;", 500, "").start, i, i + 1);
    const struct view *view =
        view_of(compare_texts(keep(text.bytes, free), "other;b 1\n", &(struct error){0}), NULL);
    for (int i = 0; i < STACKS; i += 109) {
        const struct function_totals *totals = view->totals->functions;
        expect_figure(totals[function_named(view->profile, format_string("top%d", i))].total.on[BEFORE],
                      i + 1);
        expect_figure(totals[function_named(view->profile, format_string("leaf%d", i))].self.on[BEFORE],
                      i + 1);
    }
}
