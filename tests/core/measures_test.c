/* What may be added to what, and compared with it. */
#include "core/merge/combine.h"
#include "core/query/prepare.h"
#include "formats/read/common/metrics.h"
#include "tests/support/views.h"

static struct profile *from_data(const char *name)
{
    struct error error = {0};
    struct profile *profile = load_profile(data_path(name), &(struct load_options){0}, &error);
    cr_assert_not_null(profile, "%s", error.message);
    return profile;
}

/* One stack of `value`, which is the default metric, and of `samples` unless that is 0. */
static struct profile *measuring(const char *name, const char *unit, double value, double samples)
{
    struct builder *builder = builder_new(NULL);
    uint32_t frame = builder_frame(builder, (struct frame_spec){.function.name = text_of("f")});
    const uint32_t sample = builder_sample(builder, &(id_list){&frame, 1, 1}, ROOT_FIRST, NO_LABELS);
    builder_add_value(builder, sample,
                      builder_metric(builder, metric_named(text_of(name), unit_named(text_of(unit)))), value);
    if (samples)
        builder_add_value(builder, sample,
                          builder_metric(builder, metric_named(text_of("samples"), UNIT_PLAIN)), samples);
    builder_describe(builder, name, "pprof", "");
    return prepare_profile(builder, NULL, &(struct error){0});
}

static struct profile *timing(const char *name)
{
    return measuring(name, "nanoseconds", 1e9, 0);
}

static struct profile *counting(const char *name)
{
    return measuring(name, "count", 100, 0);
}

/* Each gives the message, which is empty if there is none. */
static const char *comparing(struct profile *before, struct profile *after, const char *metric)
{
    struct error error = {0};
    profile_free(profile_compare(before, after, metric, NULL, &error));
    return format_string("%s", error.message);
}

static const char *merging(struct profile *first, struct profile *second, const char *metric)
{
    struct error error = {0};
    profile_free(profile_merge((struct profile *[]){first, second}, 2, metric, NULL, &error));
    return format_string("%s", error.message);
}

Test(measures, different_things_in_one_unit_are_not_compared)
{
    const char *message = comparing(from_data("pprof/mutex.pb"), from_data("pprof/cpu.pb"), NULL);
    expect_holds(message, "cpu.pb, which measures CPU time");
    expect_holds(message, "mutex.pb, which measures waits for locks");
    expect_holds(comparing(timing("cpu"), timing("wall"), NULL), "time by the clock");
    expect_holds(comparing(timing("cpu"), timing("latency"), NULL), "measures latency (nanoseconds)");
    expect_holds(comparing(counting("inuse_objects"), counting("alloc_objects"), NULL), "objects in use");
    expect_holds(comparing(counting("cycles"), counting("instructions"), NULL), "processor cycles");
    expect_holds(comparing(counting("cache-misses"), counting("branch-misses"), NULL), "cannot compare");
    expect_holds(comparing(counting("goroutine"), counting("threadcreate"), NULL), "threads started");
}

Test(measures, a_mutex_profile_is_told_from_a_block_profile_by_its_stacks)
{
    expect_holds(comparing(from_data("pprof/mutex.pb"), from_data("pprof/block.pb.gz"), NULL),
                 "a block profile");
    expect_holds(merging(from_data("pprof/block.pb.gz"), from_data("go-text/mutex.txt"), "contentions"),
                 "a mutex profile");
    cr_expect_str_empty(merging(from_data("pprof/mutex.pb"), from_data("go-text/mutex.txt"), NULL));
    cr_expect_str_empty(comparing(from_data("pprof/block.pb.gz"), from_data("pprof/block.pb.gz"), NULL));
}

Test(measures, one_thing_under_two_names_goes_together)
{
    cr_expect_str_empty(comparing(timing("cpu-clock"), timing("cpu"), NULL));
    cr_expect_str_empty(merging(timing("cpu-clock"), timing("cpu"), NULL));
    cr_expect_str_empty(comparing(counting("cycles"), counting("cpu-cycles"), NULL));
}

Test(measures, what_does_not_say_is_compared_but_not_added)
{
    cr_expect_str_empty(comparing(counting("samples"), counting("cycles"), NULL));
    cr_expect_str_empty(comparing(timing("cpu"), timing("time"), NULL));
    expect_holds(merging(counting("samples"), counting("cycles"), NULL), "cannot merge");
}

Test(measures, a_file_that_says_little_does_not_bridge_two_that_differ)
{
    struct profile *parts[] = {timing("delay"), from_data("pprof/mutex.pb"), from_data("pprof/block.pb.gz")};
    struct error error = {0};
    cr_expect(profile_may_merge(parts[0], parts[2], &error));
    cr_expect_null(profile_merge(parts, COUNT_OF(parts), NULL, NULL, &error));
    expect_holds(error.message, "cannot merge mutex.pb");
}

static struct profile *sampled_every(double nanoseconds)
{
    return measuring("cpu", "nanoseconds", 1e9, 1e9 / nanoseconds);
}

Test(measures, samples_at_different_rates_are_left_out)
{
    const struct profile *profile =
        keep_profile(profile_compare(sampled_every(1e6), sampled_every(1e7), NULL, NULL, &(struct error){0}));
    cr_assert_not_null(profile);
    cr_expect_eq(profile->metrics.count, 1);
    cr_expect(has_note(profile, "different rates"));
    expect_holds(merging(sampled_every(1e7), sampled_every(1.01e7), "samples"), "with --metric: cpu");
    cr_expect_str_empty(merging(sampled_every(1e7), sampled_every(1e7), "samples"));
}

Test(measures, samples_of_different_events_are_not_added)
{
    expect_holds(
        merging(measuring("cycles", "count", 900, 9), measuring("cache-misses", "count", 900, 9), "samples"),
        "cache-misses (count)");
    cr_expect_str_empty(comparing(measuring("cycles", "count", 900, 9), sampled_every(1e7), "samples"));
}
