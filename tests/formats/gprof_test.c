#include "formats/detect/format.h"
#include "tests/support/support.h"

#define SECONDS(figure) round((figure)*1e9)

static void check_calculator(const struct profile *profile)
{
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(profile->notes.count, 0);
    cr_expect_eq(profile->functions.count, 21);
    expect_figure(run_total(view), SECONDS(1.93));
    expect_figure(total_of(view, "main"), SECONDS(1.76));
    expect_figure(calls_of(view, "main"), UNKNOWN);
    expect_figure(calls_of(view, "fib"), 24200);
    expect_figure(arc_calls(view, "fib", "fib"), 23800);
    expect_figure(arc_total(view, "fib", "fib"), UNKNOWN);
    expect_figure(arc_total(view, "run", "evaluate"), SECONDS(0.53));
    expect_figure(find_arc(view, "run", "evaluate")->self.on[AFTER], SECONDS(0.11));
    expect_figure(arc_calls(view, "is_odd", "is_even"), 1400);
    expect_figure(calls_of(view, "<cycle 1 as a whole>"), 700);
    expect_figure(total_of(view, "<cycle 1 as a whole>"), SECONDS(0.69));
    cr_expect_eq(profile_function(profile, named(profile, "parse_atom")->cycle)->index, 3);
    cr_expect_str_eq(profile_function(profile, profile_find_index(profile, 8))->name, "helper");
    cr_expect_str_eq(profile_function(profile, profile_find_index(profile, 18))->name, "helper");
}

Test(gprof, reads_the_gnu_layout)
{
    const struct profile *profile = load_data("gprof/c-brief.txt");
    check_calculator(profile);
    expect_figure(profile->metrics.items[0].samples.on[AFTER], 193);
}

Test(gprof, reads_the_bsd_layout)
{
    check_calculator(load_data("gprof/c-traditional-brief.txt"));
}

Test(gprof, an_excerpt_keeps_its_unknowns_and_estimates_its_total)
{
    const struct profile *profile = load_data("gprof/tru64-excerpt.txt");
    const struct view *view = view_of(profile, NULL);
    expect_near(run_total(view), SECONDS(21.02), SECONDS(0.01));
    cr_expect(profile->metrics.items[0].total_is_estimate);
    expect_figure(total_of(view, "MakePath"), UNKNOWN);
    expect_figure(self_of(view, "Ns_LockMutex"), UNKNOWN);
    expect_figure(calls_of(view, "Ns_LockMutex"), 1341534);
    expect_figure(calls_of(view, "Ns_CacheDoStat"), UNKNOWN);
}

Test(gprof, namesakes_in_a_flat_table_stay_apart)
{
    const struct profile *profile = load_text("75.00 0.03 0.03 2 1.00 1.00 f\n25.00 0.04 0.01 f\n"
                                              "Each sample counts as 0.01 seconds.\n");
    cr_expect_eq(profile->functions.count, 2);
    cr_expect_not(profile->metrics.items[0].total_is_estimate);
    expect_figure(run_total(view_of(profile, NULL)), SECONDS(0.04));
}

Test(gprof, a_flat_row_goes_to_the_namesake_without_an_entry)
{
    const struct profile *profile = load_text("75.00 0.03 0.03 2 1.00 1.00 f\n25.00 0.04 0.01 7 1.00 1.00 f\n"
                                              "[2] 25.0 0.01 0.00 7 f [2]\n0.03 0.00 2/2 f (1)\n");
    const cost_column *selves = &profile->metrics.items[0].columns[FUNCTION_SELF];
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(column_get(selves, profile_find_index(profile, 1)).on[AFTER], SECONDS(0.03));
}

Test(gprof, reads_long_indexes_odd_names_and_positions)
{
    const struct profile *profile = load_text("[12345 50.0 1.00 1.00 3 f(int (&) [4], g<int, 3>) [123456]\n"
                                              "0.50 0.50 1/1 h (a b.c:12) <Zyklus 2> [7]\n");
    cr_expect_eq(named(profile, "f(int (&) [4], g<int, 3>)")->index, 123456);
    cr_expect_str_eq(named(profile, "h")->file, "a b.c");
    cr_expect_eq(named(profile, "h")->line, 12);
    cr_expect_eq(named(profile, "h")->cycle, function_named(profile, "<cycle 2 as a whole>"));
}

