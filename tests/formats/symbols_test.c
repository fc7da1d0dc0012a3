#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/model/frame_lines.h"
#include "core/model/invariants.h"
#include "formats/symbols/address_space.h"
#include "formats/symbols/binary.h"
#include "tests/support/raw.h"

/* Three samples in inner() and one in outer(), with this memory map. */
static struct packer *nested_profile(const char *map)
{
    struct packer *packer = packer_new(false);
    pack_list(packer, NUMBERS(0, 3, 0, 1000, 0), 8);
    pack_list(packer, NUMBERS(3, 2, IN_INNER, AFTER_CALL_OF_OUTER, 1, 2, IN_OUTER, AFTER_CALL_OF_OUTER), 8);
    pack_list(packer, NUMBERS(0, 1, 0), 8);
    buffer_add_string(&packer->bytes, map);
    return packer;
}

static const char *map_of(const char *path)
{
    return format_string("00400000-00401000 r-xp 00000000 08:01 1 %s\n", path);
}

static const struct profile *load_nested(const char *map, const char *executable)
{
    need_elfutils();
    return load_packed(nested_profile(map), &(struct load_options){.executable = executable});
}

static void expect_named(const struct profile *profile)
{
    const struct view *view = view_of(profile, "samples");
    expect_figure(self_of(view, "inner"), 3);
    expect_figure(arc_total(view, "middle", "inner"), 3);
    expect_figure(arc_total(view, "outer", "middle"), 3);
    expect_figure(arc_total(view, "_start", "outer"), 4);
    cr_expect(!has_note(profile, "no names"));
}

static void expect_unnamed(const struct profile *profile, const char *why)
{
    expect_figure(self_of(view_of(profile, "samples"), "0x400158"), 3);
    cr_expect(has_note(profile, "100.0% of cpu by self"));
    cr_expect(has_note(profile, why), "%s", profile->notes.items[0].text);
}

/* The unwind table still says where outer begins. */
static void expect_stripped(const struct profile *profile)
{
    expect_figure(self_of(view_of(profile, "samples"), "0x400144"), 4);
    cr_expect(has_note(profile, "It is stripped"));
}

static struct frame_line line_of(const struct profile *profile, uint32_t frame)
{
    struct frame_line *lines = lines_of_frames(profile, &(id_list){&frame, 1}, NULL);
    const struct frame_line line = lines[0];
    free(lines);
    return line;
}

Test(symbols, finds_inlined_functions_and_lines)
{
    const struct profile *profile = load_nested(map_of("/gone/nested"), data_path("programs/nested"));
    expect_named(profile);
    static const uint32_t lines[] = {30, 22, 16, 10};
    const struct stack stack = profile_stack(profile, 0);
    cr_assert_eq(stack.depth, COUNT_OF(lines));
    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct frame frame = profile->frames.items[stack.frames[i]];
        cr_expect_str_eq(line_of(profile, stack.frames[i]).file, "/src/nested.c");
        cr_expect_eq(line_of(profile, stack.frames[i]).line, lines[i]);
        cr_expect_eq((frame.flags & FRAME_INLINED) != 0, i >= 2);
        cr_expect_str_eq(profile->modules.items[frame.module].path, "/gone/nested");
        cr_expect_str_eq(profile->modules.items[frame.module].build_id, NESTED_BUILD_ID);
        cr_expect_eq(frame.offset, (i ? IN_INNER : AFTER_CALL_OF_OUTER - 1) - NESTED_START);
    }
}

Test(symbols, finds_lines_in_a_debug_file_given_as_the_executable)
{
    const struct profile *profile = load_nested("", data_path("programs/nested.debug"));
    expect_named(profile);
    cr_expect_eq(line_of(profile, profile_stack(profile, 0).frames[3]).line, 10);
}

Test(symbols, takes_no_lines_from_a_program_rebuilt_since)
{
    const struct profile *profile = load_nested(map_of(scratch_program("nested", "nested")), NULL);
    expect_named(profile);
    scratch_program("mesh", "nested");
    cr_expect_eq(line_of(profile, profile_stack(profile, 0).frames[3]).line, 0);
}

Test(symbols, follows_a_debuglink_only_to_the_same_build)
{
    const char *map = map_of(scratch_program("nested-stripped", "nested"));
    expect_stripped(load_nested(map, NULL));
    scratch_program("mesh", "nested.debug");
    expect_stripped(load_nested(map, NULL));
    mkdir(scratch_path(".debug"), 0700);
    scratch_program("nested.debug", ".debug/nested.debug");
    expect_named(load_nested(map, NULL));
}

