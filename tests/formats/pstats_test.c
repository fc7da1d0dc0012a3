#include "tests/support/support.h"

#define BYTES(literal) ((struct text){literal, sizeof(literal) - 1})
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
    cr_expect_str_eq(
        profile_function(profile, function_named(profile, "<built-in method builtins.id>"))->file, "");
}

Test(pstats, reads_python_2_and_long_integers)
{
    const struct text file = BYTES("{" KEY("f") ")\5" ONE "l\3\0\0\0\0\0\0\0\4\0" HALF HALF "{)\3"
                                                "R\0\0\0\0" ONE "R\0\0\0\0"
                                                "I\7\0\0\0\0\0\0\0"
                                                "00");
    const struct profile *profile = load_path(scratch_file("old", file), NULL);
    const struct view *view = view_of(profile, NULL);
    expect_figure(calls_of(view, "f"), 4294967296);
    expect_figure(self_of(view, "f"), 5e8);
    expect_figure(profile->arcs.items[0].calls.on[AFTER], 7);
}

Test(pstats, impossible_figures_are_unknown)
{
    const struct text file = BYTES("{" KEY("f") ")\5" ONE "i\xff\xff\xff\xff" HALF "g\0\0\0\0\0\0\xf0\x7f"
                                                "{00");
    const struct profile *profile = load_path(scratch_file("bad", file), NULL);
    expect_figure(calls_of(view_of(profile, NULL), "f"), UNKNOWN);
    expect_figure(total_of(view_of(profile, NULL), "f"), UNKNOWN);
    cr_expect(has_note(profile, "below zero"));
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
