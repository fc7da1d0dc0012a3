#include <sys/stat.h>

#include "core/base/cores.h"
#include "core/present/tables.h"
#include "core/query/prepare.h"
#include "formats/read/common/metrics.h"
#include "tests/support/support.h"

struct coverage {
    uint8_t *visits, *parts; /* for each item */
    uint32_t ends[MOST_PARTS];
    bool went_back[MOST_PARTS];
    pthread_t threads[MOST_PARTS];
};

static void cover(void *context, unsigned part, struct range range, struct task *task)
{
    struct coverage *coverage = context;
    coverage->went_back[part] |= range.begin < coverage->ends[part];
    coverage->ends[part] = range.end;
    coverage->threads[part] = pthread_self();
    for (uint32_t i = range.begin; i < range.end && task_goes_on(task, 1); i++) {
        coverage->visits[i]++;
        coverage->parts[i] = (uint8_t)part;
    }
}

static struct coverage covered(struct range range, unsigned parts, bool is_in_order)
{
    struct coverage coverage = {keep(alloc_zeroed(range.end, 1), free),
                                keep(alloc_zeroed(range.end, 1), free)};
    cr_assert(
        parallel_run((struct parallel_loop){range, parts, cover, &coverage, is_in_order}, &(struct task){0}));
    return coverage;
}

static void expect_covers(struct range range, unsigned parts)
{
    const struct coverage dealt = covered(range, parts, false), in_order = covered(range, parts, true);
    uint32_t faults = 0;
    for (uint32_t i = 0; i < range.end; i++) {
        faults += dealt.visits[i] != (i >= range.begin) || in_order.visits[i] != (i >= range.begin);
        faults += i > 0 && in_order.parts[i] < in_order.parts[i - 1];
    }
    for (unsigned part = 0; part < MOST_PARTS; part++)
        faults += dealt.went_back[part] || (part >= parts && dealt.ends[part] > 0);
    cr_expect_eq(faults, 0, "%u items in %u parts", (unsigned)range_length(range), parts);
    cr_expect_arr_eq(dealt.parts, covered(range, parts, false).parts, range.end);
}

Test(parallel, covers_each_item_once_in_any_number_of_parts)
{
    static const uint32_t lengths[] = {0, 1, 4, 5, 4097, 200003};
    for (unsigned parts = 1; parts <= MOST_PARTS; parts++)
        for (size_t i = 0; i < COUNT_OF(lengths); i++)
            expect_covers((struct range){3, 3 + lengths[i]}, parts);
}

Test(parallel, small_work_starts_no_thread)
{
    const unsigned parts = parallel_parts(&(struct task){0}, 20000, 0);
    cr_assert_eq(parts, 1);
    cr_expect(pthread_equal(covered((struct range){0, 20000}, parts, false).threads[0], pthread_self()));
}

Test(parallel, parts_that_need_much_memory_are_few)
{
    const struct task task = {0};
    const unsigned cores = cores_available();
    cr_expect_eq(parallel_parts(&task, 100000000, 1000000), MIN_OF(cores, MOST_PARTS));
    cr_expect_eq(parallel_parts(&task, 100000000, 20000000), MIN_OF(cores, 4));
    cr_expect_eq(parallel_parts(&task, 100000000, 900000000), MIN_OF(cores, 2));
}

Test(parallel, rows_that_are_written_in_parts_keep_their_order)
{
    enum { ROWS = 9001 };
    struct buffer text = {0}, together = {0}, singly = {0};
    for (int i = 0; i < ROWS; i++)
        buffer_printf(&text, "main;f%d %d\n", i, 1 + i % 13);
    struct table table;
    flat_table(&table, view_of(load_text(keep(text.bytes, free)), NULL), NULL);
    table_write_rows(&together, &table, (struct range){0, ROWS});
    for (uint32_t i = 0; i < ROWS; i++) {
        const struct row row = table_row(&table, i);
        table_write_row(&singly, &table, &row);
    }
    cr_expect_str_eq(buffer_string(&together), buffer_string(&singly));
    buffer_free(&together);
    buffer_free(&singly);
    table_free(&table);
}

