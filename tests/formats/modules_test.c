#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "core/merge/combine.h"
#include "core/query/lines.h"
#include "formats/symbols/binary.h"
#include "formats/symbols/store.h"
#include "tests/support/raw.h"
#include "tests/support/views.h"

enum { LINE_IN_INNER = 10, OFFSET_IN_INNER = IN_INNER - NESTED_START };

static const char *program_in(const char *folder)
{
    mkdir(scratch_path(folder), 0700);
    return scratch_program("nested", format_string("%s/nested", folder));
}

/* A recording of `count` samples in inner(), with the program mapped at `start`. The caller frees it. */
static struct profile *record(const char *path, uint64_t start, uint64_t count, struct binary_store *store)
{
    need_elfutils();
    struct packer *packer = packer_new(false);
    pack_list(packer, NUMBERS(0, 3, 0, 1000, 0, count, 1, start + OFFSET_IN_INNER, 0, 1, 0), 8);
    buffer_printf(&packer->bytes, "%llx-%llx: %s (@0) " NESTED_BUILD_ID "\n", (unsigned long long)start,
                  (unsigned long long)start + 0x1000, path);
    struct error error = {0};
    struct profile *profile = load_profile(scratch_file("recording", buffer_text(&packer->bytes)),
                                           &(struct load_options){.binaries = store}, &error);
    cr_assert(profile, "%s", error.message);
    return profile;
}

static struct profile *merged(struct profile *first, struct profile *second)
{
    return profile_merge((struct profile *[]){first, second}, 2, NULL, NULL, &(struct error){0});
}

static struct cost self_of_line(const struct profile *profile)
{
    const line_list lines = view_lines(view_of(profile, "samples"), function_named(profile, "inner"));
    cr_assert_eq(lines.count, 1);
    cr_expect_str_eq(lines.items[0].file, "/src/nested.c");
    cr_expect_eq(lines.items[0].line, LINE_IN_INNER);
    const struct cost self = lines.items[0].self;
    free(lines.items);
    return self;
}

static const char *exported(const struct profile *profile)
{
    return scratch_file("export", report_bytes(view_of(profile, NULL), "pprof", &(struct error){0}));
}

Test(modules, lines_add_up_when_one_binary_ran_from_two_paths)
{
    struct profile *profile =
        merged(record(program_in("a"), NESTED_START, 3, NULL), record(program_in("b"), 0x900000, 4, NULL));
    expect_figure(self_of_line(profile).on[AFTER], 7);
    profile_free(profile);
}

Test(modules, lines_have_both_sides_when_one_binary_ran_from_two_paths)
{
    struct profile *before = record(program_in("a"), NESTED_START, 3, NULL);
    struct profile *after = record(program_in("b"), NESTED_START, 4, NULL);
    struct profile *profile = profile_compare(before, after, NULL, NULL, &(struct error){0});
    expect_figure(self_of_line(profile).on[BEFORE], 3);
    expect_figure(self_of_line(profile).on[AFTER], 4);
    profile_free(profile);
}

/* A sample at each byte of code in programs/namesakes, as if it were built in `folder` and not in "/src". */
static struct profile *record_build_in(const char *folder)
{
    need_elfutils();
    struct buffer *bytes = &packer_new(false)->bytes;
    buffer_set(bytes, file_contents(data_path("programs/namesakes")));
    const size_t length = strlen("/src");
    for (size_t i = 0; i + length < bytes->length; i++)
        if (memcmp(bytes->bytes + i, "/src", length) == 0)
            memcpy(bytes->bytes + i, folder, length);
    const struct load_options options = {.executable = scratch_file(folder + 1, buffer_text(bytes))};
    struct binary *binary = binary_open(options.executable, &(struct error){0});
    struct packer *packer = packer_new(false);
    pack_list(packer, NUMBERS(0, 3, 0, 1000, 0), 8);
    for (uint64_t address = binary->code_start; address < binary->code_end; address++)
        pack_list(packer, NUMBERS(1, 1, address), 8);
    pack_list(packer, NUMBERS(0, 1, 0), 8);
    binary_close(binary);
    return load_profile(scratch_file("recording", buffer_text(&packer->bytes)), &options, &(struct error){0});
}

