#include "formats/perf/events.h"
#include "tests/support/support.h"

#define CHAIN "\t          402e00 grind+0x10 (/opt/mill)\n\t          40ba00 main+0x30 (/opt/mill)\n\n"

static const struct function *named(const struct profile *profile, const char *name)
{
    return profile_function(profile, function_named(profile, name));
}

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
        {"cpu/event=0x3c/u", "cpu/event=0x3c/"},
        {"sched:sched_switch", "sched:sched_switch"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect(text_is(perf_event_plain_name(text_of(names[i][0])), names[i][1]), "%s", names[i][0]);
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