Test(gprof, parts_entries_that_have_no_rule_between_them)
{
    const char *const partings[][2] = {{"\n", "\n"}, {"\n", "\n\n"}, {"\n\n", "\n\n"}, {" ", " "}};
    for (size_t i = 0; i < COUNT_OF(partings); i++) {
        const char *within = partings[i][0], *between = partings[i][1];
        const struct profile *profile =
            load_text(format_string("[1] 50.0 0.10 0.10 a [1]%s0.10 0.00 4/4 b [2]%s0.20 0.00 4/4 c [3]%s[4] "
                                    "50.0 0.20 0.00 4 d [4]\n",
                                    within, between, within));
        cr_expect_eq(profile->arcs.count, 2);
        expect_figure(arc_total(view_of(profile, NULL), "a", "b"), SECONDS(0.1));
        expect_figure(arc_total(view_of(profile, NULL), "c", "d"), SECONDS(0.2));
    }
}

Test(gprof, finds_rows_that_ran_together_and_ignores_sentences)
{
    const struct profile *profile = load_text(
        "% cumulative self time calls ms/call name 60.0 0.60 0.60 5 0.1 0.1 a [1] 40.0 1.00 0.40 b [2]\n"
        "[1] 60.0 0.60 0.00 5 a [1]\n5 callers share the work of a [1]\n2 of them call c [3]\n");
    cr_expect_eq(profile->functions.count, 2);
    cr_expect_eq(profile->arcs.count, 0);
    cr_expect_eq(profile->notes.count, 0);
    expect_figure(self_of(view_of(profile, NULL), "b"), SECONDS(0.4));
}

Test(gprof, counts_cycles_in_thousands)
{
    const struct profile *profile =
        load_text("Flat profile:\n  %  cycles  cycles  calls  /call  /call  name\n"
                  " (K) (K) (K) (K)\n100.00 1.25 1.25 1 1.25 1.25 main\n");
    cr_expect_str_eq(profile->metrics.items[0].unit_word, "cycles");
    expect_figure(run_total(view_of(profile, NULL)), 1250);
}

Test(gprof, bad_figures_are_noted_and_their_arcs_go_nowhere_else)
{
    const char *text =
        "[1] 50.0 0.10 0.10 a [1]\n-0.10 0.00 1/1 b [2]\n0.10 0.00 99999999999999999999/1 b [2]\n"
        "[3] 50.0 nan 0.10 c [3]\n0.10 0.00 1/1 d [4]\n\n10.0 0.10 0.10 -5 0.00 0.00 e\n";
    const struct load_options options = {.format = format_named("gprof")};
    const struct profile *profile = load_path(scratch_file("bad", text_of(text)), &options);
    cr_expect_eq(profile->arcs.count, 0);
    cr_expect(has_note(profile, "5 lines were left out, the first at line 2"));
}

Test(gprof, notes_a_cut)
{
    const struct text whole = file_contents(data_path("gprof/c-brief.txt"));
    const struct text cut = text_head(whole, text_find(whole, "[12]    10.7"));
    cr_expect(has_note(load_bytes(cut), "cut off"));
}

Test(gprof, reads_a_translated_report)
{
    const struct profile *profile = load_data("gprof/c-hungarian.txt");
    check_calculator(profile);
    expect_figure(profile->metrics.items[0].samples.on[AFTER], 193);
}

