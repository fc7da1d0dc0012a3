#include "core/query/cores.h"
#include "core/query/ranges.h"
#include "core/query/stretch.h"
#include "core/query/timeline.h"
#include "tests/support/views.h"

static const double MILLISECOND = 1e6;

/* A sample of perf script, of a millisecond. The frames are leaf first, and NULL ends them. */
static void add_sample(struct buffer *to, const char *thread, uint32_t millisecond, const char *const *frames)
{
    buffer_printf(to, "%s %.6f: 1000000 cpu-clock:\n", thread, 100 + millisecond / 1e3);
    for (; *frames; frames++)
        buffer_printf(to, "\t1000 %s+0x1 (/opt/app)\n", *frames);
    buffer_add_string(to, "\n");
}

#define FRAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct profile *load_buffer(struct buffer *text)
{
    return load_text(keep(text->bytes, free));
}

/* A second of one thread. `stall` runs in that range, and elsewhere now and then. */
static const struct profile *run_with(uint64_t seed, struct range stall, bool runs_in_it)
{
    static const char *const names[] = {"parse", "draw", "store"};
    struct buffer text = {0};
    for (uint32_t at = 0; at < 1000; at++) {
        const bool is_inside = at >= stall.begin && at < stall.end;
        if (is_inside && runs_in_it)
            add_sample(&text, "app 7", at, FRAMES(names[random_below(&seed, 2)], "stall", "main"));
        else if (!is_inside)
            add_sample(&text, "app 7", at, FRAMES(names[random_below(&seed, 3)], "main"));
    }
    return load_buffer(&text);
}

static const struct view *in_range(const struct profile *profile, const char *range)
{
    return view_filtered(profile, &(struct filter){FILTER_FOCUS, SUBJECT_TIME, .text = range}, 1);
}

static void expect_ranges_to_add_up(const struct profile *profile, uint32_t metric, uint64_t *seed)
{
    const struct view *whole = view_of(profile, profile->metrics.items[metric].name);
    double *sums = keep(alloc_zeroed(profile->functions.count, sizeof *sums), free), edge = 0;
    for (uint32_t left = 1 + random_below(seed, 6); left-- > 0;) {
        const double next =
            left ? edge + floor(profile->times.end * random_below(seed, 400) / 1000) : INFINITY;
        struct buffer range = {0};
        struct error error = {0};
        range_write(&range, (struct span){edge, next}, &profile->times);
        const struct filter filter = {FILTER_FOCUS, SUBJECT_TIME, .text = buffer_string(&range)};
        struct view *view = view_new(profile, metric, &filter, 1, NULL, &error);
        cr_assert_not_null(view, "%s", error.message);
        for (uint32_t i = 0; i < profile->functions.count; i++)
            sums[i] += view->totals->functions[i].total.on[AFTER];
        view_free(view);
        buffer_free(&range);
        left = next > profile->times.end ? 0 : left;
        edge = next;
    }
    for (uint32_t i = 0; i < profile->functions.count; i++)
        expect_near(sums[i], whole->totals->functions[i].total.on[AFTER], 1e-3);
}

static const char EVENTED[] =
    "{\"$schema\":\"https://www.speedscope.app/"
    "file-format-schema.json\",\"shared\":{\"frames\":[{\"name\":\"a\"},"
    "{\"name\":\"b\"}]},\"profiles\":[{\"type\":\"evented\",\"name\":\"t\",\"unit\":\"milliseconds\","
    "\"startValue\":500,"
    "\"endValue\":2500,\"events\":[{\"type\":\"O\",\"frame\":0,\"at\":500},{\"type\":\"O\",\"frame\":1,"
    "\"at\":1000},"
    "{\"type\":\"C\",\"frame\":1,\"at\":2000},{\"type\":\"C\",\"frame\":0,\"at\":2500}]}]}";

static const char V8[] =
    "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,3]},"
    "{\"id\":2,\"callFrame\":{\"functionName\":\"a\",\"url\":\"a.js\"},\"positionTicks\":[{\"line\":1,"
    "\"ticks\":1},"
    "{\"line\":2,\"ticks\":2}]},{\"id\":3,\"callFrame\":{\"functionName\":\"b\"}}],\"startTime\":0,"
    "\"endTime\":9000,"
    "\"samples\":[2,2,3,2],\"timeDeltas\":[5000,1000,1000,1000]}";

