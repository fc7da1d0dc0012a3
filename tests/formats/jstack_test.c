#include "formats/detect/format.h"
#include "tests/support/support.h"

#define HEADING "Full thread dump OpenJDK 64-Bit Server VM (25 mixed mode):\n\n"
#define TITLE "\"main\" #1 prio=5 os_prio=0 tid=0x01 nid=2 runnable\n   java.lang.Thread.State: RUNNABLE\n"
#define FRAMES "\tat p.A.inner(A.java:3)\n\tat p.A.outer(A.java:9)\n"
#define TRACE "\tat p.B.fail(B.java:1)\n\tat java.base/java.lang.Thread.run(Thread.java:840)\n"
#define END "JNI global refs: 4, weak refs: 0\n"

static enum claim best_claim(const char *text)
{
    enum claim best = CLAIM_NONE;
    for (struct text rest = text_of(text), previous = {0}; rest.length;) {
        const struct text line = text_head(rest, text_find_byte(rest, '\n'));
        const enum claim claim = format_named("jstack")->sniff_line(line, previous);
        best = MAX_OF(best, claim);
        rest = text_from(rest, line.length + 1);
        previous = line;
    }
    return best;
}

Test(jstack, a_virtual_thread_runs_on_top_of_its_carrier)
{
    const struct view *view =
        view_of(load_text("\"worker-1\" #18 daemon prio=5 tid=0x01\n   Carrying virtual thread #17\n"
                          "\tat j.Continuation.run(Continuation.java:2)\n\tat j.Worker.run(Worker.java:1)\n"
                          "   Mounted virtual thread #17\n" FRAMES),
                NULL);
    expect_figure(run_total(view), 1);
    expect_figure(self_of(view, "p.A.inner"), 1);
    expect_figure(arc_total(view, "j.Continuation.run", "p.A.outer"), 1);
}

Test(jstack, a_title_may_give_the_state)
{
    const struct profile *profile = load_text(
        "#19 \"NEW\" virtual TIMED_WAITING 2026-03-02T06:19:41Z\n" FRAMES "\n"
        "\"two\" daemon prio=5 Id=30 BLOCKED on java.lang.Object@38 owned by \"one\" Id=29\n" FRAMES);
    cr_expect(has_label(profile, "state", "TIMED_WAITING") && !has_label(profile, "state", "NEW"));
    cr_expect(has_label(profile, "state", "BLOCKED") && has_label(profile, "thread", "two"));
}

Test(jstack, exceptions_around_a_dump_are_no_threads)
{
    static const char *const logs[] = {
        "p.Failure: boom\n\nmore\n" TRACE HEADING TITLE FRAMES "\n" END "java.io.IOException\n" TRACE,
        HEADING TITLE FRAMES END "10:15:00 ERROR it failed\n" TRACE,
        TITLE FRAMES "\nException in thread \"a\" java.lang.StackOverflowError\n" TRACE,
        TITLE FRAMES "ERROR failed: java.io.IOException: closed\n" TRACE "Caused by: p.Failure\n" TRACE,
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        const struct profile *profile = load_text(logs[i]);
        expect_figure(run_total(view_of(profile, NULL)), 1);
        expect_figure(total_of(view_of(profile, NULL), "p.A.outer"), 1);
        cr_expect_not(has_function(profile, "p.B.fail"), "log %zu", i);
    }
}

Test(jstack, a_line_of_the_log_does_not_end_a_stack)
{
    const struct view *view =
        view_of(load_text(TITLE FRAMES "10:15:00 INFO served /a.Html (3 ms)\n" TRACE), NULL);
    expect_figure(arc_total(view, "p.B.fail", "p.A.outer"), 1);
}

Test(jstack, claims_no_other_text_with_java_frames)
{
    cr_expect_eq(best_claim("java.io.IOException: closed\n" TRACE TRACE), CLAIM_NONE);
    cr_expect_eq(best_claim("{\"name\": \"main\",\n \"stack\": [\n  \"p.A.f(A.java:3)\",\n"), CLAIM_NONE);
    cr_expect_eq(best_claim("jdk.ExecutionSample {\n  sampledThread = \"main\" (javaThreadId = 1)\n"
                            "  stackTrace = [\n    p.A.f(int) line: 3\n"),
                 CLAIM_NONE);
    cr_expect_eq(best_claim("Full thread dump follows\\n\\n\\\"main\\\" #1 prio=5 tid=0x01\n"), CLAIM_NONE);
}

Test(jstack, claims_a_stack_that_only_a_dump_can_have)
{
    cr_expect_eq(best_claim("\tat java.lang.Thread.run(java.base@17.0.2/Thread.java:840)\n"), CLAIM_LIKELY);
    cr_expect_eq(best_claim(FRAMES "\t- locked <0x0000000687650608> (a java.lang.Object)\n"), CLAIM_LIKELY);
}

Test(jstack, a_cut_in_mid_line_is_said_and_invents_no_name)
{
    static const char *const ends[] = {"\tat p.A.ma",           "\tat p.A.main(A.ja", "\ta",
                                       "      p.A.ma",          "\t- locked <0x",     "\n#4 \"Fin",
                                       "\n#4 \"Finalizer\" WAI"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const struct profile *profile =
            load_text(format_string("#3 \"main\" RUNNABLE\n" FRAMES "%s", ends[i]));
        cr_expect(has_note(profile, "cut off"), "%s", ends[i]);
        cr_expect_eq(profile->functions.count, 2);
    }
}

Test(jstack, a_cut_dump_may_have_another_after_it)
{
    const struct profile *profile =
        load_text(HEADING TITLE FRAMES "\tat p.A.ma\tat p.C.g(C.java:1)\n" HEADING TITLE FRAMES "\n" END);
    cr_expect(has_note(profile, "cut off"));
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(self_of(view_of(profile, NULL), "p.A.inner"), 2);
}

Test(jstack, says_that_stacks_were_shortened)
{
    cr_expect(has_note(load_text("\"main\" Id=1 RUNNABLE\n" FRAMES "\t...\n\n"), "outer frames"));
}
