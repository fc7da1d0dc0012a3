/* What the builder decides for every format. */
#include "core/merge/combine.h"
#include "core/query/prepare.h"
#include "formats/read/common/metrics.h"
#include "tests/support/views.h"

static struct profile *finish(struct builder *builder, const char *title)
{
    builder_describe(builder, title, "folded", "");
    struct profile *profile = prepare_profile(builder, NULL, &(struct error){0});
    cr_assert_not_null(profile);
    return profile;
}

static uint32_t add_metric(struct builder *builder, const char *name)
{
    return builder_metric(builder, metric_named(text_of(name), UNIT_PLAIN));
}

/* Each letter is a frame. */
static uint32_t add_stack(struct builder *builder, const char *letters, uint32_t labels)
{
    id_list frames = {0};
    for (const char *letter = letters; *letter; letter++)
        array_push(&frames, builder_frame(builder, (struct frame_spec){.function.name = {letter, 1}}));
    const uint32_t sample = builder_sample(builder, &frames, ROOT_FIRST, labels);
    free(frames.items);
    return sample;
}

static struct profile *interleaved_comparison(void)
{
    struct builder *builder = builder_new(NULL);
    const uint32_t metric = add_metric(builder, "samples"), base = builder_reserve_labels(builder);
    builder_add_value(builder, add_stack(builder, "mxg", base), metric, -900);
    builder_add_value(builder, add_stack(builder, "mxg", NO_LABELS), metric, 0);
    builder_add_value(builder, add_stack(builder, "mu", NO_LABELS), metric, 8);
    builder_add_value(builder, add_stack(builder, "mu", base), metric, -5);
    builder_add_value(builder, add_stack(builder, "n", NO_LABELS), metric, 200);
    builder_mark_base(builder, base, -1);
    builder_metric_samples(builder, metric, 208);
    builder_metric_base_samples(builder, metric, 905);
    return finish(builder, "new");
}

Test(builder, one_file_with_both_sides_is_the_comparison_of_two)
{
    const struct view *one = view_of(keep_profile(interleaved_comparison()), NULL);
    const struct view *two =
        view_of(compare_texts("m;x;g 900\nm;u 5\n", "m;u 8\nn 200\n", &(struct error){0}), NULL);
    cr_expect_str_eq(one->profile->base, "before");
    cr_expect_str_eq(strstr(report_of(one, "flat"), "->"), strstr(report_of(two, "flat"), "->"));
    expect_holds(report_of(one, "flat"), "g [4] gone");
    expect_holds(report_of(one, "flat"), "n [1] new");
}

Test(builder, a_comparison_is_not_compared_again)
{
    struct error error = {0};
    cr_expect_null(profile_compare(interleaved_comparison(), interleaved_comparison(), NULL, NULL, &error));
    expect_holds(error.message, "it is a comparison already");
}

static struct builder *heap_with(double allocated, double in_use)
{
    struct builder *builder = builder_new(NULL);
    const uint32_t sample = add_stack(builder, "f", NO_LABELS);
    builder_add_value(builder, sample, add_metric(builder, "alloc_objects"), allocated);
    builder_add_value(builder, sample, add_metric(builder, "inuse_objects"), in_use);
    builder_default_metric(builder, 1);
    return builder;
}

static uint32_t default_of(struct profile *profile)
{
    cr_assert_not_null(keep_profile(profile));
    return profile->default_metric;
}

Test(builder, an_empty_metric_is_the_default_only_if_the_file_says_so)
{
    cr_expect_eq(default_of(finish(heap_with(5, 2), "a")), 1);
    cr_expect_eq(default_of(finish(heap_with(5, 0), "a")), 0);
    cr_expect_eq(default_of(finish(heap_with(0, 0), "a")), 1);
    struct builder *stated = heap_with(5, 0);
    builder_stated_default_metric(stated, 1);
    cr_expect_eq(default_of(finish(stated, "a")), 1);
}

static void expect_unit(const char *written, const char *standard, double scale)
{
    double found = 0;
    cr_expect_eq(unit_standardise(text_of(written), &found), unit_named(text_of(standard)), "%s", written);
    expect_figure(found, scale);
}

Test(builder, units_match_in_any_case_unless_the_case_means_something)
{
    expect_unit("Milliseconds", "nanoseconds", 1e6);
    expect_unit("SECONDS", "nanoseconds", 1e9);
    expect_unit("MS", "nanoseconds", 1e6);
    expect_unit("KB", "bytes", 1024);
    expect_unit("mb", "bytes", 1 << 20);
    expect_unit("Count", "count", 1);
    expect_unit("Mb", "Mb", 1);
    expect_unit("Ms", "Ms", 1);
    expect_unit("b", "b", 1);
}

Test(builder, a_leak_that_was_fixed_is_compared_on_the_metric_that_is_now_zero)
{
    struct profile *before = finish(heap_with(5, 2), "old"), *after = finish(heap_with(5, 0), "new");
    cr_expect_eq(default_of(profile_compare(before, after, NULL, NULL, &(struct error){0})), 1);
}