Test(times, adjacent_ranges_add_up_to_the_whole)
{
    const struct profile *profiles[] = {load_example("stall.perf.txt.gz"), load_example("lock.perf.txt.gz"),
                                        load_text(EVENTED), load_text(V8)};
    uint64_t seed = 16;
    for (size_t nth = 0; nth < COUNT_OF(profiles); nth++)
        for (uint32_t metric = 0; metric < profiles[nth]->metrics.count; metric++)
            for (int round = 0; round < 20; round++)
                expect_ranges_to_add_up(profiles[nth], metric, &seed);
}

Test(times, a_sample_is_kept_whole_and_an_interval_in_part)
{
    const struct view *sampled = in_range(run_with(1, (struct range){300, 500}, true), "0.25-0.35");
    expect_figure(total_of(sampled, "main"), 100 * MILLISECOND);
    expect_figure(total_of(sampled, "stall"), 50 * MILLISECOND);
    expect_figure(run_total(sampled), 1000 * MILLISECOND);
    const struct view *evented = in_range(load_text(EVENTED), "250ms-750ms");
    expect_figure(self_of(evented, "a"), 250 * MILLISECOND);
    expect_figure(self_of(evented, "b"), 250 * MILLISECOND);
    const struct view *v8 = in_range(load_text(V8), "0.001-");
    expect_figure(self_of(v8, "a"), 2 * MILLISECOND);
    expect_figure(v8->given->duration, 9 * MILLISECOND);
}

Test(times, a_range_is_compared_with_the_rest_by_shares)
{
    const struct filter filters[] = {{FILTER_FOCUS, SUBJECT_TIME, .text = "0.3-0.7"},
                                     {FILTER_COMPARE, SUBJECT_TIME}};
    const struct view *view = view_filtered(run_with(1, (struct range){200, 500}, true), filters, 2);
    const struct cost shares =
        view_scaled(view, view->totals->functions[function_named(view->profile, "stall")].total);
    expect_figure(shares.on[AFTER], 0.5);
    expect_figure(shares.on[BEFORE], 100.0 / 600);
    expect_holds(report_of(view, "flat"), "rest  range");
}

Test(times, what_has_none_says_why)
{
    const struct filter filter = {FILTER_FOCUS, SUBJECT_TIME, .text = "1-2"};
    struct error folded = {0}, merged = {0}, backward = {0};
    cr_expect_null(view_new(load_text("a;b 1\n"), 0, &filter, 1, NULL, &folded));
    expect_holds(folded.message, "have no times");
    cr_expect_null(view_new(merge_texts(V8, V8, &merged), 0, &filter, 1, NULL, &merged));
    expect_holds(merged.message, "only for one recording");
    cr_expect_not(range_is_valid("2-1", &backward));
    expect_holds(backward.message, "ends before it begins");
}

Test(times, dumps_keep_their_order_within_a_file_and_across_files)
{
    const char *first =
        "Thread 2 (LWP 2):\n#0  early () at a.c:1\n\nThread 1 (LWP 1):\n#0  main () at a.c:2\n\n";
    const char *second =
        "Thread 3 (LWP 3):\n#0  late () at a.c:3\n\nThread 1 (LWP 1):\n#0  main () at a.c:2\n\n";
    struct error error = {0};
    const struct profile *profiles[] = {load_text(format_string("%s%s%s", first, second, second)),
                                        merge_texts(first, format_string("%s%s", second, second), &error)};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        expect_holds(report_of(view_of(profiles[i], NULL), "flat"), "3 dumps");
        expect_figure(self_of(in_range(profiles[i], "1-2"), "late"), 1);
        expect_figure(self_of(in_range(profiles[i], "2-"), "main"), 2);
        expect_figure(self_of(in_range(profiles[i], "1-1"), "early"), 1);
    }
}

Test(times, the_heading_gives_the_length_and_the_cores)
{
    expect_holds(report_of(view_of(run_with(1, (struct range){200, 800}, false), NULL), "flat"),
                 "over 999 ms on 0.4 cores");
    expect_near(cores_of(load_example("gc-bound.pb.gz")).count,
                3.73e9 / load_example("gc-bound.pb.gz")->duration, 1e-9);
    expect_figure(cores_of(load_text("a;b 1\n")).count, UNKNOWN);
}

