/* A profile that is still coming down its pipe. */
#include "tests/support/editions.h"

#include "core/query/ranges.h"
#include "formats/read/common/series.h"
#include "tests/support/recording.h"
#include "tests/support/views.h"

static void load_kept(const struct text *parts, size_t count, struct profile **editions)
{
    load_editions(parts, count, editions);
    for (size_t i = 0; i <= count; i++)
        keep_profile(editions[i]);
}

static void expect_same_figures(const struct profile *got, const struct profile *wanted)
{
    cr_assert_eq(got->metrics.count, wanted->metrics.count);
    for (uint32_t i = 0; i < wanted->metrics.count; i++) {
        const char *metric = wanted->metrics.items[i].name;
        const struct view *ours = view_of(got, metric), *theirs = view_of(wanted, metric);
        expect_figure(run_total(ours), run_total(theirs));
        for (uint32_t function = 0; function < wanted->functions.count; function++) {
            const char *name = name_of(theirs, function);
            if (view_lists(theirs, function) && has_function(got, name))
                expect_figure(self_of(ours, name), self_of(theirs, name));
        }
    }
}

Test(editions, a_function_keeps_its_id_and_index_when_others_overtake_it)
{
    const struct text parts[] = {
        text_of(script_sample("app", 0, "parse main")),
        repeated(script_sample("app", 1, "sort query main"), 3, ""),
    };
    struct profile *editions[3];
    load_kept(parts, 2, editions);
    const uint32_t parse = function_named(editions[0], "parse");
    expect_figure(run_total(view_of(editions[0], NULL)), 1e6);
    expect_figure(self_of(view_of(editions[1], NULL), "sort"), 3e6);
    for (size_t i = 0; i < COUNT_OF(editions); i++) {
        cr_expect_eq(function_named(editions[i], "parse"), parse);
        cr_expect_eq(profile_function(editions[i], parse)->index, 2);
    }
    cr_expect_eq(profile_function(editions[2], function_named(editions[2], "sort"))->index, 4);
}

Test(editions, taking_them_changes_nothing_in_the_whole)
{
    const struct text files[] = {
        file_contents(example_path("lock.perf.txt.gz")),
        repeated(file_contents(data_path("gdb/threads.txt")).start, 4, ""),
        repeated(file_contents(data_path("jstack/deadlock.txt")).start, 4, ""),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct text whole = files[i];
        const struct text parts[] = {text_head(whole, whole.length / 2), text_from(whole, whole.length / 2)};
        struct profile *editions[3];
        load_kept(parts, 2, editions);
        expect_same_figures(editions[2], load_path(scratch_file("whole", whole), NULL));
        cr_expect_lt(run_total(view_of(editions[0], NULL)), run_total(view_of(editions[2], NULL)));
    }
}

Test(editions, a_round_of_perf_is_shown_before_the_next_has_come)
{
    start_recording();
    add_nested(5);
    add_sample(5, 100, NUMBERS(USER, IN_OUTER));
    record_time += 1000000000;
    add_sample(5, 20, NUMBERS(USER, IN_INNER));
    add_record(RECORD_FINISHED_ROUND, 0, new_body());
    const size_t first = recorded->bytes.length;
    /* From another processor, and a little older than the last. */
    record_time -= 1000;
    add_sample(5, 3, NUMBERS(USER, IN_OUTER));
    add_record(RECORD_FINISHED_ROUND, 0, new_body());
    const struct text whole = buffer_text(&recorded->bytes),
                      parts[] = {text_head(whole, first), text_from(whole, first)};
    struct profile *editions[3];
    load_kept(parts, 2, editions);
    expect_figure(self_of(view_of(editions[0], NULL), "outer"), 100);
    expect_same_figures(editions[2], load_packed(recorded, NULL));
    expect_figure(run_total(view_of(editions[2], NULL)), 123);
}

