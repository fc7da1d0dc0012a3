#include "tests/support/raw.h"

static struct packer *start_profile(unsigned word, bool is_big_endian)
{
    struct packer *packer = packer_new(is_big_endian);
    pack_list(packer, NUMBERS(0, 3, 0, 4000, 0), word);
    return packer;
}

static const char *error_of(const uint64_t *words, size_t count)
{
    struct packer *packer = packer_new(false);
    pack_list(packer, words, count, 8);
    return load_error(buffer_text(&packer->bytes), NULL);
}

Test(gperftools_cpu, agrees_with_pprof)
{
    need_elfutils();
    const struct load_options options = {.executable = data_path("programs/mesh")};
    const struct profile *profile = load_path(data_path("gperftools-cpu/mesh.prof"), &options);
    const struct view *view = view_of(profile, "samples");
    expect_figure(run_total(view_of(profile, NULL)), 1490e6);
    expect_figure(total_of(view, "main"), 149);
    expect_figure(self_of(view, "solve(int)"), 15);
    expect_figure(arc_total(view, "main", "solve(int)"), 89);
    expect_figure(profile->metrics.items[profile->default_metric].samples.on[AFTER], 149);
}

Test(gperftools_cpu, reads_every_word_size_and_byte_order)
{
    for (unsigned layout = 0; layout < 4; layout++) {
        const unsigned word = layout & 1 ? 4 : 8;
        struct packer *packer = start_profile(word, layout & 2);
        pack_list(packer, NUMBERS(2, 2, 0x11, 0x22, 3, 3, 0x11, 0x11, 0x22, 1, 0, 0, 1, 0), word);
        const struct view *view = view_of(load_packed(packer, NULL), NULL);
        expect_figure(run_total(view), 24e6);
        expect_figure(arc_total(view, "0x22", "0x11"), 20e6);
        cr_expect_null(find_arc(view, "0x11", "0x11"));
    }
}

static const struct profile *under_every_leaf(uint64_t second)
{
    struct packer *packer = start_profile(8, false);
    for (uint64_t leaf = 1; leaf <= 40; leaf++)
        pack_list(packer, NUMBERS(1, 3, leaf, second, 0x999), 8);
    pack_list(packer, NUMBERS(0, 1, 0), 8);
    return load_packed(packer, NULL);
}

Test(gperftools_cpu, drops_the_signal_frame_but_no_real_caller)
{
    const struct profile *profile = under_every_leaf(0x5b0);
    cr_expect(!has_function(profile, "0x5b0"));
    cr_expect(has_note(profile, "0x5b0 is left out"));
    cr_expect(has_function(under_every_leaf(0x5b5), "0x5b5"));
}

Test(gperftools_cpu, notes_cuts)
{
    struct packer *packer = start_profile(8, false);
    pack_list(packer, NUMBERS(2, 1, 0x11, 0, 1), 8);
    cr_expect(has_note(load_packed(packer, NULL), "cut off at byte 80"));
    pack(packer, 0, 8);
    buffer_add_string(&packer->bytes, "what is this\n0-1000 r-xp 0 00:00 0 /usr/bi");
    const struct profile *profile = load_packed(packer, NULL);
    cr_expect(has_note(profile, "cut off in its memory map"));
    cr_expect(has_note(profile, "not understood"));
}

Test(gperftools_cpu, refuses_lies)
{
    expect_holds(error_of(NUMBERS(0, 3, 0, 1, 0, 1, UINT64_MAX)), "byte 40: a stack claims");
    expect_holds(error_of(NUMBERS(0, 3, 0, 1, 0, UINT64_MAX, 1, 5)), "samples: the file is corrupt");
    expect_holds(error_of(NUMBERS(0, 3, 0, 1, 0, 0, 1, 5)), "a stack has no samples");
    expect_holds(error_of(NUMBERS(0, 3, 0, UINT64_MAX, 0)), "not believable");
    expect_holds(error_of(NUMBERS(0, 3, 0, 1, 0, 0, 1, 0)), "ran too briefly");
    expect_holds(error_of(NUMBERS(0, 3, 0, 1, 0, 1)), "before its first sample");
    expect_holds(error_of(NUMBERS(0, 3, 1, 1, 0)), "Java");
}