static struct stretch stretch_of(const struct profile *profile)
{
    return stretch_find(view_of(profile, NULL), NULL, &(struct task){0});
}

Test(times, a_stall_is_found_wherever_it_is_and_a_steady_run_has_none)
{
    for (uint64_t round = 1; round <= 20; round++) {
        uint64_t seed = round;
        const uint32_t begin = 100 + 5 * random_below(&seed, 100),
                       end = begin + 60 + 5 * random_below(&seed, 40);
        const struct profile *profile = run_with(round, (struct range){begin, end}, true);
        const struct stretch stall = stretch_of(profile);
        cr_assert_eq(stall.function, function_named(profile, "stall"));
        expect_figure(stall.span.begin, begin * MILLISECOND);
        expect_figure(stall.span.end, end * MILLISECOND);
        expect_figure(stall.inside, 1);
        expect_figure(stall.outside, 0);
        cr_expect_eq(stretch_of(run_with(round, (struct range){0, 0}, true)).kind, STRETCH_NONE);
    }
}

Test(times, what_recurs_is_no_stretch_and_a_pause_is_one)
{
    struct buffer text = {0};
    for (uint32_t at = 0; at < 1000; at++)
        add_sample(&text, "app 7", at, FRAMES(at % 200 < 50 ? "collect" : "work", "main"));
    cr_expect_eq(stretch_of(load_buffer(&text)).kind, STRETCH_NONE);
    expect_holds(report_of(view_of(run_with(1, (struct range){400, 600}, false), NULL), "summary"),
                 "In 0.4-0.6 s, next to nothing ran. As root, ncprof --pid=PID");
}

static void release_timeline(void *timeline)
{
    timeline_free(timeline);
}

static const struct timeline *timeline_of_threads(void)
{
    struct buffer text = {0};
    for (uint32_t at = 0; at < 100; at++) {
        add_sample(&text, "app 7/7", at, FRAMES(at % 10 < 7 ? "parse" : "draw", "main"));
        add_sample(&text, at < 60 ? "io-1 7/8" : "io-2 7/9", at, FRAMES("fetch", "serve"));
        if (at < 10)
            add_sample(&text, "cron 20/20", at, FRAMES("tick"));
    }
    return keep(timeline_new(view_of(load_buffer(&text), NULL), &(struct task){0}), release_timeline);
}

Test(times, lanes_are_busiest_first_and_none_repeats_another)
{
    const struct timeline *timeline = timeline_of_threads();
    struct buffer names = {0};
    for (uint32_t i = 0; i < timeline->lanes.list.count; i++)
        buffer_printf(&names, "%s %.0f, ", timeline->lanes.list.items[i].name,
                      timeline->lanes.list.items[i].total / MILLISECOND);
    cr_expect_str_eq(
        keep(names.bytes, free),
        "all 210, pid 7 (3) 200, app [7] 100, io-* (2) 100, io-1 [8] 60, io-2 [9] 40, cron [20] 10, ");
}

Test(times, a_chart_has_each_lane_and_the_selection_in_their_columns)
{
    const struct timeline *timeline = timeline_of_threads();
    const struct profile *profile = timeline->view->given;
    struct task task = {0};
    const uint8_t *sorted = keep(chart_sort_samples(profile, 0, &task), free);
    const uint8_t *samples =
        keep(timeline_select(timeline, sorted, function_named(profile, "draw"), &task), free);
    struct chart chart = {{50 * MILLISECOND, 0, 2}, {0, timeline->lanes.list.count}, NO_ID};
    chart_fill(&chart, &(struct charting){profile, 0, samples, &timeline->lanes}, &task);
    keep(chart.cells, free);
    expect_figure(chart_cell_total(&chart_row(&chart, WHOLE_RUN)[0]), 110 * MILLISECOND);
    expect_figure(chart_part_total(&chart_row(&chart, 2)[1], SELECTED_PART), 15 * MILLISECOND);
    expect_figure(chart_cell_total(&chart_row(&chart, 4)[1]), 10 * MILLISECOND);
    const struct timeline_spot spot = {axis_column(chart.axis, 0), 2, 50 * MILLISECOND};
    const id_list hottest = timeline_hottest_stack(timeline, spot, &task);
    keep(hottest.items, free);
    cr_assert_eq(hottest.count, 2);
    cr_expect_eq(hottest.items[1], function_named(profile, "parse"));
}
