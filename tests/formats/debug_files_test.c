/* Where names come from on a real server. The programs are built here, since the tools put paths in them. */

#include <sys/utsname.h>
#include <unistd.h>

#include "formats/symbols/binary.h"
#include "formats/symbols/container.h"
#include "tests/support/process.h"
#include "tests/support/recording.h"

static void build(const char *flags, const char *then)
{
    need_elfutils();
    const struct outcome built =
        run_shell("gcc -O1 -g %s -c \"$DATA/programs/nested.c\" && gcc -nostdlib -static -Wl,--build-id -o "
                  "program nested.o && cp program whole && %s",
                  flags, then);
    cr_assert_eq(built.status, 0, "%s", built.err);
}

/* A sample at each byte of the function that has others inlined into it. */
static const struct profile *sampled(void)
{
    struct binary *whole = binary_open(scratch_path("whole"), &(struct error){0});
    struct symbol_table symbols = {0};
    struct buffer id = {0};
    binary_read_symbols(whole, &symbols);
    build_id_print(&whole->build_id, &id);
    const struct symbol *outer = symbol_table_named(&symbols, "outer");
    const struct code_mapping code = binary_code_mapping(whole);
    start_recording();
    add_mapping(7, code.address, code.offset, scratch_path("program"), buffer_string(&id));
    for (uint64_t i = 0; i < outer->size; i++)
        add_sample(7, 1, NUMBERS(USER, outer->address + i));
    buffer_free(&id);
    symbol_table_free(&symbols);
    binary_close(whole);
    return load_packed(recorded, NULL);
}

Test(debug_files, reads_split_dwarf_and_says_when_it_is_missing, .timeout = 60)
{
    build("-gsplit-dwarf", "true");
    cr_expect(has_function(sampled(), "inner"));
    run_shell("rm nested.dwo");
    cr_expect(has_note(sampled(), "nested.dwo is"));
    run_shell("mkfifo nested.dwo");
    cr_expect(has_function(sampled(), "outer"), "and it does not wait on the pipe");
}

Test(debug_files, reads_mini_debug_info)
{
    build("", "objcopy --strip-debug --only-keep-debug program mini && xz mini && strip program");
    cr_expect(!has_function(sampled(), "outer"));
    run_shell("objcopy --add-section .gnu_debugdata=mini.xz program");
    cr_expect(has_function(sampled(), "outer"));
}

Test(debug_files, looks_in_debuginfod_s_cache)
{
    build("",
          "d=cache/debuginfod_client/$(readelf -n program | awk '/Build ID/ { print $3 }') && mkdir -p $d && "
          "objcopy --only-keep-debug program $d/debuginfo && strip program && mv program $d/executable");
    unsetenv("DEBUGINFOD_CACHE_PATH");
    setenv("HOME", scratch_path(""), true);
    cr_expect(!has_function(sampled(), "outer"));
    setenv("XDG_CACHE_HOME", scratch_path("cache"), true);
    cr_expect(has_function(sampled(), "inner"));
}

Test(debug_files, says_what_it_cannot_read)
{
    build("", "echo x >x && objcopy --add-section .debug_sup=x program");
    cr_expect(has_note(sampled(), "dwz -5"));
    if (run_shell("objcopy --compress-debug-sections=zstd whole program").status != 0)
        return;
    const struct profile *profile = sampled();
    cr_expect(has_function(profile, "inner") != has_note(profile, "zstd"), "newer elfutils can read it");
}

static const struct profile *sampled_in_vdso(const char *release)
{
    struct binary *vdso = binary_open_vdso();
    struct symbol_table symbols = {0};
    if (!vdso)
        cr_skip_test("there is no vdso");
    binary_read_symbols(vdso, &symbols);
    uint64_t offset = 0;
    binary_offset_of_address(vdso, symbols.symbols.items[0].address, &offset);
    symbol_table_free(&symbols);
    binary_close(vdso);
    start_recording();
    struct packer *body = body_of(NUMBERS(FEATURE_RELEASE), 8);
    pack(body, strlen(release) / 8 * 8 + 8, 4);
    pack_name(body, release);
    add_record(RECORD_FEATURE, 0, body);
    add_mapping(7, 0x7f0000000000, offset, "[vdso]", "");
    add_sample(7, 1, NUMBERS(USER, 0x7f0000000000));
    return load_packed(recorded, NULL);
}

Test(debug_files, names_the_vdso_of_the_running_kernel_alone)
{
    struct utsname system;
    uname(&system);
    cr_expect_not(profile_function(sampled_in_vdso(system.release), 0)->flags & FUNCTION_UNNAMED);
    cr_expect(profile_function(sampled_in_vdso("2.6.32"), 0)->flags & FUNCTION_UNNAMED);
}

Test(debug_files, a_process_outside_any_container_has_no_root_of_its_own)
{
    const struct container container = container_of((uint32_t)getpid(), (uintptr_t)&container_of);
    cr_expect_str_empty(container.root);
    cr_expect_eq(container.own_pid, (uint32_t)getpid());
    cr_expect(text_is(container_root_in("/proc/12/root/usr/bin/x"), "/proc/12/root"));
    cr_expect_eq(container_root_in("/proc/12/exe").length, 0);
}
