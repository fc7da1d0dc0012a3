/* Processes, mappings, names and weights in made-up recordings. */
#include <zstd.h>

#include "tests/support/recording.h"

#define KERNEL_ID "00112233445566778899aabbccddeeff00112233"

Test(perf_records, reads_either_byte_order)
{
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        start_file(is_big_endian);
        add_event(FIRST_ID, 0, 0, USUAL_FIELDS, 0);
        add_nested(7);
        add_sample(7, 5, NUMBERS(USER, IN_INNER, AFTER_CALL_OF_OUTER));
        expect_figure(arc_total(loaded("cycles"), "_start", "outer"), 5);
    }
}

Test(perf_records, looks_up_the_call_and_not_the_return)
{
    start_recording();
    add_nested(7);
    add_sample(7, 1, NUMBERS(USER, 0x55, END_OF_OUTER));
    add_sample(7, 2, NUMBERS(KERNEL, 0x66, USER, END_OF_OUTER));
    expect_figure(arc_total(loaded(NULL), "outer", "0x55"), 1);
    expect_figure(arc_total(loaded(NULL), "_start", "0x66"), 2);
}

Test(perf_records, follows_forks_and_execs_in_order_of_time)
{
    start_recording();
    add_nested(7);
    record_time = 20;
    add_sample(8, 1, NUMBERS(USER, IN_OUTER));
    add_record(RECORD_FINISHED_ROUND, 0, new_body());
    record_time = 10;
    add_record(RECORD_FORK, 0, body_of(NUMBERS(8, 7, 8, 7, 0, 0), 4));
    add_record(RECORD_FINISHED_ROUND, 0, new_body());
    record_time = 30;
    add_mapping(8, 0x800000, 0, "/gone/library", "");
    add_sample(7, 16, NUMBERS(USER, 0x800010));
    add_comm(8, "other", EXEC);
    add_sample(8, 2, NUMBERS(KERNEL, 0x66, USER, IN_OUTER));
    add_sample(8, 4, NUMBERS(USER, IN_OUTER));
    add_sample(7, 8, NUMBERS(USER, IN_OUTER));
    const struct profile *profile = load_packed(recorded, NULL);
    const struct view *view = view_of(profile, NULL);
    expect_figure(total_of(view, "outer"), 11);
    expect_figure(total_of(view, "0x400144"), 4);
    expect_figure(total_of(view, "0x800010"), 16);
    cr_expect(has_label(profile, "comm", "other") && has_label(profile, "process", "8") &&
              has_label(profile, "thread", "7"));
}

Test(perf_records, weighs_a_group_by_what_each_member_counted)
{
    enum { GROUP_WITH_IDS_AND_TIME = 13 };
    start_file(false);
    add_event(FIRST_ID, 0, 0, USUAL_FIELDS | SAMPLE_READ, GROUP_WITH_IDS_AND_TIME);
    add_event(SECOND_ID, 2, 361, USUAL_FIELDS | SAMPLE_READ, GROUP_WITH_IDS_AND_TIME);
    for (uint64_t i = 1; i <= 2; i++) {
        struct packer *body = sample_head(FIRST_ID, 7, i, 1);
        pack_list(body, NUMBERS(2, 0, 100 * i, FIRST_ID, 3 * i * i, SECOND_ID, 0), 8);
        add_record(RECORD_SAMPLE, MODE_USER, body);
    }
    expect_figure(self_of(loaded("cycles"), "0x2"), 100);
    expect_figure(self_of(loaded("tracepoint-361"), "0x2"), 9);
    struct packer *body = body_of(NUMBERS(2, SECOND_ID), 8);
    pack_name(body, "sched:sched_switch");
    add_record(RECORD_EVENT_UPDATE, 0, body);
    expect_figure(run_total(loaded("sched:sched_switch")), 12);
}

Test(perf_records, names_jit_code)
{
    start_recording();
    add_mapping(999999999, 0x5000, 0x5000, "//anon", "");
    add_sample(999999999, 3, NUMBERS(USER, 0x5010, 0x5110, 0x5900));
    cr_expect(is_noted("/tmp/perf-999999999.map"));
    const struct text map = text_of("5000 100 old\njunk\n0x5100 0x10 JS:~run /a.js:3:1\n5000 20 new name\n");
    struct load_options options = {.perf_map = scratch_file("perf-5.map", map)};
    const struct profile *profile = load_packed(recorded, &options);
    expect_figure(arc_total(view_of(profile, NULL), "run", "new name"), 3);
    cr_expect(has_note(profile, "does not list those addresses"));
    add_mapping(5, 0x5000, 0x5000, "//anon", "");
    cr_expect(!has_function(load_packed(recorded, &options), "run"), "the map is another process's");
    cr_expect(has_note(load_packed(recorded, &options), "perf-5.map was not used"));
    options.perf_map = scratch_path("none");
    expect_holds(load_error(buffer_text(&recorded->bytes), &options), "none: No such file");
}

