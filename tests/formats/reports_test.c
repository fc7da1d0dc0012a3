#include <glob.h>
#include <unistd.h>

#include "formats/write/output.h"
#include "formats/write/report.h"
#include "tests/support/views.h"

static const struct view *small(void)
{
    return view_of(load_text("main;load;read 6\nmain;load 1\nmain;draw;read 3\n"), NULL);
}

Test(reports, flat)
{
    cr_expect_str_eq(report_of(small(), "flat"), "input, folded, samples 10, 4 functions\n"
                                                 " self% self total% total  function\n"
                                                 " 90.0%    9  90.0%     9  read [2]\n"
                                                 " 10.0%    1  70.0%     7  load [3]\n"
                                                 "  0.0%    0 100.0%    10  main [1]\n"
                                                 "  0.0%    0  30.0%     3  draw [4]\n");
}

Test(reports, tree)
{
    cr_expect_str_eq(report_of(small(), "tree"), "input, folded, samples 10, 4 functions\n"
                                                 "total% total self  function\n"
                                                 "100.0%    10    0  main [1]\n"
                                                 " 70.0%     7    1    load [3]\n"
                                                 " 60.0%     6    6      read [2]\n"
                                                 " 30.0%     3    0    draw [4]\n"
                                                 " 30.0%     3    3      read [2]\n");
}

Test(reports, graph_has_gprof_s_layout_for_any_format)
{
    expect_holds(report_of(small(), "graph"),
                 "                 1.00     6.00                       main [1]\n"
                 "[3]     70.0     1.00     6.00                   load [3]\n"
                 "                 6.00     0.00                       read [2]\n"
                 "-----------------------------------------------\n");
}

Test(reports, graph_reads_back_in_its_own_unit)
{
    const struct view *back = view_of(load_text(report_of(small(), "graph")), NULL);
    cr_expect_str_eq(back->metric->unit_word, "count");
    expect_figure(total_of(back, "load"), 7);
}

Test(reports, graph_of_gprof_reads_back_as_gprof)
{
    const struct view *view = view_of(load_example("calc.gprof.txt"), NULL);
    const char *report = report_of(view, "graph");
    expect_holds(report, "400+23800    fib [9]\n");
    expect_holds(report, "700+8000     <cycle 1 as a whole> [3]\n");
    const struct view *back = view_of(load_text(report), NULL);
    expect_figure(total_of(back, "run"), total_of(view, "run"));
    expect_figure(total_of(back, "parse_atom"), total_of(view, "parse_atom"));
    expect_figure(arc_calls(back, "load", "store_put"), 300);
}

Test(reports, json_has_null_for_what_is_unknown)
{
    const char *json = report_of(view_of(load_data("gprof/tru64-excerpt.txt"), NULL), "json");
    expect_holds(
        json,
        "{\"index\": 62, \"name\": \"Ns_CacheNewEntry\", \"self\": null, \"total\": null, \"calls\": null");
    expect_holds(json, "\"total_is_estimate\": true");
}

Test(reports, stacks_are_not_made_up_from_arcs)
{
    const char *const kinds[] = {"folded", "pprof"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct error error = {0};
        cr_expect_eq(report_bytes(view_of(load_example("calc.gprof.txt"), NULL), kinds[i], &error).length, 0);
        expect_holds(error.message, "needs whole stacks");
    }
}

Test(reports, pprof_never_rounds_a_fraction_away)
{
    struct error error = {0};
    cr_expect_null(report_bytes(view_of(load_text("a;b 0.000000000001\n"), NULL), "pprof", &error).start);
    expect_holds(error.message, "whole numbers");
}

Test(reports, pprof_keeps_labels_and_leaves_out_what_is_filtered)
{
    const struct profile *profile = load_text("thread (1): a;main;kept 6\nthread (2): b;main;secret 1\n");
    const struct view *view =
        view_filtered(profile, &(struct filter){FILTER_DROP, SUBJECT_PATTERN, .text = "secret"}, 1);
    const struct profile *back = load_bytes(report_bytes(view, "pprof", &(struct error){0}));
    cr_expect(has_label(back, "thread", "(1): a") && !has_label(back, "thread", "(2): b") &&
              !has_function(back, "secret"));
    expect_figure(run_total(view_of(back, NULL)), 6);
}

static const struct view *hostile(void)
{
    return view_of(
        load_text(
            "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\"shared\":{\"frames\":["
            "{\"name\":\"#a;b "
            "9\\nforged;x\"},{\"name\":\"\\u001b]0;t\\u0007\\u202e\"}]},\"profiles\":[{\"type\":\"sampled\","
            "\"name\":\"\\u001b[2J\",\"unit\":\"none\",\"samples\":[[0,1],[0]],\"weights\":[2,3]}]}"),
        NULL);
}

Test(reports, a_name_cannot_forge_a_folded_stack)
{
    const struct view *back = view_of(load_text(report_of(hostile(), "folded")), NULL);
    cr_expect_eq(back->profile->functions.count, 2);
    expect_holds(report_of(hostile(), "folded"), "\n\\x23a\\x3bb 9\\x0aforged\\x3bx; 3\n");
    expect_figure(total_of(back, "#a;b 9\nforged;x"), 5);
}

Test(reports, a_profile_s_text_stays_text)
{
    for (const struct report_kind *kind = report_kinds; kind->name; kind++) {
        if (!kind->is_binary && !kind->shows_code) {
            cr_expect_null(strpbrk(report_of(hostile(), kind->name), "\x1b\x07\xe2"), "%s", kind->name);
            expect_lacks(report_of(hostile(), kind->name), "\nforged");
        }
    }
}

static size_t scratch_files(void)
{
    glob_t found;
    const size_t count = glob(scratch_path("*"), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

Test(output, is_whole_or_absent)
{
    const char *path = scratch_file("out", text_of("old")), *const inputs[] = {NULL};
    struct error error = {0};
    struct output output;
    for (int keeps = 0; keeps < 2; keeps++) {
        cr_assert(output_open(&output, path, inputs, &error));
        fputs("new", output.file);
        cr_expect_eq(output_close(&output, keeps, &error), keeps);
        cr_expect_str_eq(file_contents(path).start, keeps ? "new" : "old");
        cr_expect_eq(scratch_files(), 1);
    }
}

Test(output, never_replaces_an_input_by_any_name)
{
    const char *const inputs[] = {scratch_file("in", text_of("data")), NULL};
    cr_assert_eq(symlink(inputs[0], scratch_path("link")), 0);
    struct error error = {0};
    cr_expect(!output_open(&(struct output){0}, scratch_path("link"), inputs, &error));
    expect_holds(error.message, "it is an input");
}
