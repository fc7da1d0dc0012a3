#include "core/present/tint.h"
#include "tests/support/recording.h"
#include "tests/support/views.h"

static const double MILLISECOND = 1e6;

#define LEAVES(tid, time, state, function)                                                   \
    "app " tid " [000] " time ": sched:sched_switch: prev_comm=app prev_pid=" tid            \
    " prev_prio=120 prev_state=" state " ==> next_comm=swapper/0 next_pid=0 next_prio=120\n" \
    "\tffffffff81000010 __schedule+0x1 ([kernel.kallsyms])\n\t1000 " function                \
    "+0x1 (/opt/app)\n\t2000 main+0x1 (/opt/app)\n\n"
#define RETURNS(tid, time) "app " tid " [000] " time ": PERF_RECORD_SWITCH IN\n"
#define RUNS(tid, time)       \
    "app " tid " [000] " time \
    ": 1000000 cpu-clock:\n\t3000 work+0x1 (/opt/app)\n\t2000 main+0x1 (/opt/app)\n\n"

Test(perf_waits, a_wait_lasts_from_the_switch_out_to_the_switch_in)
{
    const struct profile *profile = load_text(
        RUNS("7", "1.000000") LEAVES("7", "1.001000", "S", "lock") LEAVES("8", "1.002000", "R+", "spin")
            RETURNS("8", "1.012000") RETURNS("7", "1.101000") RUNS("7", "1.102000"));
    const struct view *off = view_of(profile, "off-cpu"), *wall = view_of(profile, "wall");
    cr_expect_str_eq(view_of(profile, NULL)->metric->name, "cpu-clock");
    expect_figure(self_of(off, "lock"), 100 * MILLISECOND);
    expect_figure(view_category(off, CATEGORY_SCHEDULER).on[AFTER], 10 * MILLISECOND);
    expect_figure(total_of(wall, "main"), 112 * MILLISECOND);
    cr_expect_not(off->metric->is_estimate);
    cr_expect(has_label(profile, "state", "queued"));
}

Test(perf_waits, without_its_end_a_wait_is_an_estimate)
{
    const struct profile *profile = load_text(
        LEAVES("7", "1.000000", "S", "lock") LEAVES("7", "1.050000", "S", "sleep") RUNS("7", "1.080000"));
    const struct view *off = view_of(profile, "off-cpu");
    expect_figure(self_of(off, "lock"), 50 * MILLISECOND);
    expect_holds(report_of(off, "flat"), "~37.5%  ~30.0 ms  sleep");
    cr_expect(has_note(profile, "--switch-events"));
}

Test(perf_waits, one_thread_that_takes_over_from_another_ends_its_wait)
{
    const struct view *off = view_of(
        load_text(LEAVES("7", "1.000000", "S",
                         "lock") "app 8 [000] 1.020000: sched:sched_switch: app:8 [120] Z ==> app:7 [120]\n"
                                 "\t1000 leave+0x1 (/opt/app)\n\n" RUNS("7", "1.500000")),
        "off-cpu");
    expect_figure(run_total(off), 20 * MILLISECOND);
    cr_expect_not(off->metric->is_estimate);
}

enum { SOFTWARE = 1, CONTEXT_SWITCHES = 3, SWITCH_OUT = 1 << 13 };

static void add_switch(uint32_t tid, uint64_t time, unsigned misc)
{
    pack(recorded, RECORD_SWITCH, 4);
    pack_list(recorded, NUMBERS(misc, RECORD_HEADER_BYTES + 24), 2);
    pack_list(recorded, NUMBERS(tid, tid), 4);
    pack_list(recorded, NUMBERS(time, FIRST_ID), 8);
}

static void record_waits(uint64_t period)
{
    start_file(false);
    add_event(FIRST_ID, SOFTWARE, CONTEXT_SWITCHES, USUAL_FIELDS, 0);
    for (uint64_t start = 1000; start <= 2000; start += 1000) {
        record_time = start;
        add_sample(7, period, NUMBERS(USER, 0x1000));
        add_switch(7, start + 1, SWITCH_OUT);
        add_switch(7, start + 700, 0);
    }
}

Test(perf_waits, a_recording_of_switches_alone_gives_the_time_between_them_too)
{
    record_waits(1);
    expect_figure(run_total(loaded("off-cpu")), 1400);
    expect_figure(self_of(loaded("wall"), UNSAMPLED_RUNNING), 300);
}

Test(perf_waits, switches_that_were_only_sampled_give_no_waits)
{
    record_waits(5);
    cr_expect_eq(profile_find_metric(loaded(NULL)->profile, text_of("off-cpu")), NO_ID);
    cr_expect(is_noted("/period=1/"));
}

Test(perf_waits, a_sleep_does_not_take_the_colour_of_the_locks_that_share_its_way_into_the_kernel)
{
    const struct view *view = view_of(load_example("lock.perf.txt.gz"), "off-cpu");
    cr_expect_eq(function_tint(view, function_named(view->profile, "__futex_wait")), CATEGORY_LOCKS);
    cr_expect_neq(function_tint(view, function_named(view->profile, "do_nanosleep")), CATEGORY_LOCKS);
}
