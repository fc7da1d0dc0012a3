#include "core/runtimes/runtime.h"
#include "tests/support/views.h"

static double share(const struct view *view, enum category category)
{
    return view_category(view, category).on[AFTER];
}

static void expect_category(const char *stack, enum category category)
{
    const struct view *view = view_of(load_text(format_string("%s 5\n", stack)), NULL);
    cr_expect_eq(share(view, category), 5, "%s is not %s", stack, category_name(category));
}

Test(verdict, a_sample_belongs_to_the_first_category_of_its_frames)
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

Test(verdict, a_user_s_function_is_never_taken_for_the_runtime_s)
{
    const char *const stacks[] = {
        "main.main;main.schedule;main.collectGarbage;myruntime.mallocgc;acme/runtime.mcall",
        "schedule;poll;select;sleep;freeze;mallocator", "run (a.py:1);free (a.py:7);os.x (a.py:9)"};
    for (size_t nth = 0; nth < COUNT_OF(stacks); nth++) {
        const struct view *view = view_of(load_text(format_string("%s 7\n", stacks[nth])), NULL);
        expect_figure(share(view, CATEGORY_PROGRAM), 7);
        for (uint32_t i = 0; i < view->profile->functions.count; i++)
            cr_expect(view_is_mine(view, i), "%s", name_of(view, i));
    }
}

Test(verdict, a_function_is_known_without_its_return_type_or_suffix)
{
    expect_category("Interpreter;JavaCalls::call;void java.lang.Object.wait(long)", CATEGORY_WAITING);
    expect_category("main;sysmalloc.constprop.0", CATEGORY_ALLOCATOR);
    expect_category("main;malloc@plt", CATEGORY_ALLOCATOR);
}

Test(verdict, a_call_that_waits_is_no_waiting_in_cpu_time)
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

Test(verdict, a_thread_found_in_a_system_call_is_in_the_kernel)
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

