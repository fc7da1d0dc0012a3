#include "core/merge/combine.h"
#include "tests/support/support.h"
#include "tests/support/views.h"

#define KEY(name) \
    "(\3\0\0\0"   \
    "s\1\0\0\0~"  \
    "i\0\0\0\0"   \
    "t\1\0\0\0" name
#define ONE "i\1\0\0\0"
#define HALF "g\0\0\0\0\0\0\xe0\x3f"

Test(pstats, counts_recursive_calls_and_keeps_methods_apart)
{
    const struct profile *profile = load_data("pstats/parity.pstats");
    const struct view *view = view_of(profile, NULL);
    expect_figure(calls_of(view, "fib"), 177);
    expect_figure(arc_calls(view, "fib", "fib"), 176);
    expect_figure(total_of(view, "fib"), 35613);
    expect_figure(find_arc(view, "<module>", "fib")->total.on[AFTER], 35613);
    expect_figure(run_total(view), 70115);
    cr_expect_eq(profile_function(profile, profile_find_index(profile, 5))->line, 9);
    cr_expect_eq(profile_function(profile, profile_find_index(profile, 6))->line, 14);
    cr_expect_str_eq(named(profile, "<built-in method builtins.id>")->file, "");
}

Test(pstats, reads_python_2_and_long_integers)
{
    const struct text file = BYTES("{" KEY("f") ")\5" ONE "l\3\0\0\0\0\0\0\0\4\0" HALF HALF "{)\3"
                                                "R\0\0\0\0" ONE "R\0\0\0\0"
                                                "I\7\0\0\0\0\0\0\0"
                                                "00");
    const struct profile *profile = load_bytes(file);
    const struct view *view = view_of(profile, NULL);
    expect_figure(calls_of(view, "f"), 4294967296);
    expect_figure(self_of(view, "f"), 5e8);
    expect_figure(profile->arcs.items[0].calls.on[AFTER], 7);
}

Test(pstats, impossible_figures_are_unknown)
{
    const struct text file = BYTES("{" KEY("f") ")\5" ONE "i\xff\xff\xff\xff" HALF "g\0\0\0\0\0\0\xf0\x7f"
                                                "{00");
    const struct profile *profile = load_bytes(file);
    expect_figure(calls_of(view_of(profile, NULL), "f"), UNKNOWN);
    expect_figure(total_of(view_of(profile, NULL), "f"), UNKNOWN);
    cr_expect(has_note(profile, "below zero"));
}

Test(pstats, a_comparison_says_nothing_of_a_run_whose_length_is_unknown)
{
    const struct text file = BYTES("{" KEY("f") ")\5" ONE ONE "g\0\0\0\0\0\0\xf0\x7f" HALF "{00");
    const char *path = scratch_file("bad", file);
    struct error error = {0};
    const struct load_options options = {0};
    const struct profile *both = keep_profile(profile_compare(
        load_profile(path, &options, &error), load_profile(path, &options, &error), NULL, NULL, &error));
    expect_figure(run_total(view_of(both, NULL)), UNKNOWN);
    expect_lacks(report_of(view_of(both, NULL), "summary"), "In all");
}

Test(pstats, damage_is_an_error_with_its_position)
{
    expect_holds(load_error(text_head(file_contents(data_path("pstats/parity.pstats")), 300), NULL),
                 "cut off");
    expect_holds(load_error(BYTES("{)\3r\5\0\0\0"), NULL), "byte 8: a reference");
    expect_holds(load_error(BYTES("{\xa9\3r\0\0\0\0"), NULL), "a tuple where a string should be");
    expect_holds(load_error(BYTES("{)\3u\xff\xff\xff\xff"), NULL), "limit");
    expect_holds(load_error(BYTES("{)\3c"), NULL), "cProfile");
}

/* By line: main 9 calls walk 3, which calls walk 4 and then leaf 7, in 6 samples. In 4 more, main 10 runs. */
#define LINE(number, name) ")\3z\4t.pyi" number "\0\0\0z\4" name
#define INT(byte) "i" byte "\0\0\0"
#define ENTRY(key, own, all, callers) key ")\5" INT(own) INT(all) INT(own) INT(all) "{" callers "0"
#define SAMPLED_LINES                                                    \
    ENTRY(LINE("\11", "main"), "\0", "\6", "")                           \
    ENTRY(LINE("\12", "main"), "\4", "\4", "")                           \
    ENTRY(LINE("\3", "walk"), "\0", "\6", LINE("\11", "main") INT("\6")) \
    ENTRY(LINE("\4", "walk"), "\0", "\6", LINE("\3", "walk") INT("\6"))  \
    ENTRY(LINE("\7", "leaf"), "\6", "\6", LINE("\4", "walk") INT("\6"))
#define SAMPLED_MARK ")\1z\13__sampled__T"

static void check_sampled(struct text file)
{
    const struct profile *profile = load_bytes(file);
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(profile->functions.count, 3);
    cr_expect_eq(profile->lines.count, 5);
    expect_figure(profile->metrics.items[0].samples.on[AFTER], 10);
    expect_figure(total_of(view, "main"), 10e9);
    expect_figure(self_of(view, "main"), 4e9);
    expect_figure(total_of(view, "walk"), 6e9);
    expect_figure(calls_of(view, "walk"), UNKNOWN);
    expect_figure(arc_total(view, "walk", "leaf"), 6e9);
    expect_figure(arc_calls(view, "walk", "leaf"), UNKNOWN);
    expect_figure(arc_total(view, "walk", "walk"), UNKNOWN);
}

Test(pstats, joins_the_lines_of_a_sampled_function_and_counts_its_recursion_once)
{
    check_sampled(BYTES("{" SAMPLED_LINES SAMPLED_MARK "0"));
}

Test(pstats, knows_samples_that_have_lost_their_mark)
{
    check_sampled(BYTES("{" SAMPLED_LINES "0"));
}

Test(pstats, sampled_functions_that_call_each_other_are_estimates)
{
    const struct text file = BYTES("{" ENTRY(LINE("\1", "ping"), "\0", "\2", LINE("\5", "pong") INT("\10"))
                                       ENTRY(LINE("\5", "pong"), "\2", "\2", LINE("\1", "ping") INT("\12"))
                                           ENTRY(LINE("\7", "main"), "\3", "\3", "") SAMPLED_MARK "0");
    const struct profile *profile = load_bytes(file);
    expect_figure(arc_total(view_of(profile, NULL), "ping", "pong"), 2e9);
    cr_expect(named(profile, "ping")->flags & FUNCTION_TOTAL_ESTIMATED);
}

Test(pstats, a_sampled_file_may_be_empty)
{
    expect_holds(load_error(BYTES("{" SAMPLED_MARK "0"), NULL), "no samples");
}

Test(pstats, a_second_dictionary_is_added_to_the_first)
{
    const struct text file = BYTES("{" SAMPLED_LINES SAMPLED_MARK "0{" SAMPLED_LINES SAMPLED_MARK "0");
    expect_figure(total_of(view_of(load_bytes(file), NULL), "walk"), 12e9);
}