Test(editions, jit_code_is_named_by_the_latest_map)
{
    const char *map = scratch_file("perf.map", text_of("5000 100 old\n6000 100 gone\n"));
    struct builder *builder = builder_new(NULL);
    struct error error = {0};
    struct symbolizer *symbolizer =
        symbolizer_new(builder, &(struct symbolizer_options){.perf_map = map, .is_watched = true}, &error);
    const uint32_t module =
        symbolizer_module(symbolizer, MODULE_JIT, text_of("[jit]"), &(struct module_identity){.pid = 5});
    const char *const wanted[] = {"new", "gone", "late"};
    uint32_t frames[COUNT_OF(wanted)];
    for (uint64_t i = 0; i < COUNT_OF(wanted); i++)
        frames[i] = symbolizer_frame(symbolizer, module,
                                     (struct code_address){0x5010 + i * 0x1000, 0x5010 + i * 0x1000});
    cr_assert(symbolizer_name(symbolizer));
    scratch_file("perf.map", text_of("5000 100 new\n7000 1000 late\n"));
    cr_assert(symbolizer_name(symbolizer));
    const struct profile *profile = builder_profile(builder);
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        cr_expect_str_eq(profile_function(profile, profile->frames.items[frames[i]].function)->name,
                         wanted[i]);
    symbolizer_free(symbolizer);
    builder_discard(builder);
}

Test(editions, the_last_seconds_stand_alone)
{
    const struct profile *profile =
        load_text(format_string("%s%s%s", script_sample("app", 0, "early main"),
                                script_sample("app", 6, "late main"), script_sample("app", 10, "late main")));
    const struct view *view = view_filtered(profile, &(struct filter){FILTER_RECENT, SUBJECT_TIME}, 1);
    expect_figure(run_total(view), 2e6);
    expect_figure(self_of(view, "late"), 2e6);
    cr_expect_not(view_lists(view, function_named(profile, "early")));
    expect_figure(view->profile->duration, RECENT_LENGTH * 1e9);
}

Test(editions, what_was_counted_and_never_sampled_is_kept_by_its_time)
{
    struct unsampled unsampled = {0};
    /* Time, counted, sampled. A later sample makes up for most of the second gap. */
    static const double readings[][3] = {{1, 100, 100}, {2, 200, 150}, {3, 300, 290}, {4, 400, 300}};
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        unsampled_read(&unsampled, readings[i][0], readings[i][1], readings[i][2]);
    expect_figure(unsampled_share(&unsampled), 0.25);
    cr_assert_eq(unsampled.gaps.count, 2);
    cr_expect(unsampled.gaps.items[0].time == 2 && unsampled.gaps.items[0].size == 10);
    unsampled_read(&unsampled, 5, 10000, 9900);
    expect_figure(unsampled_share(&unsampled), 0);
    free(unsampled.gaps.items);
}

static double weight_of(const struct track *track, uint32_t sample, double before)
{
    double sum = 0;
    for (uint32_t i = 0; i < track->events.count; i++)
        if (track->events.items[i].sample == sample && track->events.items[i].at < before)
            sum += track->events.items[i].weight;
    return sum;
}

Test(editions, thinning_bounds_the_times_and_keeps_every_total)
{
    enum { MOST = 4000, EVENTS = 100000, SAMPLES = 5 };
    struct series series = {0};
    uint64_t seed = 17;
    for (uint32_t i = 0; i < EVENTS; i++) {
        /* The last sample runs only in the second half. */
        series_add(&series, random_below(&seed, i < EVENTS / 2 ? SAMPLES - 1 : SAMPLES),
                   1 + random_below(&seed, 9), i);
        series_thin(&series, MOST);
        cr_assert(series.track.events.count <= MOST && series.thinned.weights.events.count <= MOST);
    }
    double count = series.track.events.count;
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        expect_figure(weight_of(&series.track, sample, INFINITY) +
                          weight_of(&series.thinned.weights, sample, INFINITY),
                      series.tallies.items[sample].weight);
        count += weight_of(&series.thinned.counts, sample, INFINITY);
    }
    expect_figure(count, EVENTS);
    expect_figure(weight_of(&series.thinned.weights, SAMPLES - 1, EVENTS / 2.0), 0);
    expect_figure(array_last(&series.track.events).at, EVENTS - 1);
    series_free(&series);
}
