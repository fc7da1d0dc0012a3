/* Real recordings. */
#include "tests/support/raw.h"

/* In plain.perf.data. */
enum { ENTRY_SIZE_AT = 16, TABLE_AT = 24, DATA_AT = 40, DATA_SIZE_AT = 48, FEATURES_AT = 72 };

static const struct view *view_of_shop(const char *name)
{
    need_elfutils();
    const struct load_options options = {.executable = data_path("programs/shop")};
    return view_of(load_path(data_path(name), &options), NULL);
}

static struct text plain(void)
{
    return file_contents(data_path("perf-data/plain.perf.data"));
}

static size_t number_at(size_t offset)
{
    const struct text bytes = plain();
    return (size_t)((uint8_t)bytes.start[offset] | (uint8_t)bytes.start[offset + 1] << 8);
}

static struct packer *plain_with(size_t offset, uint64_t number)
{
    struct packer *packer = packer_new(false);
    buffer_add(&packer->bytes, text_head(plain(), offset));
    pack(packer, number, 8);
    buffer_add(&packer->bytes, text_from(plain(), offset + 8));
    return packer;
}

static const char *error_with(size_t offset, uint64_t number)
{
    return load_error(buffer_text(&plain_with(offset, number)->bytes), NULL);
}

Test(perf_data, agrees_with_perf_report)
{
    const struct view *view = view_of_shop("perf-data/plain.perf.data");
    expect_figure(run_total(view), 368737472);
    expect_figure(total_of(view, "main"), 366733464);
    expect_figure(self_of(view, "parse_expr"), 16032064);
    expect_figure(total_of(view, "parse_expr"), 112224448);
    expect_figure(self_of(view_of_shop("perf-data/zstd.perf.data"), "checksum"), 158789370);
    expect_figure(total_of(view_of_shop("perf-data/pipe.perf.data"), "walk_tree"), 114228456);
}

Test(perf_data, has_metrics_and_labels)
{
    const struct profile *profile = load_data("perf-data/plain.perf.data");
    expect_figure(run_total(view_of(profile, "cpu-clock")), 368737472);
    expect_figure(run_total(view_of(profile, "samples")), 184);
    cr_expect(has_label(profile, "comm", "shop"));
    cr_expect(!has_note(profile, "cut off"));
}

Test(perf_data, refuses_an_executable_of_another_build)
{
    need_elfutils();
    setenv("PERF_BUILDID_DIR", scratch_path("none"), true);
    const struct load_options options = {.executable = scratch_program("mesh", "shop")};
    const struct profile *profile = load_path(scratch_file("perf.data", plain()), &options);
    cr_expect(!has_function(profile, "main"));
    cr_expect(has_note(profile, "build id is not the recorded one"));
}

Test(perf_data, notes_cuts)
{
    const size_t end = number_at(DATA_AT) + number_at(DATA_SIZE_AT);
    const struct profile *profile = load_bytes(text_head(plain(), end + 40));
    expect_figure(run_total(view_of(profile, "cpu-clock")), 368737472);
    cr_expect(has_note(profile, "All the samples are there"));
    cr_expect(has_note(load_bytes(text_head(plain(), 9000)), "cut off at byte 9000"));
    cr_expect_not(has_note(profile, "Other data"));
    struct packer *unfinished = plain_with(DATA_SIZE_AT, 0);
    buffer_cut(&unfinished->bytes, end);
    cr_expect(has_note(load_packed(unfinished, NULL), "did not finish"));
    expect_holds(load_error(text_head(plain(), 50), NULL), "cut off in its header");
}

Test(perf_data, refuses_lies)
{
    const size_t end = number_at(DATA_AT) + number_at(DATA_SIZE_AT);
    expect_holds(error_with(ENTRY_SIZE_AT, 0), "wrong size");
    expect_holds(error_with(TABLE_AT, UINT64_MAX), "description of an event");
    expect_holds(error_with(DATA_AT, UINT64_MAX), "misplaces");
    expect_holds(error_with(DATA_SIZE_AT, 1001), "runs past the end");
    expect_holds(error_with(number_at(DATA_AT), 9), "shorter than its own header");
    expect_holds(error_with(end, 1), "overlap");
    expect_holds(error_with(end + 8, 5), "section 2 after the records is corrupt");
}

Test(perf_data, a_hardware_trace_gets_the_pipe_to_use)
{
    expect_holds(error_with(FEATURES_AT, 1 << 18), "perf script -i FILE -F +pid --itrace=i100usg | ncprof");
}

/* As perf inject can write it. */
Test(perf_data, reads_a_list_of_events_that_follows_the_records)
{
    enum { HEADER_BYTES = 104, TABLE_SIZE_AT = 32 };
    const size_t end = number_at(DATA_AT) + number_at(DATA_SIZE_AT);
    struct packer *moved = plain_with(TABLE_AT, end);
    memset(moved->bytes.bytes + FEATURES_AT, 0, HEADER_BYTES - FEATURES_AT);
    buffer_cut(&moved->bytes, end);
    buffer_add(&moved->bytes, text_head(text_from(plain(), number_at(TABLE_AT)), number_at(TABLE_SIZE_AT)));
    expect_figure(run_total(view_of(load_packed(moved, NULL), "cpu-clock")), 368737472);
}

static const char *file_of_both(struct text first, struct text second)
{
    return scratch_file("both", joined(first, second));
}

Test(perf_data, recordings_in_one_stream_are_added_up)
{
    const char *names[] = {"perf-data/plain.perf.data", "perf-data/pipe.perf.data",
                           "perf-data/zstd.perf.data"};
    const double totals[] = {368737472, 392785568, 547885842};
    for (size_t first = 0; first < COUNT_OF(names); first++) {
        const size_t second = (first + 1) % COUNT_OF(names);
        const char *path =
            file_of_both(file_contents(data_path(names[first])), file_contents(data_path(names[second])));
        const struct profile *both = load_path(path, NULL);
        expect_figure(run_total(view_of(both, "cpu-clock")), totals[first] + totals[second]);
        cr_expect(!has_note(both, "cut off") && !has_note(both, "Other data"));
    }
}