Test(modules, lines_of_a_program_built_in_two_folders_meet)
{
    struct profile *before = record_build_in("/old"), *after = record_build_in("/new");
    struct profile *profile = profile_compare(before, after, NULL, NULL, &(struct error){0});
    const line_list lines = view_lines(view_of(profile, "samples"), function_named(profile, "twin()"));
    cr_assert_eq(lines.count, 1);
    expect_holds(lines.items[0].file, "/new/");
    cr_expect_gt(lines.items[0].self.on[AFTER], 0);
    expect_figure(lines.items[0].self.on[BEFORE], lines.items[0].self.on[AFTER]);
    free(lines.items);
    profile_free(profile);
}

Test(modules, a_store_opens_a_binary_once_and_lasts_with_its_profiles)
{
    const char *path = program_in("a");
    struct binary_store *store = binary_store_hold(NULL);
    struct profile *first = record(path, NESTED_START, 3, store), *second = record(path, 0x900000, 4, store);
    binary_store_release(store);
    cr_expect_eq(first->modules.items[1].binary, second->modules.items[1].binary);
    struct profile *profile = merged(first, second);
    cr_expect_eq(profile->modules.count, 2);
    cr_expect_eq(profile->frames.count, profile_stack(profile, 0).depth,
                 "one instruction is one frame, wherever it was loaded");
    expect_figure(self_of_line(profile).on[AFTER], 7);
    profile_free(profile);
}

Test(modules, lines_outlast_a_binary_that_a_linker_replaces)
{
    const char *path = program_in("a");
    struct binary_store *store = binary_store_hold(NULL);
    struct profile *profile = record(path, NESTED_START, 3, store);
    cr_assert_eq(rename(scratch_program("mesh", "new"), path), 0);
    expect_figure(self_of_line(profile).on[AFTER], 3);
    cr_expect_neq(binary_store_open(store, path, &(struct error){0}), profile->modules.items[1].binary);
    binary_store_release(store);
    profile_free(profile);
}

Test(modules, there_can_be_more_binaries_than_descriptors)
{
    enum { DESCRIPTORS = 64, BINARIES = 100 };
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTORS, DESCRIPTORS}), 0);
    struct profile *profiles[BINARIES];
    for (int i = 0; i < BINARIES; i++)
        profiles[i] = record(program_in(format_string("%d", i)), NESTED_START, 1, NULL);
    struct profile *profile = profile_merge(profiles, BINARIES, NULL, NULL, &(struct error){0});
    expect_figure(self_of_line(profile).on[AFTER], BINARIES);
    profile_free(profile);
}

Test(modules, finding_lines_can_be_cancelled_and_done_again)
{
    struct profile *profile = record(program_in("a"), NESTED_START, 3, NULL);
    struct view view = *view_of(profile, "samples");
    view.progress = &(struct progress){count_down, &(struct countdown){.cancels_at = 1}};
    cr_expect_eq(view_lines(&view, function_named(profile, "inner")).count, 0);
    expect_figure(self_of_line(profile).on[AFTER], 3);
    profile_free(profile);
}

Test(modules, a_pprof_export_keeps_the_module_the_offset_and_the_line)
{
    const char *path = program_in("a");
    struct profile *profile =
        merged(record(path, 0x900000, 3, NULL), record(program_in("b"), NESTED_START, 4, NULL));
    const struct profile *back = load_path(exported(profile), NULL);
    profile_free(profile);
    cr_assert_eq(back->modules.count, 2);
    cr_expect_str_eq(back->modules.items[1].path, path);
    cr_expect_str_eq(back->modules.items[1].build_id, NESTED_BUILD_ID);
    cr_expect_eq(back->modules.items[1].mapping.address, 0x900000);
    for (uint32_t i = 0; i < back->frames.count; i++)
        cr_expect(back->frames.items[i].module == 1 && back->frames.items[i].offset == OFFSET_IN_INNER);
    expect_figure(self_of_line(back).on[AFTER], 7);
}

Test(modules, a_pprof_export_made_without_the_binary_can_be_named_later)
{
    struct profile *profile = record("/gone/nested", 0x900000, 3, NULL);
    const char *path = exported(profile);
    profile_free(profile);
    expect_figure(self_of(view_of(load_path(path, NULL), "samples"), "0x900158"), 3);
    const struct load_options options = {.executable = data_path("programs/nested")};
    expect_figure(self_of_line(load_path(path, &options)).on[AFTER], 3);
}

