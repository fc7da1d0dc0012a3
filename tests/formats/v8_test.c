#include "core/base/limits.h"
#include "tests/support/support.h"

/* A root, and under it a function with these further keys, in a profile with those. */
static const char *profile_with(const char *node_keys, const char *keys)
{
    return format_string(
        "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},\n"
        "{\"id\":2,\"callFrame\":{\"functionName\":\"f\",\"url\":\"a.js\"}%s}]%s}",
        node_keys, keys);
}

static const char *error_with(const char *node_keys, const char *keys)
{
    return load_error(text_of(profile_with(node_keys, keys)), NULL);
}

Test(v8, sorts_samples_by_time)
{
    const struct profile *profile = load_data("v8/out-of-order.cpuprofile");
    expect_figure(run_total(view_of(profile, NULL)), 21e6);
    expect_figure(self_of(view_of(profile, NULL), "parse"), 8e6);
    expect_figure(self_of(view_of(profile, "samples"), "render"), 13);
    cr_expect(!has_function(profile, "(root)"));
    cr_expect_eq(named(profile, "parse")->line, 31);
}

Test(v8, reads_the_old_layout)
{
    const struct profile *profile = load_data("v8/nested.cpuprofile");
    expect_figure(self_of(view_of(profile, NULL), "run"), 1e6);
    expect_figure(arc_total(view_of(profile, NULL), "run", "turn"), 5e6);
    expect_figure(run_total(view_of(profile, "samples")), 3);
}

Test(v8, reads_a_heap_profile)
{
    const struct view *view = view_of(load_data("v8/mill.heapprofile"), NULL);
    cr_expect_str_eq(view->metric->unit_word, "bytes");
    expect_figure(run_total(view), 1000);
    expect_figure(arc_total(view, "/srv/old mill.js:1:5", "fill \xc3\xa9"), 900);
}

Test(v8, falls_back_on_hit_counts)
{
    const struct profile *profile =
        load_text(profile_with(",\"hitCount\":4", ",\"startTime\":0,\"endTime\":8"));
    expect_figure(self_of(view_of(profile, NULL), "f"), 8000);
    cr_expect(has_note(profile, "estimates"));
    cr_expect_eq(load_text(profile_with(",\"hitCount\":4", ""))->metrics.count, 1);
}

Test(v8, shares_samples_among_lines)
{
    const struct profile *profile =
        load_text(profile_with(",\"positionTicks\":[{\"line\":5,\"ticks\":2},{\"line\":6,\"ticks\":1}]",
                               ",\"samples\":[2,2,2,2,9]"));
    cr_assert_eq(profile_sample_count(profile), 3);
    cr_expect_eq(profile->frames.items[profile_stack(profile, 0).frames[0]].line, 5);
    expect_figure(profile->metrics.items[0].values.items[0], 3);
    expect_figure(self_of(view_of(profile, NULL), "f"), 4);
    expect_figure(run_total(view_of(profile, NULL)), 5);
    cr_expect(has_note(profile, "name no node"));
}

Test(v8, is_found_among_prose_and_other_json)
{
    const char *json = profile_with("", ",\"samples\":[2]");
    const struct profile *profile = load_text(format_string(
        "With {\"port\": 80} it loops in if (x) {\n```json\n{\"result\":{\"profile\":%s}}\n```\nAgain: %s\n",
        json, json));
    expect_figure(run_total(view_of(profile, NULL)), 2);
    cr_expect(has_note(profile, "holds 2 reports"));
}

Test(v8, refuses_broken_json)
{
    expect_holds(error_with("", ",\"samples\":[2,"), "line 2: not valid JSON");
    expect_holds(error_with("", ",\"more\":{"), "cut off");
    expect_holds(error_with("", ",\"samples\":[\"2\"]"), "wrong type");
    expect_holds(error_with("", ",\"timeDeltas\":[null]"), "a list holds");
    expect_holds(error_with("", ",\"timeDeltas\":[1e999]"), "too large");
    struct buffer deep = {0};
    buffer_add_string(&deep, ",\"more\":");
    buffer_repeat(&deep, '[', LIMIT_STACK_DEPTH);
    expect_holds(error_with("", buffer_string(&deep)), "nested deeper");
    buffer_free(&deep);
}

Test(v8, refuses_what_is_no_tree)
{
    expect_holds(error_with(",\"children\":[1]", ",\"samples\":[2]"), "its own ancestor");
    expect_holds(error_with(",\"children\":[2]", ""), "two parents");
    expect_holds(error_with(",\"children\":[7]", ""), "node 7");
    expect_holds(error_with(",\"hitCount\":-3", ""), "-3 cannot be");
    expect_holds(error_with(",\"selfSize\":-3", ""), "negative");
}

Test(v8, a_brace_in_prose_that_is_no_json_is_passed_over)
{
    const char *profile = file_contents(data_path("v8/nested.cpuprofile")).start;
    cr_expect_str_eq(load_text(format_string("{/a/b {\neb {{x\n%s", profile))->format, "v8");
}
