#include "core/present/verdict.h"
#include "tests/support/views.h"

/* On one line, with single spaces. */
static const char *summary_of(const struct view *view)
{
    char *text = keep(alloc_string(report_of(view, "summary")), free), *to = text;
    for (const char *from = strchr(text, '\n') + 1; *from; from++)
        if (!strchr(" \n", *from) || (to > text && to[-1] != ' '))
            *to++ = (char)(*from == '\n' ? ' ' : *from);
    *to = '\0';
    return text;
}

static const char *summary_of_text(const char *text)
{
    return summary_of(view_of(load_text(text), NULL));
}

#define expect_starts(text, start) expect_holds(format_string("^%s", text), "^" start)

Test(summary, leads_with_the_share_the_function_and_the_path)
{
    expect_starts(summary_of_text("main;shop::serve;shop::price;std::regex::compile;memcpy 60\n"
                                  "main;shop::serve;std::for_each;shop::price 2\nmain;shop::log 38\n"),
                  "62.0% of the samples go to shop::price [2], mostly in its calls to regex::compile [5]. "
                  "The path is main → shop::serve → shop::price.");
}

Test(summary, gives_a_path_that_really_occurred)
{
    expect_holds(summary_of_text("main;a;b;std::sort;hot 40\nmain;c;b;cold 30\nmain;c;b;mild 30\n"),
                 "The path is main → a → b → … → hot.");
}

Test(summary, leads_with_a_category_that_is_larger_than_any_function)
{
    expect_starts(
        summary_of_text("main;put;pthread_mutex_lock 40\nmain;get;pthread_mutex_lock 30\nmain 30\n"),
        "70.0% of the samples go to locks: 40.0% under put [3], in pthread_mutex_lock [2].");
}

Test(summary, gives_the_hot_path_and_the_packages_of_arcs_too)
{
    const char *text =
        summary_of_text("events: Ir\nfl=/srv/app.php\nfn=App\\Page->show\n1 10\ncfl=/srv/vendor/t/t/T.php\n"
                        "cfn=Twig\\T->render\ncalls=1 1\n1 80\nfn={main}\n1 10\ncfn=App\\Page->show\n"
                        "calls=1 1\n1 90\nfl=/srv/vendor/t/t/T.php\nfn=Twig\\T->render\n1 80\n");
    expect_holds(
        text, "90.0% of the instructions executed go to Page->show [2], mostly in its calls to T->render [3] "
              "(Twig). By the heaviest callers, the path is {main} → Page->show.");
    expect_holds(text, "packages, by self 80.0% Twig");
}

Test(summary, says_so_when_the_stacks_do_not_reach_the_user_s_code)
{
    expect_starts(
        summary_of_text("std::rt::lang_start;app::main 10\nregex::exec::build;alloc::vec::push 90\n"),
        "90.0% of the samples go to exec::build [2] (regex), mostly in its calls to vec::push [1]. None of "
        "your code");
}

Test(summary, only_a_note_that_changes_the_reading_comes_first)
{
    const char *dump = "goroutine 1 [select]:\nmain.f()\n\t/a.go:3 +0x1\n%smain.main()\n\t/a.go:9 +0x1\n%s";
    expect_starts(summary_of_text(format_string(dump, "...4 frames elided...\n", "")),
                  "100.0% of the goroutines");
    expect_starts(summary_of_text(format_string(dump, "", "\ngoroutine 2 [select]:\nmain.g(")),
                  "Before you read");
}

Test(summary, groups_goroutines_by_where_they_are_and_who_started_them)
{
    const char *stuck = "goroutine 7 [chan send]:\nmain.ack()\n\t/a.go:3 +0x1\ncreated by main.%s in "
                        "goroutine 1\n\t/a.go:9\n\n";
    const char *by_accept = format_string(stuck, "accept");
    const char *text =
        summary_of_text(format_string("%s%s%s", by_accept, format_string(stuck, "retry"), by_accept));
    expect_holds(
        text,
        "2 main.ack [1] chan send; started by main.accept 1 main.ack [1] chan send; started by main.retry");
    expect_holds(text, "leak");
    expect_lacks(text, "thin evidence");
}

Test(summary, names_the_threads_and_locks_of_a_deadlock)
{
    expect_starts(summary_of_text(
                      "\"a\" #1 prio=5 tid=0x1\n   java.lang.Thread.State: BLOCKED\n\tat a.B.c(B.java:1)\n\n"
                      "Found one Java-level deadlock:\n=====\n\"a\":\n"
                      "  waiting to lock monitor 0x01 (object 0x02, a java.lang.Object),\n  which is held by "
                      "\"b\"\n\n\"b\":\n"
                      "  waiting for ownable synchronizer 0x03, (a shop.Data),\n  which is held by \"a\"\n\n"
                      "Java stack information for the threads listed above:\n\"a\":\n\tat a.B.c(B.java:1)\n"),
                  "The JVM found a deadlock: \"a\" waits for java.lang.Object <0x02>, which \"b\" holds; "
                  "\"b\" waits for "
                  "shop.Data <0x03>, which \"a\" holds. 100.0% of the threads are held up at locks");
}

