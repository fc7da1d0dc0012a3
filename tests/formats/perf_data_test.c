/* Real recordings, and those that are handed to perf. */
#include <sys/stat.h>
#include <zlib.h>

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
    const struct profile *profile = load_path(scratch_file("a", text_head(plain(), end + 40)), NULL);
    expect_figure(run_total(view_of(profile, "cpu-clock")), 368737472);
    cr_expect(has_note(profile, "All the samples are there"));
    cr_expect(has_note(load_path(scratch_file("b", text_head(plain(), 9000)), NULL), "cut off at byte 9000"));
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

/* Puts a script in perf's place, and gives a recording that claims to hold copies of the stack. */
static struct text for_stand_in(const char *script)
{
    enum { SAMPLE_TYPE_AT = 24, WITH_USER_STACK = 0x2127 };
    chmod(scratch_file("perf", text_of(format_string("#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n", script))), 0700);
    setenv("PATH", scratch_path(""), true);
    return buffer_text(&plain_with(number_at(TABLE_AT) + SAMPLE_TYPE_AT, WITH_USER_STACK)->bytes);
}

#define PRINT_SAMPLE(name) "printf 'shop 7/7 1.0: 5 cycles:\\n\\t10 %s+0x1 (/shop)\\n\\n' " name

Test(perf_data, runs_perf_offline_on_the_inflated_recording)
{
    setenv("DEBUGINFOD_URLS", "unused", true);
    const struct text recording =
        for_stand_in("echo careful >&2; " PRINT_SAMPLE("\"$1_$(head -c 8)$DEBUGINFOD_URLS\""));
    gzFile file = gzopen(scratch_path("perf.data.gz"), "wb");
    gzwrite(file, recording.start, (unsigned)recording.length);
    gzclose(file);
    const char *paths[] = {scratch_file("perf.data", recording), scratch_path("perf.data.gz")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct profile *profile = load_path(paths[i], NULL);
        expect_figure(self_of(view_of(profile, NULL), "script_PERFILE2"), 5);
        cr_expect(has_note(profile, "--call-graph dwarf"));
        cr_expect(has_note(profile, "perf script said: careful"));
    }
}

Test(perf_data, a_failure_of_perf_is_an_error)
{
    expect_holds(load_error(for_stand_in(PRINT_SAMPLE("f") "; echo bad >&2; echo file >&2; exit 1"), NULL),
                 "perf script failed: bad file");
    expect_holds(load_error(for_stand_in("exit 3"), NULL), "gave no reason");
    expect_holds(load_error(for_stand_in("exit 0"), NULL), "in the output of perf script");
    const struct text recording = for_stand_in("");
    setenv("PATH", scratch_path("none"), true);
    expect_holds(load_error(recording, NULL), "perf cannot be run");
    expect_holds(error_with(FEATURES_AT, 1 << 18), "a hardware trace");
}

Test(perf_data, finds_the_inlined_functions_in_what_perf_unwinds)
{
    need_elfutils();
    const char *nested = data_path("programs/nested");
    const struct text recording =
        for_stand_in(format_string("case \"$*\" in *--no-inline*) ;; *) exit 1;; esac; printf 'a 7/7 1.0: 5 "
                                   "cycles:\\n\\t%x outer+0x%x (%s)\\n"
                                   "\\t5167 _start+0x9 (%s)\\n\\t20 lost+0x1 (/gone/library)\\n\\n'",
                                   IN_INNER - NESTED_START, IN_INNER - IN_OUTER, nested, nested));
    const struct view *view = view_of(load_path(scratch_file("perf.data", recording), NULL), NULL);
    expect_figure(arc_total(view, "middle", "inner"), 5);
    expect_figure(arc_total(view, "lost", "_start"), 5);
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

Test(perf_data, perf_is_given_each_recording_of_a_stream)
{
    const struct text recording = for_stand_in(PRINT_SAMPLE("\"bytes_$(wc -c)\""));
    const struct view *view = view_of(load_path(file_of_both(recording, recording), NULL), NULL);
    expect_figure(run_total(view), 10);
    expect_figure(self_of(view, format_string("bytes_%zu", recording.length)), 5);
}

static bool cancel_once_started(void *marker, const char *doing, double fraction)
{
    (void)doing, (void)fraction;
    return stat(marker, &(struct stat){0}) != 0;
}

Test(perf_data, cancelling_stops_perf, .timeout = 30)
{
    char *marker = keep(alloc_string(scratch_path("started")), free);
    const struct progress progress = {cancel_once_started, marker};
    expect_holds(load_error(for_stand_in(format_string("touch '%s'; exec sleep 60", marker)),
                            &(struct load_options){.progress = &progress}),
                 "cancelled");
}