Test(verdict, knows_each_runtime_by_its_names)
{
    static const struct {
        const char *stack;
        enum category category;
    } cases[] = {
        {"java_start(Thread*);CompileBroker::compiler_thread_loop();malloc", CATEGORY_COMPILER},
        {"VMThread::run;VM_SerialCollectForAllocation::doit;0x12", CATEGORY_COLLECTOR},
        {"java/lang/Thread.run;java/util/concurrent/locks/ReentrantLock.lock", CATEGORY_LOCKS},
        {"main;<std::sys::sync::mutex::futex::Mutex>::lock_contended", CATEGORY_LOCKS},
        {"main;std::sync::mutex::Mutex<T>::lock", CATEGORY_LOCKS},
        {"main;cart::fill;__rustc::__rust_alloc", CATEGORY_ALLOCATOR},
        {"_PyEval_EvalFrameDefault;dict_traverse", CATEGORY_COLLECTOR},
        {"run (app.py:3);wait (threading.py:320)", CATEGORY_WAITING},
        {"node::Start;v8::internal::compiler::PipelineImpl::OptimizeGraph", CATEGORY_COMPILER},
        {"(garbage collection);(sweeping)", CATEGORY_COLLECTOR},
        {"<main>;Shop#notify;Kernel#sleep", CATEGORY_WAITING},
        {"run - /srv/a.rb:3;sleep [c function] - (unknown)", CATEGORY_WAITING},
        {"{main};php::usleep", CATEGORY_WAITING},
        {"Shop!Shop.Cart.Add();System.Private.CoreLib.il!System.Threading.Monitor.Enter(object)",
         CATEGORY_LOCKS},
        {"coreclr_execute_assembly;void [System.Private.CoreLib] "
         "System.Threading.Thread::Sleep(int32)[Tier1]",
         CATEGORY_WAITING},
        {"stg_gc_noregs;scheduleDoGC;evacuate", CATEGORY_COLLECTOR},
        {"vm_regular_engine;scm_jit_compute_mcode", CATEGORY_COMPILER},
        {"main;entry_SYSCALL_64_after_hwframe;vfs_read", CATEGORY_KERNEL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_category(cases[i].stack, cases[i].category);
}

Test(verdict, the_tiers_of_a_dotnet_method_are_one_function)
{
    const struct view *view =
        view_of(load_text("main;bool [Shop] Shop.App::Valid(string)[QuickJitted] 2\n"
                          "main;bool [Shop] Shop.App::Valid(string)[OptimizedTier1] 3\n"),
                NULL);
    expect_figure(self_of(view, "bool [Shop] Shop.App::Valid(string)"), 5);
}

Test(verdict, python_s_stubs_for_perf_are_its_functions)
{
    const struct view *view =
        view_of(load_text("Py_RunMain;py::Cart.add:/srv/shop/cart.py;_PyEval_EvalFrameDefault;py::loads:/usr/"
                          "lib/python3.12/"
                          "json/__init__.py;py::detail::cast 4\n"),
                NULL);
    expect_figure(self_of(view, "Cart.add"), 0);
    expect_figure(self_of(view, "loads"), 0);
    expect_figure(self_of(view, "py::detail::cast"), 4);
}

Test(verdict, one_runtime_s_names_mean_nothing_in_another)
{
    expect_category("main;tree_traverse", CATEGORY_PROGRAM);
    expect_category("main;Compile::run;Compiler::compile_method", CATEGORY_PROGRAM);
    expect_category("main;gc_mark_roots;evacuate", CATEGORY_PROGRAM);
    expect_category("<module> (/srv/app.py:1);wait (/srv/threading.py:2)", CATEGORY_PROGRAM);
}

Test(verdict, a_collector_s_thread_that_waits_for_work_is_waiting)
{
    expect_category("java_start;ConcurrentGCThread::run;Monitor::wait;pthread_cond_wait", CATEGORY_WAITING);
    expect_category("java_start;ConcurrentGCThread::run;0x12", CATEGORY_COLLECTOR);
    expect_category("runtime.gcBgMarkWorker;runtime.gopark", CATEGORY_WAITING);
}

Test(verdict, a_thread_s_name_tells_where_its_stack_does_not)
{
    const struct view *view =
        view_of(load_text("C2 CompilerThre 7 1.0: 3 cpu-clock:\n\t 10 [unknown] (/opt/jdk/lib/libjvm.so)\n\n"
                          "GC Thread#0 8 2.0: 4 cpu-clock:\n\t 20 [unknown] (/opt/jdk/lib/libjvm.so)\n\n"),
                NULL);
    expect_figure(share(view, CATEGORY_COMPILER), 3);
    expect_figure(share(view, CATEGORY_COLLECTOR), 4);
}

static const char *goroutine(const char *state, const char *function)
{
    return format_string("goroutine 1 [%s]:\n%s()\n\t/src/a.go:3 +0x1\n\n", state, function);
}

Test(verdict, a_stated_state_decides)
{
    const struct view *view = view_of(
        load_text(format_string("%s%s%s%s", goroutine("chan send, 3 minutes", "main.a"),
                                goroutine("sync.Mutex.Lock", "main.b"), goroutine("runnable", "time.Sleep"),
                                goroutine("GC worker (idle)", "runtime.gcDrain"))),
        NULL);
    expect_figure(share(view, CATEGORY_WAITING), 2);
    expect_figure(share(view, CATEGORY_LOCKS), 1);
    expect_figure(share(view, CATEGORY_PROGRAM), 1);
}

Test(verdict, a_java_thread_is_blocked_by_its_state_and_reads_a_socket_by_its_stack)
{
    const struct view *view =
        view_of(load_text("\"a\" #1 prio=5 tid=0x1\n   java.lang.Thread.State: BLOCKED (on object "
                          "monitor)\n\tat a.B.c(B.java:1)\n\n"
                          "\"b\" #2 prio=5 tid=0x2\n   java.lang.Thread.State: RUNNABLE\n"
                          "\tat sun.nio.ch.SocketDispatcher.read0(java.base@17/Native Method)\n\n"),
                NULL);
    expect_figure(share(view, CATEGORY_LOCKS), 1);
    expect_figure(share(view, CATEGORY_WAITING), 1);
}

Test(verdict, goroutines_as_text_wait_by_the_addresses_that_have_no_names)
{
    const struct view *view =
        view_of(load_text("goroutine profile: total 15\n"
                          "8 @ 0x11 0x12 0x13 0x21 0x9\n#\t0x20\tmain.send+0x1\t/a.go:1\n\n"
                          "4 @ 0x11 0x14 0x31 0x9\n#\t0x30\tmain.choose+0x1\t/a.go:2\n\n"
                          "2 @ 0x15 0x16 0x41 0x9\n#\t0x40\tmain.spin+0x1\t/a.go:3\n\n"
                          "1 @ 0x51 0x9\n#\t0x50\tmain.run+0x1\t/a.go:4\n\n"),
                NULL);
    expect_figure(share(view, CATEGORY_WAITING), 12);
    expect_figure(share(view, CATEGORY_PROGRAM), 3);
}

Test(verdict, spindump_s_threads_wait_unless_they_are_marked_as_running)
{
    const char *report =
        "Process: a [1]\n\n  Thread 0x1    7 samples (1-7)    priority 31\n"
        "  7  main + 1 (a + 1) [0x1]\n   *5  0x2 + 1 (kernel + 2) [0x2]\n    2  spin + 1 (a + 3) [0x3]%s\n\n";
    const struct view *marked = view_of(load_text(format_string(report, " (running)")), "samples");
    expect_figure(share(marked, CATEGORY_WAITING), 5);
    expect_figure(share(marked, CATEGORY_PROGRAM), 2);
    expect_figure(share(view_of(load_text(format_string(report, "")), "samples"), CATEGORY_KERNEL), 5);
}

Test(verdict, a_count_of_samples_has_the_categories_of_its_time)
{
    const struct profile *profile = load_example("gc-bound.pb.gz");
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        expect_figure(share(view_of(profile, "samples"), category) * 1e7,
                      share(view_of(profile, "cpu"), category));
}

Test(verdict, no_name_is_in_a_runtime_s_roles_twice)
{
    for (enum runtime_id id = 0; id < RUNTIMES; id++) {
        struct dictionary seen = {0};
        for (const struct role *role = runtimes[id]->roles; role->names; role++) {
            for (struct text rest = text_of(role->names); rest.length;) {
                const struct text name = text_head(rest, text_find_byte(rest, '|'));
                cr_expect_eq(dictionary_find(&seen, name), NO_ID, "%.*s", TEXT_ARGS(name));
                dictionary_add(&seen, name);
                rest = text_from(rest, name.length + 1);
            }
        }
        dictionary_free(&seen);
    }
}