Test(symbols, finds_files_in_the_build_id_cache)
{
    const char *map = "400000-401000: /gone/nested (@0) " NESTED_BUILD_ID "\n";
    put_in_cache(NESTED_BUILD_ID, "elf", file_contents(data_path("programs/nested-stripped")));
    put_in_cache(NESTED_BUILD_ID, "debug", file_contents(data_path("programs/nested.debug")));
    expect_named(load_nested(map, NULL));
    mkdir(scratch_path("other"), 0700);
    const struct profile *profile = load_nested(map, scratch_program("mesh", "other/nested"));
    expect_named(profile);
    cr_expect(has_note(profile, "is not the build that was profiled"));
}

Test(symbols, refuses_another_build)
{
    const char *nested = data_path("programs/nested");
    expect_unnamed(load_nested(format_string("400000-401000: %s 0123abcd\n", nested), NULL),
                   "build id is not");
    expect_unnamed(load_nested("400000-409000 r-xp 0 08:01 1 /gone/nested\n", nested), "recorded size");
    const char *rebuilt = scratch_program("nested", "nested");
    const struct timespec later = {.tv_sec = time(NULL) + 100};
    utimensat(AT_FDCWD, rebuilt, (struct timespec[]){later, later}, 0);
    expect_unnamed(load_nested(map_of(rebuilt), NULL), "has changed since");
    expect_named(load_nested(map_of(rebuilt), rebuilt));
}

Test(symbols, uses_the_executable_only_where_it_belongs)
{
    const char *nested = data_path("programs/nested");
    expect_named(load_nested("", nested));
    expect_named(load_nested("build=/gone\n400000-401000 r-xp 0 08:01 1 $build/nested (deleted)\n", nested));
    expect_unnamed(load_nested("", NULL), "Give the executable");
    expect_unnamed(load_nested("", data_path("programs/mesh")), "can be loaded anywhere");
    expect_unnamed(load_nested(map_of("/gone/other"), nested), "nested was not used");
    const struct load_options options = {.executable = data_path("programs/nested.c")};
    expect_holds(load_error(buffer_text(&nested_profile("")->bytes), &options), "not an ELF executable");
}

Test(symbols, opens_only_regular_files)
{
    cr_assert_eq(mkfifo(scratch_path("fifo"), 0600), 0);
    expect_unnamed(load_nested(map_of(scratch_path("fifo")), NULL), "not a regular file");
    cr_assert_eq(mkfifo(scratch_path("nested.debug"), 0600), 0);
    expect_stripped(load_nested(map_of(scratch_program("nested-stripped", "nested")), NULL));
}

Test(symbols, opens_the_shared_debug_file_itself)
{
    const char *map = map_of(scratch_program("nested-linked", "nested"));
    cr_assert_eq(mkfifo(scratch_path("shared.debug"), 0600), 0);
    expect_figure(self_of(view_of(load_nested(map, NULL), "samples"), "outer"), 4);
    unlink(scratch_path("shared.debug"));
    scratch_program("mesh", "shared.debug");
    expect_named(load_nested(map, NULL));
}

Test(symbols, says_when_elfutils_is_missing)
{
    if (binary_is_supported())
        cr_skip_test("built with elfutils");
    expect_unnamed(load_packed(nested_profile(map_of("/bin/sh")), NULL), "without elfutils");
}

static bool cancel_in_debug_information(void *context, const char *doing, double fraction)
{
    (void)context, (void)fraction;
    return !strstr(doing, "debug");
}

Test(symbols, can_be_cancelled)
{
    need_elfutils();
    const struct progress progress = {cancel_in_debug_information};
    const struct load_options options = {.executable = data_path("programs/nested"), .progress = &progress};
    expect_holds(load_error(buffer_text(&nested_profile("")->bytes), &options), "cancelled");
}

