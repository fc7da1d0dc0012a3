#include "tests/support/views.h"

#define FRAME "#\t0x10\tmain.f+0x1\t/my src/f.go:7\n\n"

Test(go_text, turns_cycles_into_time)
{
    const struct profile *profile = load_data("go-text/mutex.txt");
    expect_figure(total_of(view_of(profile, NULL), "main.fill"), 3000000);
    expect_figure(run_total(view_of(profile, "contentions")), 8);
    cr_expect_eq(profile->notes.count, 0);
}

Test(go_text, does_not_scale_waits_again)
{
    const struct profile *profile =
        load_text("--- mutex:\ncycles/second=1000000000\nsampling period=5\n50 10 @ 0x11\n" FRAME);
    expect_figure(run_total(view_of(profile, NULL)), 50);
    cr_expect(has_note(profile, "Go 1.20"));
    cr_expect_str_eq(profile_function(profile, 0)->file, "/my src/f.go");
    cr_expect_eq(profile->frames.items[0].line, 7);
}

Test(go_text, opens_an_excerpt_in_cycles)
{
    const struct profile *profile = load_data("go-text/mutex-no-header.txt");
    cr_expect_str_eq(profile->metrics.items[profile->default_metric].unit_word, "cycles");
    expect_figure(total_of(view_of(profile, NULL), "main.contended.func1"), 871400731000);
}

Test(go_text, scales_the_heap_by_half_the_rate)
{
    const struct profile *profile =
        load_text("heap profile: 1: 512 [3: 3072] @ heap/1024\n"
                  "1: 512 [3: 3072] @ 0x11\n" FRAME "# runtime.MemStats\n# Alloc = 1\n");
    expect_figure(run_total(view_of(profile, NULL)), 809);
    expect_figure(run_total(view_of(profile, "alloc_space")), 3552);
    cr_expect_eq(profile->notes.count, 0);
}

Test(go_text, reads_labels_and_the_total_of_an_excerpt)
{
    const struct profile *profile = load_text("goroutine profile: total 9\n6 @ 0x11\n# labels: {\"pool\":\"a "
                                              "\\\"b\\\", c\", \"zone\":\"eu\"}\n" FRAME);
    expect_figure(run_total(view_of(profile, "goroutine")), 9);
    expect_figure(self_of(view_of(profile, NULL), "main.f"), 6);
    cr_expect(has_label(profile, "pool", "a \"b\", c") && has_label(profile, "zone", "eu"));
    cr_expect(has_note(profile, "excerpt"));
}

Test(go_text, notes_bad_numbers_and_cuts)
{
    const struct profile *profile =
        load_text("2 @ 0x11\n" FRAME "-2 @ 0x11\n\n99999999999999999999 @ 0x11\n\n"
                  "4 4 @ 0x11\n\n1 @ 0x11\n#\t0x10\tmain.");
    expect_figure(self_of(view_of(profile, NULL), "main.f"), 2);
    cr_expect(has_note(profile, "3 lines were left out, the first at line 4"));
    cr_expect(has_note(profile, "cut off"));
}

Test(go_text, says_why_a_mutex_profile_is_empty)
{
    expect_holds(load_error(text_of("--- mutex:\ncycles/second=1\nsampling period=0\n"), NULL),
                 "SetMutexProfileFraction");
}

Test(legacy_text, takes_the_heap_profiler_at_its_word)
{
    const struct profile *profile = load_data("gperftools-heap/mesh.heap");
    cr_expect_str_eq(profile->format, "gperftools-heap");
    expect_figure(self_of(view_of(profile, NULL), "0x55e29515172a"), 2798000);
    expect_figure(run_total(view_of(profile, "alloc_objects")), 10000);
}

Test(legacy_text, scales_samples_of_the_live_heap)
{
    const struct profile *profile =
        load_text("heap profile: 1: 512 [1: 512] @ heap_v2/512\n  1: 512 [1: 512] @ 0x11\n");
    expect_figure(run_total(view_of(profile, NULL)), 809);
    cr_expect_eq(profile_find_metric(profile, text_of("alloc_space")), NO_ID);
    cr_expect(has_note(profile, "cut off"));
}

Test(legacy_text, reads_growth)
{
    const struct profile *profile =
        load_text("heap profile: 1: 512 [1: 512] @ growth\n  1: 512 [1: 512] @ 0x11\n\nMAPPED_LIBRARIES:\n");
    expect_figure(run_total(view_of(profile, "space")), 512);
}

Test(legacy_text, multiplies_contention_by_its_period)
{
    const struct profile *profile = load_data("contention/mill.txt");
    expect_figure(run_total(view_of(profile, NULL)), 30000);
    expect_figure(total_of(view_of(profile, "contentions"), "0x401400"), 30);
}

Test(go_text, its_header_tells_a_mutex_profile_from_a_block_profile)
{
    const char *mutex = "--- mutex:\ncycles/second=1000000000\n50 10 @ 0x11\n" FRAME;
    const char *block = "--- contention:\ncycles/second=1000000000\n50 10 @ 0x11\n" FRAME;
    struct error error = {0};
    cr_expect_null(merge_texts(mutex, block, &error));
    expect_holds(error.message, "a mutex profile");
    expect_holds(error.message, "a block profile");
    const struct profile *both = load_text(format_string("%s%s", mutex, block));
    expect_figure(run_total(view_of(both, NULL)), 50);
    cr_expect(has_note(both, "a block profile"));
}
