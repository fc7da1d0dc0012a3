/* What --output does to the file that it names, and to others. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "formats/write/found_inputs.h"
#include "formats/write/output.h"
#include "tests/support/process.h"
#include "tests/support/raw.h"
#include "tui/terminal/signals.h"

#define FOLDED "ncprof --report=folded "

static void make_profile(void)
{
    run_shell("echo 'a;b 1' >x");
}

Test(output, adds_to_a_log_by_any_of_its_names)
{
    const char *const ways[] = {"- >>log",
                                "/dev/stdout >>log",
                                "/dev/stderr 2>>log",
                                "/dev/fd/7 7>>log",
                                "/proc/self/fd/7 7>>log",
                                "to-seven 7>>log",
                                "fds/7 7>>log",
                                "log >>log",
                                "alias 2>>log"};
    make_profile();
    run_shell("ln -s /dev/fd/7 to-seven; ln -s /dev/fd fds; ln -s log alias");
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        cr_expect_str_eq(run_shell("echo old >log; " FOLDED "x --output=%s; cat log", ways[i]).out,
                         "old\na;b 1\n", "--output=%s", ways[i]);
    cr_expect_neq(access("-", F_OK), 0);
    cr_expect_str_eq(run_shell("{ echo 1; " FOLDED "x --output=/dev/stdout; echo 2; } >log; cat log").out,
                     "1\na;b 1\n2\n");
}

Test(output, a_descriptor_that_is_not_for_writing_is_refused)
{
    make_profile();
    const struct outcome outcome = run_shell("echo old >log; " FOLDED "x --output=/dev/stdin <log; cat log");
    expect_holds(outcome.err, "Bad file descriptor");
    cr_expect_str_eq(outcome.out, "old\n");
}

Test(output, keeps_links_and_mode)
{
    make_profile();
    const char *const old_texts[] = {"1", "longer than the report"};
    for (size_t i = 0; i < COUNT_OF(old_texts); i++)
        cr_expect_str_eq(run_shell("echo %s >out; chmod 640 out; ln -f out twin; " FOLDED
                                   "--output=out x; cat twin; stat -c '%%h %%a' out; ls",
                                   old_texts[i])
                             .out,
                         "a;b 1\n2 640\nout\ntwin\nx\n");
    cr_expect_str_eq(run_shell("mkdir d; ln -s new d/link; umask 027; " FOLDED
                               "--output=d/link x; readlink d/link; cat d/new; stat -c %%a d/new")
                         .out,
                     "new\na;b 1\n640\n");
}

Test(output, keeps_the_owner_and_follows_no_planted_link)
{
    if (geteuid() != 0)
        cr_skip_test("only root can give files away");
    make_profile();
    cr_expect_str_eq(run_shell("echo old >out; chown 12:34 out; chmod 604 out; " FOLDED
                               "--output=out x; stat -c '%%u %%g %%a' out")
                         .out,
                     "12 34 604\n");
    expect_holds(run_shell("mkdir -m 1777 open; ln -s ../new open/link; chown -h 12 open/link; " FOLDED
                           "--output=open/link x")
                     .err,
                 "Permission denied");
    cr_expect_neq(access("new", F_OK), 0);
}

#ifdef __linux__
Test(output, keeps_extended_attributes)
{
    make_profile();
    const char *path = scratch_file("out", text_of("old"));
    if (setxattr(path, "user.colour", "red", 3, 0) != 0)
        cr_skip_test("this file system has no extended attributes");
    cr_expect_str_eq(run_shell(FOLDED "--output=out x; cat out").out, "a;b 1\n");
    char value[8] = "";
    getxattr(path, "user.colour", value, sizeof value - 1);
    cr_expect_str_eq(value, "red");
}
#endif

Test(output, a_report_that_fails_leaves_a_linked_file_as_it_was)
{
    run_shell("echo old >out; ln out twin; seq 9999 | sed 's/.*/main;f& 1/' >x");
    cr_expect_str_eq(run_shell("ulimit -f 8; ncprof --output=out x; cat out; ls").out, "old\nout\ntwin\nx\n");
    cr_expect_str_eq(run_shell(FOLDED "--output=out \"$EXAMPLES/calc.gprof.txt\"; cat out").out, "old\n");
}

Test(output, running_out_of_room_at_the_last_step_leaves_the_old_content)
{
    run_shell("echo old >out; ln out twin");
    struct output output;
    struct error error = {0};
    cr_assert(output_open(&output, "out", (const char *[]){NULL}, &error));
    fprintf(output.file, "%0*d", 100000, 1);
    fflush(output.file);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){80000, usual.rlim_max});
    const bool is_kept = output_close(&output, true, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_expect(!is_kept);
    expect_holds(error.message, "File too large");
    cr_expect_str_eq(run_shell("cat twin; ls").out, "old\nout\ntwin\n");
}

Test(output, a_second_signal_leaves_no_partial_file)
{
    run_shell("echo old >out");
    const pid_t child = fork();
    if (child == 0) {
        struct output output;
        signal(SIGTERM, SIG_DFL);
        signals_catch(draft_abandon);
        if (output_open(&output, "out", (const char *[]){NULL}, &(struct error){0})) {
            raise(SIGTERM);
            raise(SIGTERM);
        }
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    cr_expect_str_eq(run_shell("ls; cat out").out, "out\nold\n");
}

static void expect_spared(const char *path, const char *arguments)
{
    const struct outcome outcome = run_shell("cat %s >before; ncprof --output=%s %s; echo $?; cmp %s before",
                                             path, path, arguments, path);
    expect_holds(outcome.err, "it is an input");
    cr_expect_str_eq(outcome.out, "1\n", "%s", path);
}

Test(output, spares_the_program_that_was_found_beside_gmon_out)
{
    need_elfutils();
    run_shell("cp \"$DATA/programs/calc.gmon.out\" gmon.out; cp \"$DATA/programs/calc\" .; chmod +x calc");
    expect_spared("calc", "");
}

Test(output, spares_debug_files_and_source_that_only_they_name)
{
    need_elfutils();
    struct packer *packer = packer_new(false);
    pack_list(packer, NUMBERS(0, 3, 0, 1000, 0, 3, 1, IN_INNER, 0, 1, 0), 8);
    buffer_printf(&packer->bytes, "00400000-00401000 r-xp 00000000 08:01 1 /gone/nested\n");
    const struct profile *profile =
        load_packed(packer, &(struct load_options){.executable = data_path("programs/nested")});
    const char *const folders[] = {scratch_path(""), NULL};
    struct error *unused = &(struct error){0};
    cr_expect(!found_inputs_check(scratch_file("nested.c", text_of("code")), profile, folders, unused));
    cr_expect(!found_inputs_check(scratch_program("nested.debug", "debug"), profile, folders, unused));
    cr_expect(found_inputs_check(scratch_file("other.c", text_of("code")), profile, folders, unused));
}

Test(output, spares_source_and_perf_maps)
{
    run_shell("mkdir src; echo 'work (/gone/a.py:1);b (b.py:1) 7' >x; echo a >src/a.py; echo b >b.py; ln "
              "b.py twin");
    expect_spared("src/a.py", "--source-path=src x");
    expect_spared("twin", "x");
    const char *map = format_string("/tmp/perf-%ld.map", (long)getpid());
    run_shell("echo '1 1 f' >%s", map);
    expect_spared(map, "x");
    unlink(map);
}
