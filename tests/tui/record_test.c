/* Recording, on the test's own process and on commands that it starts. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/input/fields.h"
#include "formats/read/perf/layout.h"
#include "tests/support/raw.h"
#include "tests/tui/pty.h"

#define BUSY "sh -c 'i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done'"

static void need_recorder(void)
{
    const struct outcome outcome = run_shell("ncprof --run true");
    if (strstr(outcome.err, "cannot record") || strstr(outcome.err, "records only on Linux"))
        cr_skip_test("%s", outcome.err);
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
}

static atomic_bool is_over;

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static __attribute__((noinline)) void burn(double seconds)
{
    for (const double end = thread_seconds() + seconds; thread_seconds() < end && !is_over;)
        for (volatile int i = 0; i < 20000; i++)
            continue;
}

#define DEFINE_BURNER(name, seconds)                          \
    static __attribute__((noinline)) void *name(void *unused) \
    {                                                         \
        burn(seconds);                                        \
        return is_over ? unused : &is_over;                   \
    }

DEFINE_BURNER(burn_for_long, 60)
DEFINE_BURNER(burn_in_later_thread, 0.3)
DEFINE_BURNER(burn_in_later_child, 0.1)

static void await_file(const char *name)
{
    struct stat status;
    for (int i = 0; i < PATIENCE && (stat(name, &status) != 0 || status.st_size == 0); i++)
        sleep_briefly();
}

static double share_under(const struct view *view, const char *start)
{
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        if (text_starts(text_of(profile_function(view->profile, i)->name), start))
            return view->totals->functions[i].total.on[AFTER] / run_total(view);
    return 0;
}

Test(record, later_threads_and_children_are_sampled_with_whole_stacks)
{
    need_elfutils();
    need_recorder();
    struct pty *pty = pty_start(
        format_string("exec ncprof --pid=%d --frequency=1000 --save=saved --report=flat", (int)getpid()));
    await_file("saved");
    const pid_t child = fork();
    if (child == 0)
        _exit(burn_in_later_child(NULL) == NULL);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, burn_in_later_thread, NULL), 0);
    pthread_join(thread, NULL);
    waitpid(child, NULL, 0);
    pty_send(pty, "\x03");
    pty_await(pty, "burn_in_later_thread");
    cr_expect_eq(pty_finish(pty), 0);
    const struct view *view = view_of(load_path("saved", NULL), NULL);
    expect_near(share_under(view, "burn_in_later_thread"), 0.75, 0.2);
    expect_near(share_under(view, "burn_in_later_child"), 0.25, 0.2);
}

Test(record, a_running_process_is_browsed_live_and_left_running)
{
    need_elfutils();
    need_recorder();
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, burn_for_long, NULL), 0);
    struct pty *pty = pty_start(format_string("exec ncprof -p %d --focus=burn_for_long", (int)getpid()));
    pty_await(pty, "burn_for_long");
    pty_send(pty, "\x03");
    pty_await(pty, "stopped");
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
    expect_modes_as_before(pty);
    is_over = true;
    pthread_join(thread, NULL);
}

Test(record, the_profile_stays_when_the_process_ends_even_with_no_samples)
{
    need_recorder();
    struct pty *pty = pty_start("mkfifo gate; cat gate & exec ncprof -p $!");
    pty_await(pty, "live");
    run_shell(": >gate");
    pty_await(pty, "ended");
    pty_send(pty, "TvWLaSq");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(record, a_duration_ends_the_recording_and_not_the_process)
{
    need_recorder();
    const struct outcome outcome =
        run_shell("sleep 60 & ncprof -p $! --duration=0.2 --report=json && kill $! && echo alive");
    expect_holds(outcome.out, "\"duration\": 2");
    expect_holds(outcome.out, "alive");
}

Test(record, the_rest_of_the_line_is_the_commands_and_its_output_is_kept_apart)
{
    need_recorder();
    struct outcome outcome =
        run_shell("ncprof --report=flat --run sh -c 'echo \"$@\"; exit 3' sh --report=json '$HOME; x'");
    cr_expect_eq(outcome.status, 0);
    expect_holds(outcome.err, "--report=json $HOME; x\n");
    expect_holds(outcome.err, "sh failed with status 3");
    cr_expect(text_starts(text_of(outcome.out), "sh, perf-data"), "%s", outcome.out);
    cr_expect_str_eq(run_shell("echo in | ncprof --output=out --run -- cat").out, "in\n");
    outcome = run_shell("ncprof --run ./missing");
    cr_expect_eq(outcome.status, 1);
    expect_holds(outcome.err, "cannot run ./missing: No such file");
}

Test(record, a_command_gets_the_signals_and_limits_that_it_would_have_had)
{
    need_recorder();
    const char *command = "sh -c 'grep -E \"^Sig(Blk|Ign)\" /proc/self/status; ulimit -n; ls /proc/self/fd'";
    cr_expect_str_eq(run_shell("ulimit -Sn 200; ncprof --output=out --run %s", command).out,
                     run_shell("ulimit -Sn 200; %s", command).out);
}

Test(record, c_c_opens_the_profile_of_a_command)
{
    need_recorder();
    struct pty *pty = pty_start("exec ncprof --run sh -c 'echo begun; while :; do :; done'");
    pty_await(pty, "begun");
    pty_send(pty, "\x03");
    pty_await(pty, "Flat");
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(record, what_is_saved_is_private_and_has_the_same_figures)
{
    need_recorder();
    const char *first =
        run_shell("umask 0; ncprof --save=saved --report=folded --run " BUSY " | grep -v '^#' | sort").out;
    cr_expect(*first);
    cr_expect_str_eq(run_shell("ncprof --report=folded saved | grep -v '^#' | sort").out, first);
    struct stat status;
    cr_expect(stat("saved", &status) == 0 && (status.st_mode & 0777) == 0600);
    cr_expect_eq(run_shell("cp saved copy; ncprof --save=saved --run true && cmp copy saved.old").status, 0);
}

static bool has_data_mapping(struct text recording, const char *path)
{
    enum { PATH_AT = 72, MISC_DATA = 1 << 13 };
    for (struct text rest = text_from(recording, PIPE_HEADER_BYTES); rest.length;) {
        struct fields header = {rest};
        const uint32_t type = field_u32(&header), misc = field_u16(&header), size = field_u16(&header);
        if (type == RECORD_MMAP2 && misc & MISC_DATA && strstr(rest.start + PATH_AT, path))
            return true;
        rest = text_from(rest, size);
    }
    return false;
}

/* Without them, perf finds no caller. */
Test(record, what_is_saved_has_the_mappings_that_hold_unwind_tables)
{
    need_recorder();
    run_shell("ncprof --save=run --run sleep 0; ncprof --save=attached --pid=%d --duration=0.05",
              (int)getpid());
    cr_expect(has_data_mapping(file_contents("run"), "libc"));
    cr_expect(has_data_mapping(file_contents("attached"), "libc"));
}

