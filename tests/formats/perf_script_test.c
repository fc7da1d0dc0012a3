#include "formats/read/perf/event_name.h"
#include "formats/read/perf/script.h"
#include "tests/support/support.h"

#define CHAIN "\t          402e00 grind+0x10 (/opt/mill)\n\t          40ba00 main+0x30 (/opt/mill)\n\n"

static const struct profile *load_twice(const char *heading)
{
    return load_text(format_string("%s\n" CHAIN "%s\n" CHAIN, heading, heading));
}

Test(perf_script, reads_any_choice_of_fields)
{
    static const struct {
        const char *heading, *metric;
        double total;
        const char *comm, *thread;
    } cases[] = {
        {"io: 7 [a] 2/3 70/71 [001]  5.000100:        500 cpu-clock:u: ", "cpu-clock", 1000, "io: 7 [a] 2/3",
         "71"},
        {"cc1 71 [000] K      5.000100:        500 cycles:ppp:                0", "cycles", 1000, "cc1",
         "71"},
        {"Worker 7    71 cycles: ", "cycles", 2, "Worker 7", "71"},
        {"dd    71        500 cycles: ", "cycles", 1000, "dd", "71"},
        {"mill        500 cycles: ", "cycles", 1000, "mill", NULL},
        {"mill 71 [001]  5.000100: sched:sched_switch: prev_pid=71 ==> next_pid=0", "sched:sched_switch", 2,
         "mill", "71"},
        {"mill 71  5.000100:        500", "events", 1000, "mill", "71"},
        {"mill", "samples", 2, "mill", NULL},
        {"   71", "samples", 2, NULL, "71"},
        {"", "samples", 2, NULL, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct profile *profile = load_twice(cases[i].heading);
        cr_expect_str_eq(profile->metrics.items[profile->default_metric].name, cases[i].metric);
        expect_figure(arc_total(view_of(profile, NULL), "main", "grind"), cases[i].total);
        expect_figure(self_of(view_of(profile, "samples"), "grind"), 2);
        cr_expect(!cases[i].comm || has_label(profile, "comm", cases[i].comm), "%s", cases[i].heading);
        cr_expect(!cases[i].thread || has_label(profile, "thread", cases[i].thread), "%s", cases[i].heading);
        cr_expect_eq(profile->notes.count, 0, "%s", cases[i].heading);
    }
}

Test(perf_script, names_events_without_modifiers_or_terms)
{
    static const char *const names[][2] = {
        {"cycles:uppp", "cycles"},
        {"cpu-clock/freq=499/u", "cpu-clock"},
        {"cpu_core/cycles/P", "cycles"},
        {"cpu_atom/cycles:ppp/", "cycles"},
        {"cpu/event=0x3c/u", "cpu/event=0x3c/"},
        {"sched:sched_switch", "sched:sched_switch"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect(text_is(event_name_parse(text_of(names[i][0])).plain, names[i][1]), "%s", names[i][0]);
}

Test(perf_script, never_adds_events_together)
{
    const struct profile *profile = load_text("a 1 1.0: 5 page-faults:\n" CHAIN "a 1 1.1: 7 cycles:u:\n" CHAIN
                                              "a 1 1.2: 9 cycles:k:\n" CHAIN);
    cr_expect_eq(profile->metrics.count, 3);
    expect_figure(run_total(view_of(profile, NULL)), 7);
    expect_figure(run_total(view_of(profile, "cycles:k")), 9);
    expect_figure(run_total(view_of(profile, "page-faults")), 5);
}

Test(perf_script, reads_modules_positions_and_inlining)
{
    const struct profile *profile =
        load_text("mill 1 1.0: 1 cycles:\n"
                  "\tffffffff81434a43 clear_page+0x13 ([kernel.kallsyms])\n"
                  "  [kernel.kallsyms][ffffffff81434a43]\n"
                  "\t            15f5 P::operator++0x2d\n"
                  "  p.h:4 (inlined)\n"
                  "\t            15f5 Q<void (*)(int)>::f+0x2d (/a b/mill (deleted))\n"
                  "  mill.c:19\n"
                  "\t            147c [unknown] ([unknown])\n"
                  "  ??:0\n");
    expect_figure(arc_total(view_of(profile, NULL), "0x147c", "Q<void (*)(int)>::f"), 1);
    cr_expect(named(profile, "clear_page")->flags & FUNCTION_KERNEL);
    cr_expect_str_eq(named(profile, "P::operator+")->module, "/a b/mill (deleted)");
    const struct frame inlined = profile->frames.items[profile_stack(profile, 0).frames[2]];
    cr_expect_str_eq(inlined.file, "p.h");
    cr_expect(inlined.line == 4 && inlined.flags == FRAME_INLINED);
    cr_expect_eq(profile->notes.count, 0);
}

Test(perf_script, reads_samples_without_call_chains)
{
    const struct profile *profile =
        load_text("              dd 7  1.000000:  5 cycles:                0     55e5da89718e f+0x2 (/dd) "
                  "ilen: 1 insn: 90\n"
                  "              dd 7  1.000001:  6 cycles:                0     55e5da89718e f+0x2 (/dd)\n"
                  "  dd.c:5\n"
                  "dd 7 1.000002: 7 cycles: 55e5da897190 g+0x2 (/dd)\n");
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(self_of(view_of(profile, NULL), "f"), 11);
    expect_figure(self_of(view_of(profile, NULL), "g"), 7);
    cr_expect(has_note(profile, "no call chains"));
}

Test(perf_script, counts_empty_stacks_but_not_prose_or_side_band)
{
    const struct profile *profile = load_text(
        "Here are 2 samples:\nmill 7 1.0: PERF_RECORD_COMM exec: mill:7/7\nmill 7 1.1: 5 cycles:\n" CHAIN
        "mill 7 1.2: 6 cycles:\n\nadd more if needed\n");
    expect_figure(run_total(view_of(profile, NULL)), 11);
    expect_figure(run_total(view_of(profile, "samples")), 2);
    cr_expect_eq(profile->notes.count, 0);
}

Test(perf_script, notes_what_it_cannot_weigh)
{
    const struct profile *profile = load_text(CHAIN "a 1 1.0: 5 cycles:\n" CHAIN "a 1 1.1: -5 cycles:\n" CHAIN
                                                    "a 1 1.2: 99999999999999999999999 cycles:\n" CHAIN
                                                    "a 1 1.3: 2 cycles:\n\t  402e00 gri");
    expect_figure(total_of(view_of(profile, NULL), "main"), 5);
    cr_expect(has_note(profile, "3 lines were left out, the first at line 1"));
    cr_expect(has_note(profile, "cut off"));
    cr_expect_not(has_function(profile, "gri"));
}

Test(perf_script, says_how_to_get_frames)
{
    expect_holds(load_error(text_of("mill 7 [001] 1.000000: sched:sched_switch: prev_pid=7\n"), NULL),
                 "-F +ip");
}

static const struct profile *load_events(const char *first, const char *second)
{
    return load_text(format_string("a 1 1.0: 1 %s:\n" CHAIN "a 1 1.1: 100 %s:\n" CHAIN, first, second));
}

Test(perf_script, adds_up_one_event_on_several_kinds_of_core)
{
    static const char *const events[][3] = {
        {"cpu_atom/cycles/P", "cpu_core/cycles/P", "cycles"},
        {"cpu_atom/cycles:ppu/", "cpu_core/cycles/uppp", "cycles"},
        {"cpu_lowpower/cycles,period=9/", "cpu_core/cycles/", "cycles"},
        {"armv8_cortex_a53/cpu_cycles/", "armv8_cortex_a72/cpu_cycles/", "cpu_cycles"},
        {"apple_icestorm_pmu/cycles:P/", "apple_firestorm_pmu/cycles:P/", "cycles"},
        {"cpu_atom/event=0x3c/", "cpu_core/event=0x3c/", "event=0x3c"},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        const struct profile *profile = load_events(events[i][0], events[i][1]);
        cr_expect_str_eq(profile->metrics.items[profile->default_metric].name, events[i][2]);
        expect_figure(self_of(view_of(profile, NULL), "grind"), 101);
        expect_figure(run_total(view_of(profile, "samples")), 2);
        expect_figure(run_total(view_of(profile, events[i][0])), 1);
    }
}

Test(perf_script, keeps_apart_what_would_count_twice_or_counts_something_else)
{
    static const char *const events[][2] = {
        {"cpu_atom/cycles/u", "cpu_core/cycles/k"},
        {"cpu_core/cycles/", "cpu_core/cycles/P"},
        {"cycles", "cpu_core/cycles/"},
        {"cpu_atom/cycles,cmask=1/", "cpu_core/cycles/"},
        {"arm_dsu_0/cycles/", "cpu_core/cycles/"},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++)
        cr_expect_eq(load_events(events[i][0], events[i][1])->metrics.count, 2, "%s", events[i][0]);
    const struct profile *profile =
        load_text("a 1 1.0: 1 cpu_atom/cycles/u:\n" CHAIN "a 1 1.0: 2 cpu_atom/cycles/k:\n" CHAIN
                  "a 1 1.0: 4 cpu_core/cycles/u:\n" CHAIN "a 1 1.0: 8 cpu_core/cycles/k:\n" CHAIN);
    expect_figure(run_total(view_of(profile, "cycles:u")), 5);
    expect_figure(run_total(view_of(profile, "cycles:k")), 10);
}

Test(perf_script, the_dummy_event_is_no_metric)
{
    const struct profile *profile = load_events("dummy:HG", "page-faults");
    expect_figure(run_total(view_of(profile, NULL)), 100);
    expect_figure(run_total(view_of(profile, "samples")), 1);
}

Test(perf_script, time_off_the_processor_is_in_nanoseconds)
{
    const struct profile *profile = load_events("offcpu-time", "cycles");
    cr_expect_str_eq(profile->metrics.items[0].unit_word, "nanoseconds");
    cr_expect_eq(profile->metrics.items[0].kind, METRIC_DELAY);
    expect_figure(run_total(view_of(profile, NULL)), 100);
}

Test(perf_script, marks_and_misread_callers_are_not_the_kernel)
{
    const struct profile *profile = load_text("a 1 1.0: 1 cycles:\n"
                                              "\tffffffffffffff80 [unknown] ([unknown])\n"
                                              "\tffffffff81000010 [unknown] ([unknown])\n"
                                              "\tfffffffffffffe00 [unknown] ([unknown])\n"
                                              "\t          402e00 grind+0x10 (/opt/mill)\n"
                                              "\tffff00ff00ff00ff [unknown] ([unknown])\n"
                                              "\t               0 [unknown] ([unknown])\n"
                                              "\tffffffffffffffff [unknown] ([unknown])\n\n"
                                              "a 1 1.1: 2 cycles:\n"
                                              "\tffffffffffffffff [unknown] ([unknown])\n"
                                              "  [unknown][ffffffffffffffff]\n\n");
    cr_expect_eq(profile->functions.count, 3);
    expect_figure(run_total(view_of(profile, NULL)), 3);
    expect_figure(arc_total(view_of(profile, NULL), "grind", "0xffffffff81000010"), 1);
    cr_expect(named(profile, "0xffffffff81000010")->flags & FUNCTION_KERNEL);
    cr_expect_not(named(profile, "0xffff00ff00ff00ff")->flags & FUNCTION_KERNEL);
    cr_expect_eq(profile->notes.count, 0);
}

Test(perf_script, names_a_bare_lambda_by_its_caller)
{
    const struct view *view = view_of(
        load_text("a 1 1.0: 1 cycles:\n\t1110 operator()+0x10 (inlined)\n\t1110 shade+0x10 (/a)\n\n"
                  "a 1 1.0: 2 cycles:\n\t1114 operator()+0x14 (inlined)\n\t1114 shade+0x14 (/a)\n\n"
                  "a 1 1.0: 4 cycles:\n\t1210 operator()+0x10 (inlined)\n\t1210 _Z5blendv+0x10 (/a)\n\n"),
        NULL);
    expect_figure(self_of(view, "operator() in shade"), 3);
    expect_figure(self_of(view, "operator() in blend()"), 4);
}

Test(perf_script, an_inlined_function_without_a_module_joins_its_namesake)
{
    const struct profile *profile =
        load_text("a 1 1.0: 1 cycles:\n\t1110 step+0x10 (inlined)\n\t1300 main+0x1 (/a)\n\n"
                  "a 1 1.0: 2 cycles:\n\t1310 step+0x10 (inlined)\n\t1310 main+0x11 (/a)\n\n");
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(self_of(view_of(profile, NULL), "step"), 3);
}

/* The first sample is whole. A cut in the second may lose frames, but must be said, and invent nothing. */
static void expect_cuts_to_be_said(const char *first, const char *second)
{
    const struct profile *whole = load_text(format_string("%s%s\n", first, second));
    for (size_t length = strspn(second, " ") + 1; length < strlen(second); length++) {
        if (second[length - 1] == '\n' || second[length] == '\n')
            continue;
        const struct profile *profile = load_text(format_string("%s%.*s", first, (int)length, second));
        cr_expect(has_note(profile, "cut off"), "%.*s", (int)length, second);
        for (uint32_t i = 0; i < profile->functions.count; i++)
            cr_expect(has_function(whole, profile_function(profile, i)->name), "%.*s", (int)length, second);
        cr_expect_eq(profile->metrics.count, whole->metrics.count, "%.*s", (int)length, second);
    }
}

Test(perf_script, says_where_a_line_is_cut)
{
    expect_cuts_to_be_said(
        "mill 7 1.000000: 5 cycles:\n" CHAIN,
        "mill 7 1.000001: 5 cycles:\n\t          402e40 Q<void (*)(int)>::f+0x10 (/opt/mill)\n"
        "\t          402f00 parse_row+0x10 (/opt/mill)");
    expect_cuts_to_be_said(
        "mill 7 1.000000: 5 cycles:\n\t          402e00 grind\n\n",
        "mill 7 1.000001: 5 cycles:\n\t          402e40 parse_row\n\t          402f00 load_table");
    expect_cuts_to_be_said(
        "            mill 7 1.000000: 5 cycles:            402e00 grind+0x10 (/opt/mill)\n",
        "            mill 7 1.000001: 5 cycles:            402e40 parse_row+0x10 (/opt/mill)");
    expect_cuts_to_be_said("          402e00 grind (/opt/mill)\n", "          402e40 parse_row (/opt/mill)");
    cr_expect_not(has_function(
        load_text("mill 7 1.0: 5 cycles:\n\t 402e00 grind+0x1 (/opt/mill)\n\t 402f00 lo"), "lo"));
}

Test(perf_script, sees_a_cut_that_an_editor_has_given_a_line_end)
{
    const char *texts[] = {
        "mill 7 1.0: 5 cycles:\n\t          402e00 grind+0x1 (/opt/mill)\n\t          402f00 lo\n",
        "mill 7 1.0: 5 cycles:            402e00 grind+0x1 (/opt/mill)\nmill 7 1.1: 5 cycles:            "
        "402f00 lo\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct profile *profile = load_text(texts[i]);
        cr_expect(has_note(profile, "cut off"));
        cr_expect_eq(profile->functions.count, 1);
        expect_figure(self_of(view_of(profile, NULL), "grind"), 5);
    }
}

Test(perf_script, claims_no_line_of_other_tools)
{
    static const char *const lines[] = {
        "     110ms 55.00% 55.00%      110ms 55.00%  00000000004a1000 main.blit /src/app/app.go:11",
        "             00000000004a1140 main.loadTable /src/app/app.go:20",
        "                                              5000   100% |   main.render",
        "\t55a8aa6dc1a5 press::hyphenate(int)+28 (/opt/press)",
        "\tffffffff8100abcd do_syscall_64+89",
        "\t7f80362d224b 0x7f80362d224b (/opt/press)",
        "    47.83%  app      app            [.] blit",
        "     0.100181        1,234,567      cycles:u",
        "          <idle>-0     [001] ..s1. 17284.993653: kfree: ffff888100a3c000 call_site=f",
        "            bash-12    [001] 17284.993653: kfree: ffff888100a3c000 call_site=f",
        "17284.993653: workqueue_execute_start: ffff888100a3c000 function flush",
        "4100  1700000000.123456 [00007f80362d224b] read(3, \"\", 832) = 0",
        "worker 12 3.5: error: the disk is full",
        "add 3 files (/opt/mill)",
        "Jan 01 10:00:00 host sh[9]: mill 7 1.000000: 5 cycles:",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        cr_expect_eq(script_sniff(text_of(lines[i]), text_of("@stack:")), CLAIM_NONE, "%s", lines[i]);
}