Test(modules, a_pprof_export_parts_modules_that_ran_at_one_address)
{
    struct packer *packer = packer_new(false);
    pack_list(packer, NUMBERS(0, 3, 0, 1000, 0, 5, 1, NESTED_START + 0x20, 0, 1, 0), 8);
    buffer_add_string(&packer->bytes, "400000-401000: /gone/other\n");
    struct profile *other = load_profile(scratch_file("other", buffer_text(&packer->bytes)),
                                         &(struct load_options){0}, &(struct error){0});
    struct profile *profile = merged(record(program_in("a"), NESTED_START, 3, NULL), other);
    const struct profile *back = load_path(exported(profile), NULL);
    profile_free(profile);
    cr_assert_eq(back->modules.count, 3);
    const struct code_mapping first = back->modules.items[1].mapping, second = back->modules.items[2].mapping;
    cr_expect_eq(first.address, NESTED_START);
    cr_expect_geq(second.address, first.address + first.size);
    cr_expect_eq(back->frames.items[profile_stack(back, 1).frames[0]].offset, 0x20);
}

Test(modules, an_address_without_a_mapping_is_no_offset)
{
    const struct profile *profile = load_text("#0  0x00007f0000001234 in read () from /lib/libc.so.6\n"
                                              "#1  0x0000555500001100 in main () at a.c:3\n");
    const struct profile *both[] = {profile, load_path(exported(profile), NULL)};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        const struct frame leaf = both[i]->frames.items[profile_stack(both[i], 0).frames[1]];
        cr_expect(leaf.module == NO_MODULE && leaf.address == 0x7f0000001234);
        cr_expect_eq(both[i]->modules.count, 1);
    }
}

Test(modules, an_inlined_frame_between_addresses_of_one_module_is_in_it)
{
    const struct profile *profile = load_text("p 1 1.0: 1 cycles:\n"
                                              "\t    7f443c3ec154 __GI___libc_write (/lib/libc.so)\n"
                                              "\t    7f443c3671bc _IO_new_file_write (inlined)\n"
                                              "\t    7f443c9f8699 std::ostream::put (/lib/libstdc++.so)\n"
                                              "\t    7f443c2fdb96 __libc_start_main (/lib/libc.so)\n\n");
    cr_expect_str_eq(named(profile, "_IO_new_file_write")->module, "/lib/libc.so");
}

Test(modules, what_perf_marks_as_inlined_gets_the_module_around_it)
{
    const struct profile *profile =
        load_text("p 1 1.0: 1 cycles:\n"
                  "\t           97abf _int_malloc+0x75f (/lib/libc.so.6)\n"
                  "\t           989c8 __GI___libc_malloc+0x98 (inlined)\n"
                  "\t           a958b operator new+0x1b (/lib/libstdc++.so.6)\n"
                  "\t            1094 main+0x34 (/bin/p)\n"
                  "\t           27249 __libc_start_call_main+0x79 (/lib/libc.so.6)\n\n"
                  "p 1 1.1: 1 cycles:\n"
                  "\t           98a9a tcache_get+0x16a (inlined)\n"
                  "\t           98a9a __GI___libc_malloc+0x16a (inlined)\n"
                  "\t           a958b operator new+0x1b (/lib/libstdc++.so.6)\n\n"
                  "p 1 1.2: 1 cycles:\n"
                  "\t           cf439 __GI___clock_gettime+0x19 (inlined)\n"
                  "\t           cd9c5 now+0x15 (/lib/libstdc++.so.6)\n\n"
                  "p 1 1.3: 1 cycles:\n"
                  "\t          900000 far_from_all+0x10 (inlined)\n"
                  "\t            1099 main+0x39 (/bin/p)\n\n");
    cr_expect_str_eq(named(profile, "__GI___libc_malloc")->module, "/lib/libc.so.6");
    cr_expect_str_eq(named(profile, "tcache_get")->module, "/lib/libc.so.6");
    cr_expect_str_eq(named(profile, "__GI___clock_gettime")->module, "/lib/libc.so.6");
    cr_expect_str_eq(named(profile, "far_from_all")->module, "");
    for (uint32_t i = 0; i < profile->frames.count; i++)
        cr_expect_eq(profile->frames.items[i].address, 0, "these may be offsets");
}
