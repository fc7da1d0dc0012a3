#include "core/runtimes/runtimes.h"
#include "tests/support/views.h"

static double share(const struct view *view, enum category category)
{
    return view_category(view, category).on[AFTER];
}

static bool is_library(const struct profile *profile, const char *name)
{
    return profile_function(profile, function_named(profile, name))->flags & FUNCTION_LIBRARY;
}

Test(summary, a_sample_belongs_to_the_first_category_of_its_frames)
{
    const struct view *view = view_of(
        load_text("main.f;runtime.mallocgc;runtime.gcAssistAlloc;runtime.lock2 1\n"
                  "main.f;runtime.mallocgc 2\nruntime.mcall;runtime.lock2 4\n"
                  "main.f;sync.(*Mutex).Lock 8\nmain;write;sys_write_[k] 16\nmain.f;strings.Split 32\n"),
        NULL);
    expect_figure(share(view, CATEGORY_COLLECTOR), 1);
    expect_figure(share(view, CATEGORY_ALLOCATOR), 2);
    expect_figure(share(view, CATEGORY_SCHEDULER), 4);
    expect_figure(share(view, CATEGORY_LOCKS), 8);
    expect_figure(share(view, CATEGORY_KERNEL), 16);
    expect_figure(share(view, CATEGORY_PROGRAM), 32);
}

Test(summary, a_user_s_function_is_never_taken_for_the_runtime_s)
{
    const struct view *view = view_of(
        load_text(
            "main.schedule;main.collectGarbage;myruntime.mallocgc;acme/runtime.mcall 1\n"
            "schedule;poll;select;sleep;freeze;mallocator 2\nrun (a.py:1);free (a.py:7);os.x (a.py:9) 4\n"),
        NULL);
    expect_figure(share(view, CATEGORY_PROGRAM), 7);
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        cr_expect(!is_library(view->profile, name_of(view, i)), "%s", name_of(view, i));
}

Test(summary, a_function_is_known_without_its_return_type_or_suffix)
{
    const struct view *view = view_of(load_text("main;void java.lang.Object.wait(long) 1\n"
                                                "main;java.lang.String com.acme.Page.render() 2\n"
                                                "main;sysmalloc.constprop.0 4\n"
                                                "main;non-virtual thunk to std::iostream::flush() 8\n"
                                                "main;block in malloc 16\n"),
                                      NULL);
    expect_figure(share(view, CATEGORY_WAITING), 1);
    expect_figure(share(view, CATEGORY_ALLOCATOR), 4);
    cr_expect(!is_library(view->profile, "java.lang.String com.acme.Page.render()"));
    cr_expect(is_library(view->profile, "non-virtual thunk to std::iostream::flush()"));
}

Test(summary, a_call_that_waits_is_no_waiting_in_cpu_time)
{
    const struct view *cpu =
        view_of(load_text("x 1 1.0: 5 cpu-clock:\n\t ffffffff81000000 ep_poll ([kernel.kallsyms])\n"
                          "\t 10 epoll_wait (/usr/lib/libc.so.6)\n\t 20 main (/x)\n\n"),
                NULL);
    expect_figure(share(cpu, CATEGORY_KERNEL), 5);
    expect_figure(
        share(view_of(load_text("#0  0x1 in epoll_wait () from /usr/lib/libc.so.6\n#1  0x2 in main ()\n"),
                      NULL),
              CATEGORY_WAITING),
        1);
}

Test(summary, a_thread_found_in_a_system_call_is_in_the_kernel)
{
    const struct view *view =
        view_of(load_text("Call graph:\n    9 Thread_1\n      9 main  (in mill) + 1  [0x1]\n"
                          "        6 __open  (in libsystem_kernel.dylib) + 1  [0x2]\n"
                          "        2 kevent  (in libsystem_kernel.dylib) + 1  [0x3]\n\n"),
                NULL);
    expect_figure(share(view, CATEGORY_KERNEL), 6);
    expect_figure(share(view, CATEGORY_WAITING), 2);
    expect_holds(report_of(view, "summary"), "running or blocked");
}

Test(summary, knows_each_language_s_libraries)
{
    const struct profile *profile = load_text(
        "void std::sort<int*>(int*, int*);int "
        "geo::area<std::string>(int);java.util.HashMap.get;com.acme.Shop.buy;"
        "dumps (/usr/lib/python3.11/json/a.py:1);php::strlen;GHC.Base.map;Main.fib;JS:~read node:fs:4:2 1\n");
    const char *const theirs[] = {"void std::sort<int*>(int*, int*)",
                                  "java.util.HashMap.get",
                                  "dumps",
                                  "php::strlen",
                                  "GHC.Base.map",
                                  "read"};
    const char *const mine[] = {"int geo::area<std::string>(int)", "com.acme.Shop.buy", "Main.fib"};
    for (size_t i = 0; i < COUNT_OF(theirs); i++)
        cr_expect(is_library(profile, theirs[i]), "%s", theirs[i]);
    for (size_t i = 0; i < COUNT_OF(mine); i++)
        cr_expect(!is_library(profile, mine[i]), "%s", mine[i]);
}

Test(summary, no_name_is_in_the_table_twice_or_too_long_to_be_found)
{
    struct dictionary seen = {0};
    for (size_t role = 1; role < role_count; role++) {
        for (struct text rest = text_of(roles[role].names); rest.length;) {
            const struct text name = text_head(rest, text_find_byte(rest, '|'));
            cr_expect_eq(dictionary_find(&seen, name), NO_ID, "%.*s", TEXT_ARGS(name));
            cr_expect(name.length > 2 && name.length < 64, "%.*s", TEXT_ARGS(name));
            dictionary_add(&seen, name);
            rest = text_from(rest, name.length + 1);
        }
    }
    dictionary_free(&seen);
}

Test(summary, explains_go_s_collector_and_names_who_feeds_it)
{
    const char *text = report_of(view_of(load_example("gc-bound.pb.gz"), NULL), "summary");
    expect_holds(text, "garbage collector 77%");
    expect_holds(text, "alloc_space");
    expect_holds(text, "48.0%  marking on idle processors");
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
    expect_lacks(text, "idle processors");
    expect_lacks(text, "most to blame");
    expect_holds(report_of(view_of(load_data("gprof/tru64-excerpt.txt"), NULL), "summary"),
                 "not in the file 67");
}