Test(gprof, knows_a_cycle_by_its_shape)
{
    static const char *const marks[][2] = {{"<цикл 7>", "<охватывающий цикл 7>"},
                                           {"<chu kỳ 7>", "<chu kỳ toàn bộ 7>"},
                                           {"<çevrim 7>", "<7'yi bütün olarak çevrimler>"},
                                           {"<cyklus 7>", "<hele cyklusen 7>"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const struct profile *profile = load_text(format_string(
            "[1] 50.0 0.10 0.00 4+9 %s [1]\n0.10 0.00 13 f %s [2]\n", marks[i][1], marks[i][0]));
        cr_expect_eq(profile->functions.count, 2);
        cr_expect_eq(named(profile, "f")->cycle, function_named(profile, "<cycle 7 as a whole>"));
    }
    cr_expect(has_function(load_text("[1] 50.0 0.10 0.00 4 operator< <3> [1]\n"), "operator< <3>"));
}

Test(gprof, a_translated_graph_states_its_total)
{
    const struct profile *profile =
        load_text("Öğe boyu: her örnek 2 bayt içermektedir 3.12 saniyenin 0.32%'si için\n"
                  "[1] 31.0 0.10 0.00 4 f [1]\n");
    expect_figure(run_total(view_of(profile, NULL)), SECONDS(0.32));
    cr_expect_not(profile->metrics.items[0].total_is_estimate);
}

Test(gprof, the_run_includes_the_profiler_s_own_time)
{
    const struct view *view = view_of(load_data("gprof/mcount.txt"), NULL);
    expect_figure(run_total(view), SECONDS(1));
    expect_figure(total_of(view, "main"), SECONDS(0.6));
    const struct profile *excerpt =
        load_text("50.00 0.50 0.50 10 50.00 50.00 blit\n\n"
                  "granularity: each sample hit covers 4 byte(s) for 1.67% of 0.60 seconds\n"
                  "[2] 83.3 0.50 0.00 10 blit [2]\n");
    expect_figure(run_total(view_of(excerpt, NULL)), SECONDS(1));
}

static const char *report_in(const char *name)
{
    return file_contents(data_path(format_string("gprof/%s", name))).start;
}

static void expect_sum(const char *first, const char *second, double run, double fib)
{
    const struct profile *profile = load_text(format_string("%s%s", first, second));
    expect_figure(run_total(view_of(profile, NULL)), SECONDS(run));
    expect_figure(self_of(view_of(profile, NULL), "fib"), SECONDS(fib));
    cr_expect_not(profile->metrics.items[0].total_is_estimate);
}

Test(gprof, a_second_report_is_added_to_the_first)
{
    const char *gnu = report_in("c-brief.txt"), *bsd = report_in("c-traditional-brief.txt");
    const char *graph = strstr(gnu, "granularity"), *translated = report_in("c-hungarian.txt");
    const char *flat = format_string("%.*s", (int)(graph - gnu), gnu), *other = report_in("cheap-caller.txt");
    expect_sum(gnu, gnu, 3.86, 0.6);
    expect_sum(bsd, bsd, 3.86, 0.6);
    expect_sum(graph, graph, 3.86, 0.6);
    expect_sum(flat, flat, 3.86, 0.6);
    expect_sum(translated, translated, 3.86, 0.6);
    expect_sum(other, gnu, 2.23, 0.3);
    expect_sum(graph, flat, 1.93, 0.3);
}

Test(gprof, other_figures_start_a_second_report)
{
    const struct profile *profile = load_text("100.0 2.00 2.00 a\n[1] 100.0 2.00 0.00 a [1]\n\n"
                                              "100.0 1.00 1.00 a\n[1] 100.0 1.00 0.00 a [1]\n");
    expect_figure(self_of(view_of(profile, NULL), "a"), SECONDS(3));
    cr_expect_eq(profile->functions.count, 1);
}

Test(gprof, rows_that_are_shares_of_another_total_are_of_another_run)
{
    const struct profile *profile =
        load_text("10.00 5.00 1.00 2 1.00 1.00 f\nAnd after my change:\n"
                  "10.00 9.00 2.00 2 1.00 1.00 f\n5.00 10.00 1.00 2 1.00 1.00 g\n");
    expect_figure(self_of(view_of(profile, NULL), "f"), SECONDS(3));
    expect_figure(run_total(view_of(profile, NULL)), SECONDS(30));
}

Test(gprof, rows_that_are_quoted_again_count_once)
{
    const char *rows = "75.00 0.03 0.03 2 1.00 1.00 f\n25.00 0.04 0.01 2 1.00 1.00 g\n";
    const struct profile *profile =
        load_text(format_string("%sLook at this:\n75.00 0.03 0.03 2 1.00 1.00 f\n", rows));
    expect_figure(self_of(view_of(profile, NULL), "f"), SECONDS(0.03));
    cr_expect(has_note(profile, "Line 4 was left out"));
}

Test(gprof, headings_alone_are_an_error)
{
    expect_holds(load_error(text_of("Flat profile:\n\nEach sample counts as 0.01 seconds.\n"), NULL), "-pg");
}