static uint64_t quota_of(const char *membership)
{
    return cores_of_control_groups(scratch_file("membership", text_of(membership)), scratch_path("."));
}

Test(parallel, a_quota_is_rounded_up_to_whole_cores)
{
    mkdir(scratch_path("job"), 0700);
    scratch_file("job/cpu.max", text_of("max 100000\n"));
    cr_expect_eq(quota_of("0::/job\n"), UINT64_MAX);
    scratch_file("cpu.max", text_of("250000 100000\n"));
    cr_expect_eq(quota_of("0::/job\n"), 3);

    mkdir(scratch_path("cpu"), 0700);
    scratch_file("cpu/cpu.cfs_period_us", text_of("100000\n"));
    scratch_file("cpu/cpu.cfs_quota_us", text_of("-1\n"));
    cr_expect_eq(quota_of("3:cpu,cpuacct:/docker/1f\n"), UINT64_MAX);
    scratch_file("cpu/cpu.cfs_quota_us", text_of("50000\n"));
    cr_expect_eq(quota_of("3:cpu,cpuacct:/docker/1f\n"), 1);
    cr_expect_eq(quota_of("2:cpuset:/docker/1f\n"), UINT64_MAX);
}

#ifdef CPU_COUNT
Test(parallel, keeps_to_the_affinity_mask)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    cr_expect_eq(cores_available(), 1);
    cr_expect_eq(parallel_parts(&(struct task){0}, 100000000, 0), 1);
}
#endif

enum { KINDS_OF_FRAME = 3 };

/* Frame `kind` has that many others inlined at it. Sample i has a depth of i % 7, and cycles through them. */
static const struct profile *with_inlined_frames(uint32_t samples)
{
    const struct frame_spec specs[KINDS_OF_FRAME] = {
        {.function.name = text_of("2")}, {.function.name = text_of("1")}, {.function.name = text_of("0")}};
    struct builder *builder = builder_new(NULL);
    builder_describe(builder, "inlined", "pprof", "");
    builder_expect_distinct_samples(builder);
    const uint32_t metric = builder_metric(builder, metric_named(text_of("samples"), UNIT_PLAIN));
    uint32_t kinds[KINDS_OF_FRAME];
    for (int kind = 0; kind < KINDS_OF_FRAME; kind++)
        kinds[kind] = builder_reserve_frame(builder);
    id_list frames = {0};
    for (uint32_t i = 0; i < samples; i++) {
        for (frames.count = 0; frames.count < i % 7;) {
            const uint32_t frame = kinds[(i + frames.count) % KINDS_OF_FRAME];
            array_push(&frames, frame);
        }
        builder_add_value(builder, builder_sample(builder, &frames, ROOT_FIRST, NO_LABELS), metric, 1);
    }
    free(frames.items);
    for (uint32_t kind = 0; kind < KINDS_OF_FRAME; kind++)
        builder_define_frame(builder, kinds[kind], specs + KINDS_OF_FRAME - 1 - kind, kind + 1);
    return keep_profile(prepare_profile(builder, NULL, &(struct error){0}));
}

static bool is_expanded(const struct profile *profile, uint32_t sample)
{
    const struct stack stack = profile_stack(profile, sample);
    uint32_t at = 0;
    for (uint32_t depth = 0; depth < sample % 7; depth++) {
        for (uint32_t level = 0; level <= (sample + depth) % KINDS_OF_FRAME; level++, at++) {
            if (at == stack.depth)
                return false;
            const uint32_t function = profile->frames.items[stack.frames[at]].function;
            if (profile_function(profile, function)->name[0] != (char)('0' + level))
                return false;
        }
    }
    return at == stack.depth;
}

Test(parallel, inlined_frames_are_expanded_in_any_number_of_parts)
{
    /* Enough for one, two, four and eight. */
    static const uint32_t sizes[] = {50, 25001, 50003, 100005};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const struct profile *profile = with_inlined_frames(sizes[i]);
        cr_assert_eq(profile_sample_count(profile), sizes[i]);
        uint32_t expanded = 0;
        for (uint32_t sample = 0; sample < sizes[i]; sample++)
            expanded += is_expanded(profile, sample);
        cr_expect_eq(expanded, sizes[i]);
    }
}