static void start_kernel(uint64_t text, uint64_t module)
{
    start_recording();
    add_mapping(NO_ID, text, text, "[kernel.kallsyms]_text", KERNEL_ID);
    add_mapping(NO_ID, module, 0, "/lib/modules/snd-pcm.ko.xz", "");
    add_sample(0, 1, NUMBERS(KERNEL, module + 0x20, text + 0x120));
}

Test(perf_records, names_the_kernel_only_from_its_own_listing)
{
    start_kernel(0x10000, 0x70000);
    cr_expect(has_function(load_packed(recorded, NULL), "0x10120"));
    cr_expect(is_noted("/proc/kallsyms does not show"));
    put_in_cache(KERNEL_ID, "kallsyms",
                 text_of("10000 T _text\n10000 T startup\n10100 T first\n10100 t schedule\n10110 d data\n"
                         "10200 T _etext\n70000 t play\t[snd_pcm]\n"));
    const struct profile *profile = load_packed(recorded, NULL);
    expect_figure(arc_total(view_of(profile, NULL), "schedule", "play"), 1);
    cr_expect(named(profile, "play")->flags & FUNCTION_KERNEL);
    cr_expect(has_label(profile, "comm", "swapper"));
    start_kernel(0x10000, 0x90000);
    expect_figure(arc_total(loaded(NULL), "schedule", "0x90020"), 1);
    start_kernel(0x30000, 0x70000);
    expect_figure(arc_total(loaded(NULL), "schedule", "0x70020"), 1);
}

Test(perf_records, names_the_kernel_from_its_file)
{
    need_elfutils();
    start_recording();
    add_mapping(NO_ID, 0x9000, 0x9000, "[kernel.kallsyms]outer", NESTED_BUILD_ID);
    add_sample(0, 1, NUMBERS(KERNEL, 0x9000 + IN_INNER - IN_OUTER));
    const struct load_options options = {.executable = data_path("programs/nested")};
    cr_expect(has_function(load_packed(recorded, &options), "inner"));
}

Test(perf_records, names_bpf_programs_while_they_exist)
{
    start_recording();
    for (uint64_t is_gone = 0; is_gone < 2; is_gone++) {
        struct packer *body = body_of(NUMBERS(0x8000, 0x100 | is_gone << 48), 8);
        pack_name(body, "bpf_prog_filter");
        add_record(RECORD_KSYMBOL, 0, body);
        add_sample(7, 1 + is_gone, NUMBERS(KERNEL, 0x8010));
    }
    expect_figure(self_of(loaded(NULL), "bpf_prog_filter"), 1);
    expect_figure(self_of(loaded(NULL), "0x8010"), 2);
}

Test(perf_records, notes_what_is_missing)
{
    start_recording();
    add_event(SECOND_ID, 0, 0, USUAL_FIELDS, 0);
    for (uint64_t i = 1; i <= 7; i++) {
        add_mapping(7, i << 12, 0, format_string("/gone/%d", (int)i), "");
        add_sample(7, 1, NUMBERS(USER, i << 12));
    }
    add_sample(7, UINT64_MAX, NUMBERS(USER, 0x1000));
    add_record(RECORD_SAMPLE, MODE_USER, sample_head(99, 7, 1, 1));
    add_record(RECORD_LOST, 0, body_of(NUMBERS(FIRST_ID, 40), 8));
    add_record(RECORD_LOST_SAMPLES, 0, body_of(NUMBERS(40), 8));
    add_record(RECORD_THROTTLE, 0, new_body());
    add_record(200, 0, new_body());
    expect_figure(run_total(loaded(NULL)), 7);
    cr_expect(is_noted("lost 40 records") && is_noted("paused the sampling") && is_noted("left out: 2."));
    cr_expect(is_noted("2 more modules have no names: 28.6% of cycles"));
}