Test(symbols, survives_a_damaged_binary)
{
    need_elfutils();
    const struct text whole = file_contents(data_path("programs/nested"));
    const char *path = scratch_file("profile", buffer_text(&nested_profile("")->bytes));
    struct buffer *bytes = &packer_new(false)->bytes;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        buffer_set(bytes, whole);
        for (int i = 0; i < 4; i++)
            bytes->bytes[random_below(&seed, (uint32_t)whole.length)] = (char)random_below(&seed, 256);
        const struct load_options options = {.executable = scratch_file("nested", buffer_text(bytes))};
        struct error error = {0};
        struct profile *profile = load_profile(path, &options, &error);
        cr_assert(profile ? !profile_broken_invariant(profile) : error_is_set(&error));
        for (uint32_t frame = 0; profile && frame < profile->frames.count; frame++)
            line_of(profile, frame);
        profile_free(profile);
    }
}

Test(symbols, describes_a_binary)
{
    need_elfutils();
    struct binary *binary = binary_open(data_path("programs/mesh"), &(struct error){0});
    cr_assert(binary && binary->pointer_size == 8 && !binary->is_big_endian && !binary->is_fixed);
    cr_expect_eq(binary->code_start, 0x1000);
    struct symbol_table table = {0};
    cr_expect(binary_read_symbols(binary, &table));
    cr_expect_eq(symbol_table_named(&table, "_ZL7comparePKvS0_")->binding, SYMBOL_LOCAL);
    symbol_table_prepare(&table);
    cr_expect_str_eq(symbol_table_find(&table, 0x1046)->name, "rand@plt");
    cr_expect_null(symbol_table_find(&table, 0x1020), "_init must end with its section");
    symbol_table_free(&table);
    binary_close(binary);
}

/* A field of a protobuf, each of whose numbers fits in four bytes of seven bits. */
static void pack_message(struct packer *packer, unsigned field, const uint64_t *numbers, size_t count)
{
    pack_list(packer, NUMBERS(field << 3 | 2, 5 * count), 1);
    for (size_t i = 0; i < count; i++)
        pack_list(packer,
                  NUMBERS((i + 1) << 3, numbers[i] | 128, numbers[i] >> 7 | 128, numbers[i] >> 14 | 128,
                          numbers[i] >> 21),
                  1);
}

static const struct profile *load_pprof(const char *file, const char *build_id, const char *executable)
{
    need_elfutils();
    struct packer *packer = packer_new(false);
    pack_message(packer, 1, NUMBERS(1, 2));
    pack_message(packer, 2, NUMBERS(1, 7));
    pack_message(packer, 3, NUMBERS(1, 0x900000, 0x901000, 0, 3, 4));
    pack_message(packer, 4, NUMBERS(1, 1, IN_INNER - NESTED_START + 0x900000));
    const char *strings[] = {"", "samples", "count", file, build_id};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        const size_t length = strlen(strings[i]);
        pack_list(packer, NUMBERS(6 << 3 | 2, length | 128, length >> 7), 1);
        buffer_add_string(&packer->bytes, strings[i]);
    }
    return load_packed(packer, &(struct load_options){.executable = executable});
}

Test(symbols, names_the_addresses_of_a_pprof_file)
{
    const char *nested = data_path("programs/nested");
    expect_figure(self_of(view_of(load_pprof(nested, NESTED_BUILD_ID, NULL), NULL), "inner"), 7);
    cr_expect(has_function(load_pprof("/gone/renamed", NESTED_BUILD_ID, nested), "inner"));
    cr_expect(has_function(load_pprof("", "", nested), "inner"));
    const struct profile *profile = load_pprof(nested, "abcdef", NULL);
    cr_expect(has_function(profile, "0x900158"));
    cr_expect(has_note(profile, "build id is not the recorded one"));
}

Test(symbols, a_mapping_replaces_what_it_overlaps)
{
    enum { SIZE = 64 };
    struct address_space space = {0};
    uint64_t positions[SIZE] = {0}, seed = 2;
    for (uint32_t round = 1; round < 200; round++) {
        const uint64_t start = random_below(&seed, SIZE), length = random_below(&seed, 20);
        const struct mapping mapping = {start, MIN_OF(start + length, SIZE), round * 1000};
        cr_assert(address_space_map(&space, mapping));
        for (uint64_t at = 0; at < SIZE; at++) {
            if (at >= mapping.start && at < mapping.end)
                positions[at] = mapping_position(&mapping, at);
            const struct mapping *found = address_space_find(&space, at);
            if ((found ? mapping_position(found, at) : 0) != positions[at])
                cr_assert_fail("round %u", round);
        }
    }
    address_space_free(&space);
}