Test(record, saving_replaces_nothing_but_a_recording_and_then_runs_nothing)
{
    need_recorder();
    const struct outcome outcome =
        run_shell("echo mine >notes; ncprof --save=notes --run touch ran; echo $?; cat notes; ls ran");
    cr_expect_str_eq(outcome.out, "1\nmine\n");
    expect_holds(outcome.err, "notes: it is not a recording");
}

Test(record, waits_are_recorded_or_the_note_says_what_would_give_them)
{
    need_recorder();
    const struct outcome outcome = run_shell("ncprof --save=saved --run sleep 0.3");
    const struct profile *profile = load_path("saved", NULL);
    if (profile_find_metric(profile, text_of("off-cpu")) == NO_ID)
        expect_holds(outcome.err,
                     "Kernel frames and waits are left out. Run ncprof as root or with CAP_PERFMON");
    else
        cr_expect_geq(run_total(view_of(profile, "off-cpu")), 0.29e9);
    cr_expect_geq(profile->duration, 0.29e9);
}

Test(record, time_in_processes_too_brief_for_a_sample_is_not_taken_for_idleness)
{
    need_recorder();
    run_shell("ncprof --frequency=10 --save=saved --run sh -c 'for i in $(seq 300); do /bin/true; done'");
    const struct profile *profile = load_path("saved", NULL);
    if (profile_find_metric(profile, text_of("cpu-clock")) == NO_ID)
        cr_skip_test("with counters, a thread's first samples come at once");
    cr_expect(has_note(profile, "ended before their next sample"));
    if (has_function(profile, NOT_SAMPLED))
        expect_near(run_total(view_of(profile, NULL)), profile->busy, 1);
    cr_expect_gt(profile->busy, 0);
}

Test(record, without_rights_user_code_is_recorded_and_the_rest_is_named)
{
    need_recorder();
    const char *plain = geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all" : "";
    if (run_shell("[ $(cat /proc/sys/kernel/perf_event_paranoid) = 2 ] && %s true", plain).status != 0)
        cr_skip_test("this needs kernel.perf_event_paranoid=2, and a way to drop root's rights");
    const struct outcome outcome = run_shell("%s ncprof --run " BUSY, plain);
    expect_holds(outcome.out, "sh, perf-data");
    expect_holds(outcome.err, "sysctl kernel.perf_event_paranoid=1 (it is 2)");
}

Test(record, wrong_usage_is_named_and_runs_nothing)
{
    static const char *const cases[][2] = {
        {"--run", "--run takes a command"},
        {"--run='touch ran'", "write --run and then the command"},
        {"--ru touch ran", "--run must be written in full"},
        {"-p 1 --run touch ran", "do not go together"},
        {"-p one", "--pid takes the id of one process"},
        {"-p 1 cpu.pb.gz", "a recording takes no profile"},
        {"--duration=1 cpu.pb.gz", "--duration goes with --pid or --run"},
        {"--duration=0 -p 1", "--duration takes a number of seconds"},
        {"--frequency=0 -p 1", "--frequency takes a whole number"},
        {"", "To watch a running process:  ncprof --pid=PID\n"},
        {"$$", "is a process, and no file.\nTo watch it live:"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = run_shell("ncprof %s", cases[i][0]);
        cr_expect_eq(outcome.status, 2, "%s", cases[i][0]);
        expect_holds(outcome.err, cases[i][1]);
    }
    expect_holds(run_shell("ncprof -- --run touch ran").err, "--run: No such file");
    cr_expect_neq(access("ran", F_OK), 0);
    expect_holds(run_shell("echo 'main 1' >$$; ncprof $$").out, "main");
}