Test(summary, names_the_operation_that_took_a_lock_inside_go_s_runtime)
{
    const struct view *view = view_of(
        load_text(
            "--- mutex:\ncycles/second=1000000000\n900 9 @ 0x1 0x2 0x3\n#\t0x1\truntime.unlock+0x1\t/l.go:1\n"
            "#\t0x2\truntime.chansend+0x1\t/c.go:1\n#\t0x3\tmain.pump+0x1\t/m.go:1\n\n"),
        NULL);
    expect_holds(summary_of(view), "goes to locks, all under main.pump [1], in a channel send.");
    expect_holds(report_of(view, "summary"), "9 waits, ");
    expect_holds(summary_of(view), "With only 9 waits");
}

Test(summary, says_nothing_of_a_share_that_rounds_to_zero)
{
    expect_lacks(summary_of_text("main;work 100000\nmain;malloc 1\n"), "allocator");
    expect_holds(summary_of_text("main;work 1000\nmain;malloc 1\n"), "allocator 0.1%");
}

Test(summary, makes_no_claim_for_code_without_names)
{
    const char *text = summary_of_text("main;0x1234 80\nmain;malloc 20\n");
    expect_holds(text, "unknown 80%");
    expect_lacks(text, "program 80%");
}

static const struct view *compared(const char *before, const char *after)
{
    return view_of(compare_texts(before, after, &(struct error){0}), NULL);
}

Test(summary, a_comparison_leads_with_the_whole_change_of_the_user_s_function)
{
    const struct view *view =
        compared("main;check;malloc 10\nmain;check;memcpy 8\nmain;check;strlen 7\nmain;mix 41\n",
                 "main;check;malloc 2\nmain;mix 29\n");
    expect_starts(summary_of(view), "The largest change in your code is check [3], from 25 to 2.");
    expect_holds(summary_of(view), "-23 check [3] from 25 to 2 1 more changed by no more than chance");
    const char *flat = report_of(view, "flat");
    cr_expect_lt(strstr(flat, "check ["), strstr(flat, "mix ["));
    expect_holds(flat, "-12?");
}

Test(summary, a_change_within_the_noise_comes_after_a_smaller_one_that_is_not)
{
    const char *flat =
        report_of(compared("main;big 400\nmain;small 20\n", "main;big 440\nmain;small 1\n"), "flat");
    cr_expect_lt(strstr(flat, "small ["), strstr(flat, "big ["));
    expect_holds(flat, "+40?");
    expect_lacks(flat, "-19?");
}

Test(summary, a_change_spread_thinly_over_many_functions_is_their_caller_s)
{
    const struct view *view = compared("main;load;a 9\nmain;load;b 9\nmain;load;c 9\nmain;load;d 9\n",
                                       "main;load;a 2\nmain;load;b 2\nmain;load;c 2\nmain;load;d 2\n");
    expect_starts(summary_of(view), "The largest change in your code is load [1], from 36 to 8.");
}

Test(summary, explains_go_s_collector_and_names_who_feeds_it)
{
    const char *text = report_of(view_of(load_example("gc-bound.pb.gz"), NULL), "summary");
    expect_holds(text, "garbage collector 77%");
    expect_holds(text, "alloc_space");
    expect_holds(text, "48.0%  marking on processors");
    expect_holds(text, "6.7%  main.decode [10]");
    expect_lacks(text, "thin evidence");
}

Test(summary, splits_user_from_system_and_names_the_calls)
{
    const char *text = report_of(view_of(load_example("syscall-bound.perf.txt.gz"), NULL), "summary");
    expect_holds(text, "system: in the kernel");
    expect_holds(text, "83.3%  system");
    expect_holds(text, "asm_exc_page_fault [");
    expect_lacks(text, "do_syscall_64");
}

Test(summary, says_only_what_the_profile_supports)
{
    const char *text =
        report_of(view_of(load_text("runtime.gcBgMarkWorker;x 7\nmain.main;y 5\n"), NULL), "summary");
    expect_holds(text, "only 12 samples");
    expect_lacks(text, "nothing else to do");
    expect_lacks(text, "Most of it is under");
    expect_holds(report_of(view_of(load_data("gprof/tru64-excerpt.txt"), NULL), "summary"),
                 "not in the file 67");
}