Test(perf_records, inflates_records_that_straddle)
{
    start_recording();
    struct packer *outer = recorded;
    recorded = new_body();
    for (int i = 0; i < 5000; i++)
        add_sample(7, 2, NUMBERS(USER, 1, 2));
    const struct text records = buffer_text(&recorded->bytes);
    recorded = outer;
    for (size_t at = 0, step = records.length - 13; at < records.length; at += step) {
        const struct text part = text_head(text_from(records, at), step);
        static char bytes[60000];
        const size_t size = ZSTD_compress(bytes, sizeof bytes, part.start, part.length, 1);
        struct packer *body = body_of(NUMBERS(size), 8);
        buffer_add(&body->bytes, (struct text){bytes, size});
        buffer_repeat(&body->bytes, 0, 8 - size % 8);
        add_record(RECORD_COMPRESSED2, 0, body);
        cr_expect_eq(is_noted("middle of a record"), at == 0);
    }
    expect_figure(run_total(loaded(NULL)), 10000);
}

static const char *error_after(uint32_t type, const uint64_t *numbers, size_t count)
{
    start_recording();
    add_record(type, MODE_USER, body_of(numbers, count, 8));
    return load_error(buffer_text(&recorded->bytes), NULL);
}

Test(perf_records, refuses_corrupt_records)
{
    expect_holds(error_after(RECORD_SAMPLE, NUMBERS(FIRST_ID, 1, 0, 1, 1, UINT64_C(1) << 61)),
                 "byte 96: a record of type 9 is too short");
    expect_holds(error_after(RECORD_COMPRESSED, NUMBERS(1, 2, 3)), "not valid zstd");
    expect_holds(error_after(RECORD_COMPRESSED2, NUMBERS(99)), "more compressed bytes");
    expect_holds(error_after(RECORD_AUXTRACE, NUMBERS(0)), "try perf script");
    expect_holds(error_after(RECORD_ATTRIBUTE, NUMBERS(UINT64_MAX)), "description of an event");
    expect_holds(error_after(RECORD_FEATURE, NUMBERS(FEATURE_DIRECTORY, 1)), "--threads");
    expect_holds(error_after(RECORD_THROTTLE, NUMBERS(0)), "without any samples");
}

Test(perf_records, adds_up_one_event_on_two_kinds_of_core)
{
    start_file(false);
    add_event(FIRST_ID, 0, UINT64_C(10) << 32, USUAL_FIELDS, 0);
    add_event(SECOND_ID, 0, UINT64_C(4) << 32, USUAL_FIELDS, 0);
    add_sample(7, 1, NUMBERS(USER, 0x10));
    struct packer *body = sample_head(SECOND_ID, 7, 0x10, 100);
    pack(body, 0, 8);
    add_record(RECORD_SAMPLE, MODE_USER, body);
    expect_figure(self_of(loaded(NULL), "0x10"), 101);
    for (uint64_t id = FIRST_ID; id <= SECOND_ID; id++) {
        body = body_of(NUMBERS(2, id), 8);
        pack_name(body, id == FIRST_ID ? "cpu_atom/cycles/P" : "cpu_core/cycles/P");
        add_record(RECORD_EVENT_UPDATE, 0, body);
    }
    expect_figure(run_total(loaded("cycles")), 101);
    expect_figure(run_total(loaded("cpu_core/cycles/P")), 100);
}

Test(perf_records, what_is_misread_from_a_stack_is_not_the_kernel)
{
    start_recording();
    add_nested(7);
    add_sample(7, 1, NUMBERS(USER, IN_OUTER, UINT64_MAX, KERNEL, AFTER_CALL_OF_OUTER, 0, UINT64_MAX));
    const struct profile *profile = load_packed(recorded, NULL);
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(arc_total(view_of(profile, NULL), "_start", "outer"), 1);
}

Test(perf_records, after_an_exec_addresses_are_the_new_program_s)
{
    start_recording();
    add_mapping(7, NESTED_START, 0, "/gone/first", "");
    add_nested(7);
    add_sample(7, 1, NUMBERS(KERNEL, 0x66, USER, IN_OUTER));
    add_mapping(7, 0x900000, 0, "[vdso]", "");
    add_sample(7, 2, NUMBERS(KERNEL, 0x66, USER, IN_OUTER, AFTER_CALL_OF_OUTER));
    expect_figure(total_of(loaded(NULL), "0x400144"), 1);
    expect_figure(arc_total(loaded(NULL), "_start", "outer"), 2);
}
