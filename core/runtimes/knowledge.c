#include "core/runtimes/knowledge.h"

/* clang-format off */
const struct role roles[] = {
    {RUNTIME_ANY, CATEGORY_PROGRAM, "", NULL},

    /* Go */
    {RUNTIME_GO, CATEGORY_PROFILER,
     "runtime/pprof.profileWriter|runtime/pprof.(*profileBuilder).*|runtime/pprof.(*Profile).WriteTo|"
     "runtime/pprof.StartCPUProfile|runtime/pprof.StopCPUProfile|runtime/pprof.writeHeap*|runtime.sigprof|"
     "runtime.profilealloc|runtime.mProf_Malloc|runtime.saveblockevent|runtime.traceAdvance|"
     "net/http/pprof.*", "the profiler's own work"},
    {RUNTIME_GO, CATEGORY_COLLECTOR, "runtime.gcBgMarkWorker*", "a collector thread that marks live objects"},
    {RUNTIME_GO, CATEGORY_COLLECTOR, "runtime.gcAssistAlloc*", "a goroutine made to help the collector as it allocates"},
    {RUNTIME_GO, CATEGORY_COLLECTOR, "runtime.gcDrainMarkWorkerIdle", "the collector, marking on an idle processor"},
    {RUNTIME_GO, CATEGORY_COLLECTOR, "runtime.gcDrain*", "the collector, working through objects to mark"},
    {RUNTIME_GO, CATEGORY_COLLECTOR,
     "runtime.scanobject|runtime.scanObject*|runtime.scanblock|runtime.scanSpan|runtime.greyobject|"
     "runtime.tryDeferToSpanScan|runtime.(*gcWork).*", "the collector, following pointers"},
    {RUNTIME_GO, CATEGORY_COLLECTOR, "runtime.markroot*|runtime.scanstack|runtime.scanframeworker",
     "the collector, scanning stacks and globals"},
    {RUNTIME_GO, CATEGORY_COLLECTOR, "runtime.GC", "a collection that the program asked for"},
    {RUNTIME_GO, CATEGORY_COLLECTOR,
     "runtime.gcStart*|runtime.gcMarkDone*|runtime.gcMarkTermination*|runtime.forcegchelper|runtime._GC",
     "the collector, starting or ending a cycle"},
    {RUNTIME_GO, CATEGORY_COLLECTOR,
     "runtime.bgsweep|runtime.sweepone|runtime.(*sweepLocked).sweep|runtime.(*mspan).sweep|"
     "runtime.(*mheap).reclaim*|runtime.deductSweepCredit|runtime.gosweepone*", "the collector, freeing dead objects"},
    {RUNTIME_GO, CATEGORY_COLLECTOR,
     "runtime.bgscavenge*|runtime.(*scavengerState).*|runtime.(*pageAlloc).scavenge*",
     "returning free memory to the system"},
    {RUNTIME_GO, CATEGORY_COLLECTOR, "runtime.gcWriteBarrier*|gcWriteBarrier|runtime.wbBufFlush*|runtime.bulkBarrierPreWrite*|"
     "runtime.wbMove|runtime.wbZero", "a write barrier: telling the collector of a changed pointer"},
    {RUNTIME_GO, CATEGORY_SCHEDULER, "runtime.schedule|runtime.findRunnable|runtime.findrunnable|runtime.stealWork",
     "the scheduler, looking for a goroutine to run"},
    {RUNTIME_GO, CATEGORY_SCHEDULER,
     "runtime.mcall|runtime.park_m|runtime.goschedImpl|runtime.gosched_m|runtime.gopreempt_m|runtime.goexit0|"
     "runtime.exitsyscall0|runtime.preemptPark", "a switch into the scheduler"},
    {RUNTIME_GO, CATEGORY_SCHEDULER, "runtime.wakep|runtime.startm|runtime.stopm|runtime.sysmon",
     "the scheduler, waking, parking or watching threads"},
    {RUNTIME_GO, CATEGORY_ALLOCATOR, "runtime.mallocgc*|runtime.newobject|runtime.newarray", "allocating on the heap"},
    {RUNTIME_GO, CATEGORY_LOCKS,
     "sync.(*Mutex).*|sync.(*RWMutex).*|internal/sync.(*Mutex).*|sync.runtime_SemacquireMutex|"
     "sync.runtime_SemacquireRWMutex*", "locking or unlocking a mutex"},
    {RUNTIME_GO, CATEGORY_LOCKS,
     "runtime.lock|runtime.lock2|runtime.lockWithRank|runtime.unlock|runtime.unlock2|runtime.unlockWithRank|"
     "runtime._LostContendedRuntimeLock", "a lock inside the runtime, such as a channel's"},
    {RUNTIME_GO, CATEGORY_WAITING,
     "runtime.gopark|runtime.chanrecv*|runtime.chansend*|runtime.selectgo|runtime.block|time.Sleep|"
     "sync.(*WaitGroup).Wait|sync.(*Cond).Wait|internal/poll.runtime_pollWait|runtime.notetsleepg|"
     "os/signal.signal_recv", "where a goroutine waits"},
    {RUNTIME_GO, CATEGORY_KERNEL,
     "syscall.Syscall*|syscall.RawSyscall*|syscall.syscall*|syscall.rawsyscall*|runtime/internal/syscall.Syscall6|"
     "internal/runtime/syscall.Syscall6|internal/runtime/syscall/linux.Syscall6", "a system call; the kernel's time lands here",
     TRAIT_SYSCALL_ENTRY},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.futex*|runtime.usleep|runtime.osyield|runtime.procyield*|runtime.notesleep",
     "a thread sleeping, waking or spinning"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.suspendG|runtime.preemptM|runtime.asyncPreempt*", "stopping a running goroutine"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.systemstack*", "a switch to the thread's own stack"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.morestack*|runtime.newstack|runtime.copystack", "growing a goroutine's stack"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.memmove|runtime.typedmemmove|runtime.duffcopy", "copying memory"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.memclr*|runtime.duffzero", "zeroing memory"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.growslice", "append, moving to a larger array"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.concatstring*|runtime.slicebytetostring|runtime.stringtoslicebyte", "building a string"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.map*|internal/runtime/maps.*|aeshashbody", "a map operation"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.cgocall|runtime._ExternalCode", "C code, called through cgo"},
    {RUNTIME_GO, CATEGORY_PROGRAM, "runtime.main|runtime.goexit", "the root of a goroutine's stack"},
    {RUNTIME_GO, CATEGORY_PROGRAM,
     "runtime.*|runtime/*|internal/*|sync.*|sync/*|syscall.*|os.*|os/*|io.*|io/*|bufio.*|bytes.*|strings.*|strconv.*|"
     "fmt.*|sort.*|slices.*|maps.*|math.*|math/*|time.*|context.*|errors.*|reflect.*|regexp.*|regexp/*|net.*|net/*|"
     "crypto.*|crypto/*|encoding/*|compress/*|container/*|database/sql*|hash/*|html/*|text/*|log.*|log/*|mime.*|mime/*|"
     "path.*|path/*|testing.*|unicode.*|unicode/*|unique.*|iter.*|cmp.*|archive/*|image/*|go/*|vendor/*|golang.org/x/*|"
     "type:*|type..*|memeqbody|cmpbody|indexbytebody|countbody|gogo|gosave_systemstack_switch", NULL},

    /* C, C++ and Rust, on Linux and macOS */
    {RUNTIME_C, CATEGORY_PROFILER,
     "mcount|_mcount|__mcount|.__mcount|__mcount_internal|_mcount_private|moncount|_moncount|__fentry__|"
     "__cyg_profile_func_*|ProfileHandler::*|CpuProfiler::*", "the profiler's own work"},
    {RUNTIME_C, CATEGORY_ALLOCATOR,
     "malloc|calloc|realloc|free|cfree|posix_memalign|aligned_alloc|memalign|__libc_malloc|__libc_calloc|"
     "__libc_realloc|__libc_free|__GI___libc_malloc|__GI___libc_free|__GI___libc_realloc|_int_malloc|_int_free*|"
     "_int_realloc|malloc_consolidate|sysmalloc|operator new*|operator delete*|tc_malloc|tc_free|tc_new*|tc_delete*|"
     "tcmalloc::*|je_malloc*|je_free|_rjem_*|mi_malloc|mi_free|malloc_zone_*|_malloc_zone_*|szone_*|_szone_*|nanov2_*|"
     "tiny_malloc_*|free_tiny|free_small|__rust_alloc*|__rust_dealloc|__rust_realloc|__rdl_*", "allocating or freeing memory"},
    {RUNTIME_C, CATEGORY_LOCKS,
     "pthread_mutex_lock|pthread_mutex_unlock|pthread_mutex_t*|__pthread_mutex_*|___pthread_mutex_*|__GI___pthread_mutex_*|"
     "_pthread_mutex_*|pthread_rwlock_*|__pthread_rwlock_*|___pthread_rwlock_*|pthread_spin_*|__lll_lock_*|__GI___lll_lock_*|"
     "__lll_unlock_*|__psynch_mutex*|__psynch_rw_*|os_unfair_lock_*|_os_unfair_lock_*|OSSpinLock*|std::mutex::*|"
     "std::__1::mutex::*|std::sync::mutex::*|std::sys::sync::mutex::*|parking_lot::raw_*", "taking or releasing a lock"},
    {RUNTIME_C, CATEGORY_WAITING,
     "pthread_cond_wait*|pthread_cond_timedwait*|pthread_cond_clockwait|__pthread_cond_wait*|___pthread_cond_*|"
     "__pthread_cond_timedwait*|_pthread_cond_wait|__psynch_cvwait|pthread_join|_pthread_join|__pthread_clockjoin_ex|"
     "__futex_abstimed_wait*|sem_wait|sem_timedwait|semaphore_wait*|semaphore_timedwait*|__semwait_signal*|__ulock_wait*|"
     "std::condition_variable::wait*|std::thread::join*", "waiting for another thread"},
    {RUNTIME_C, CATEGORY_WAITING,
     "nanosleep|__nanosleep|clock_nanosleep*|__clock_nanosleep|__GI___clock_nanosleep|__GI___nanosleep|usleep|"
     "mach_wait_until|__sigwait|__sigsuspend|__sigtimedwait|__libc_pause", "sleeping"},
    {RUNTIME_C, CATEGORY_WAITING,
     "epoll_wait|epoll_pwait*|__GI_epoll_*|__poll|__GI___poll|__select*|__GI___select|__pselect*|select$DARWIN_EXTSN*|"
     "kevent|kevent64|kevent_qos|kevent_id|mach_msg_trap|mach_msg2_trap|mach_msg_overwrite_trap|__accept|__libc_accept|"
     "__recvfrom|__libc_recv*|__wait4*|__GI___wait4|waitpid", "waiting for input or an event"},
    {RUNTIME_C, CATEGORY_WAITING, "__workq_kernreturn", "a pool thread with nothing to do"},
    {RUNTIME_SYSTEM, CATEGORY_WAITING, "poll|ppoll|select|pselect|sleep|pause|accept|accept4|wait|wait4|recv|recvfrom|recvmsg",
     "waiting for input or an event"},
    {RUNTIME_SYSTEM, CATEGORY_KERNEL,
     "syscall|read|write|pread*|pwrite*|open|open64|close|stat|fstat|lstat|fsync|fdatasync|mmap|munmap|ioctl|"
     "__GI___libc_read|__GI___libc_write|__libc_read|__libc_write|__libc_open64", "a system call", TRAIT_STUB},
    {RUNTIME_C, CATEGORY_KERNEL,
     "entry_SYSCALL_*|do_syscall_64|x64_sys_call|system_call_fastpath|el0_svc*|el0t_64_sync*|do_el0_svc|"
     "invoke_syscall*|unix_syscall*|hndl_unix_scall*", "the way into the kernel for a system call", TRAIT_SYSCALL_ENTRY},
    {RUNTIME_C, CATEGORY_KERNEL, "__x64_sys_*|__arm64_sys_*|__do_sys_*|__se_sys_*", "the kernel's side of a system call"},
    {RUNTIME_C, CATEGORY_KERNEL, "asm_exc_page_fault|exc_page_fault|do_user_addr_fault|handle_mm_fault|__handle_mm_fault",
     "a page fault: memory touched for the first time, or copied"},
    {RUNTIME_C, CATEGORY_KERNEL, "asm_sysvec_*|asm_common_interrupt|__do_softirq|handle_softirqs", "an interrupt"},
    {RUNTIME_KERNEL, CATEGORY_KERNEL, "schedule|__schedule|finish_task_switch*|try_to_wake_up", "the kernel, switching tasks"},
    {RUNTIME_KERNEL, CATEGORY_KERNEL, "_raw_spin_*|native_queued_spin_lock_slowpath|osq_lock", "a lock inside the kernel"},
    {RUNTIME_KERNEL, CATEGORY_KERNEL, "clear_page_*|copy_page*|copy_user_*|rep_movs_alternative|_copy_to_*|_copy_from_*",
     "the kernel, zeroing or copying memory"},
    {RUNTIME_KERNEL, CATEGORY_WAITING, "do_idle|cpu_idle|cpu_startup_entry|default_idle*|native_safe_halt|intel_idle*|machine_idle",
     "a processor with nothing to do", TRAIT_IDLE},
    {RUNTIME_C, CATEGORY_PROGRAM, "memcpy*|memmove*|memset*|__memcpy*|__memmove*|__memset*|_platform_mem*|_platform_bzero*",
     "copying or filling memory"},
    {RUNTIME_C, CATEGORY_PROGRAM, "_start|__libc_start_*|start_thread|clone|clone3|__clone*|__GI___clone*|thread_start|"
     "_pthread_start|_pthread_body|start_wqthread|_pthread_wqthread", "the root of a thread's stack"},
    {RUNTIME_C, CATEGORY_PROGRAM, "_dl_*|dl_main|do_lookup_x", "the dynamic linker"},
    {RUNTIME_C, CATEGORY_PROGRAM, "__cxa_throw|_Unwind_*|__gxx_personality_v0", "throwing an exception"},
    {RUNTIME_C, CATEGORY_PROGRAM,
     "std::*|__gnu_cxx::*|__cxa_*|__GI_*|__libc_*|__str*|__mem*|_IO_*|boost::*|absl::*|core::*|alloc::*|hashbrown::*|<std::*|"
     "<&std::*|<&mut std::*|<core::*|<alloc::*|strlen|strcmp|strncmp|strchr|strcpy|memcmp|memchr|qsort*|printf|fprintf|snprintf|vfprintf|"
     "objc_*|_dispatch_*|(below main)", NULL},

    /* The JVM */
    {RUNTIME_JVM, CATEGORY_COLLECTOR,
     "ConcurrentGCThread::run*|GCTaskThread::run*|VM_G1*|VM_ParallelGC*|VM_GenCollect*|VM_GC*|G1ConcurrentMark*|G1CM*|"
     "G1ConcurrentRefine*|G1Evacuate*|G1ParScan*|G1ParEvacuate*|G1ParTask::*|G1YoungCollector::*|G1FullCollector::*|G1FullGC*|"
     "G1RebuildRemSet*|G1RemSet::*|G1BatchedTask::*|G1BatchedGangTask::*|PSScavenge::*|PSParallelCompact::*|PSPromotionManager::*|"
     "ScavengeRootsTask::*|DefNewGeneration::collect*|GenMarkSweep::*|ZMark*|ZRelocate*|ZDriver*|ShenandoahConcurrent*|"
     "java.lang.System.gc|java/lang/System.gc", "the JVM's collector"},
    {RUNTIME_JVM, CATEGORY_ALLOCATOR, "MemAllocator::*|OptoRuntime::new_*|InstanceKlass::allocate_*", "allocating on the heap"},
    {RUNTIME_JVM, CATEGORY_LOCKS,
     "ObjectMonitor::enter*|ObjectMonitor::EnterI*|ObjectMonitor::exit*|ObjectMonitor::TrySpin*|"
     "java.util.concurrent.locks.Reentrant*|java/util/concurrent/locks/Reentrant*|java.util.concurrent.locks.StampedLock*",
     "taking or releasing a lock"},
    {RUNTIME_JVM, CATEGORY_WAITING,
     "java.lang.Object.wait*|java/lang/Object.wait*|java.lang.Thread.sleep*|java/lang/Thread.sleep*|"
     "jdk.internal.misc.Unsafe.park|jdk/internal/misc/Unsafe.park|sun.misc.Unsafe.park|sun.nio.ch.EPoll.wait|"
     "sun.nio.ch.Net.accept|sun.nio.ch.Net.poll|java.lang.ref.Reference.waitForReferencePendingList", "where a thread waits"},
    {RUNTIME_JVM, CATEGORY_PROGRAM, "CompileBroker::*|C2Compiler::*|Compile::*", "the JIT compiler"},
    {RUNTIME_JVM, CATEGORY_PROGRAM, "Interpreter", "bytecode that is not yet compiled"},
    {RUNTIME_JVM, CATEGORY_PROGRAM,
     "java.*|java/*|Ljava/*|javax.*|javax/*|jdk.*|jdk/*|Ljdk/*|sun.*|sun/*|Lsun/*|com.sun.*|com/sun/*|kotlin.*|kotlin/*|scala.*|"
     "scala/*|JavaCalls::*|JavaThread::*|JavaMain|call_stub|no_Java_frame|unknown_Java|not_walkable_*", NULL},

    /* Guile */
    {RUNTIME_GUILE, CATEGORY_PROFILER, "profile-signal-handler|count-call|sample-stack-procs", "statprof, taking a sample"},
    {RUNTIME_GUILE, CATEGORY_COLLECTOR, "%after-gc-thunk", "run after each collection; the collector's time lands here"},
    {RUNTIME_C, CATEGORY_COLLECTOR, "GC_mark_*|GC_collect_*|GC_try_to_collect*|GC_gcollect|GC_stopped_mark|GC_reclaim_*|"
     "GC_finish_collection|GC_help_marker", "the Boehm collector"},
    {RUNTIME_C, CATEGORY_ALLOCATOR, "GC_malloc*|GC_generic_malloc*|scm_gc_malloc*", "allocating on the heap"},
    {RUNTIME_C, CATEGORY_PROGRAM, "vm_regular_engine|vm_debug_engine|scm_*", "Guile's virtual machine"},

    /* Node and Chrome */
    {RUNTIME_NODE, CATEGORY_COLLECTOR,
     "(garbage collector)|v8::internal::Heap::CollectGarbage*|v8::internal::Scavenger*|v8::internal::MarkCompactCollector::*|"
     "v8::internal::ConcurrentMarking::*|v8::internal::IncrementalMarking::*|v8::internal::Sweeper::*", "V8's collector"},
    {RUNTIME_NODE, CATEGORY_WAITING, "(idle)", "the event loop, with nothing to do", TRAIT_IDLE},
    {RUNTIME_NODE, CATEGORY_PROGRAM, "(program)", "native code outside any JavaScript function"},
    {RUNTIME_NODE, CATEGORY_PROGRAM, "v8::*|node::*|uv_run|uv__*|Builtin:*|Builtins_*|BytecodeHandler:*|RegExp:*", NULL},

    /* Python */
    {RUNTIME_PYTHON, CATEGORY_PROFILER, "<method 'disable' of '_lsprof.Profiler' objects>", "the profiler's own work"},
    {RUNTIME_PYTHON, CATEGORY_COLLECTOR, "<built-in method gc.collect>|gc_collect_main|_PyGC_Collect*|_PyObject_GC_Collect*",
     "Python's cycle collector"},
    {RUNTIME_PYTHON, CATEGORY_ALLOCATOR, "_PyObject_Malloc|_PyObject_Free|PyObject_Malloc|PyObject_Free", "allocating or freeing memory"},
    {RUNTIME_PYTHON, CATEGORY_LOCKS, "take_gil|<method 'acquire' of '_thread.*", "waiting for a lock, or for the interpreter's"},
    {RUNTIME_PYTHON, CATEGORY_WAITING,
     "<built-in method time.sleep>|<built-in method select.select>|<method 'poll' of 'select.*|<method 'control' of 'select.*|"
     "<built-in method posix.waitpid>|<method 'recv*|<method '_accept' of *", "where the program waits"},
    {RUNTIME_PYTHON, CATEGORY_PROGRAM, "_PyEval_EvalFrame*", "Python's interpreter loop"},
    {RUNTIME_PYTHON, CATEGORY_PROGRAM, "<built-in *|<method '*|<function *|_Py*|PyObject_*|PyEval_*|Py_*|PyRun_*", NULL},

    /* PHP */
    {RUNTIME_PHP, CATEGORY_COLLECTOR, "php::gc_collect_cycles|zend_gc_collect_cycles", "PHP's cycle collector"},
    {RUNTIME_PHP, CATEGORY_LOCKS, "php::flock|php::sem_acquire", "waiting for a lock"},
    {RUNTIME_PHP, CATEGORY_WAITING,
     "php::sleep|php::usleep|php::time_nanosleep|php::stream_select|php::curl_exec|php::curl_multi_select|php::mysql_query|"
     "php::mysqli_query|php::mysqli->query|php::pg_query|php::PDO->query|php::PDO->exec|php::PDOStatement->execute",
     "waiting for a timer or a server"},
    {RUNTIME_PHP, CATEGORY_PROGRAM, "php::*|zend_*|execute_ex", "built into PHP"},

    /* GHC */
    {RUNTIME_GHC, CATEGORY_PROFILER, "PROFILING.OVERHEAD_of", "the profiler's own work"},
    {RUNTIME_GHC, CATEGORY_COLLECTOR, "GC.GC|GarbageCollect", "GHC's collector"},
    {RUNTIME_GHC, CATEGORY_WAITING, "IDLE.IDLE", "the runtime, with nothing to run", TRAIT_IDLE},
    {RUNTIME_GHC, CATEGORY_PROGRAM, "MAIN.MAIN|MAIN.DONT_CARE|SYSTEM.SYSTEM|SYSTEM.PINNED", "the runtime's own cost centre"},
    {RUNTIME_GHC, CATEGORY_PROGRAM, "GHC.*|Data.*|Control.*|System.*|Text.*|Foreign.*|Numeric.*|stg_*", NULL},
};

const struct advice advice[] = {
    {RUNTIME_GUILE, CATEGORY_PROFILER,
     "This is statprof's own signal handler, not your program. Leave it out, and sample less often (a lower #:hz) to shrink it."},
    {RUNTIME_ANY, CATEGORY_PROFILER, "This is the cost of measuring, which a normal run does not pay. Leave it out when you judge the rest."},
    {RUNTIME_GO, CATEGORY_COLLECTOR,
     "Go is finding and freeing unused memory, which costs more the faster the program allocates. Take a heap profile and "
     "look at alloc_space to see who does. A higher GOGC trades memory for this time; even with GOGC=off, runtime.GC() or "
     "a memory limit still runs it."},
    {RUNTIME_JVM, CATEGORY_COLLECTOR,
     "The JVM is finding and freeing unused objects. Take an allocation profile to see who makes them, and check with "
     "-Xlog:gc whether the heap is too small."},
    {RUNTIME_NODE, CATEGORY_COLLECTOR,
     "V8 is finding and freeing unused objects. Run node --heap-prof to see who makes them; a larger --max-semi-space-size "
     "helps with short-lived ones."},
    {RUNTIME_GUILE, CATEGORY_COLLECTOR, "Guile is finding and freeing unused objects. Run gcprof to see who makes them."},
    {RUNTIME_PYTHON, CATEGORY_COLLECTOR,
     "Python is looking for cycles among container objects. tracemalloc shows who makes them, and gc.set_threshold spaces "
     "the collections out."},
    {RUNTIME_GHC, CATEGORY_COLLECTOR,
     "GHC is copying live data. The alloc metric shows who allocates, and a larger +RTS -A collects less often."},
    {RUNTIME_ANY, CATEGORY_COLLECTOR, "The runtime is finding and freeing unused memory. Allocating less is what shrinks it."},
    {RUNTIME_ANY, CATEGORY_SCHEDULER,
     "The runtime is switching between goroutines, and looking for one to run. It grows when they block and wake often, or "
     "when processors have little to do. An execution trace (go tool trace) shows why."},
    {RUNTIME_GO, CATEGORY_ALLOCATOR,
     "This is the cost of allocating, apart from collecting. Reuse buffers and size slices ahead; a heap profile's "
     "alloc_objects shows where."},
    {RUNTIME_ANY, CATEGORY_ALLOCATOR,
     "This is the cost of allocating and freeing memory. Reuse objects or reserve room ahead, in the callers most to blame."},
    {RUNTIME_ANY, CATEGORY_LOCKS,
     "This goes to taking, releasing or waiting for locks. Hold them for less long, take them less often, or split the "
     "data that they guard."},
    {RUNTIME_ANY, CATEGORY_WAITING,
     "These threads were asleep or blocked, and used no processor. That is normal for idle ones: drop this category to see "
     "the work, unless a wait is what you are chasing."},
    {RUNTIME_SYSTEM, CATEGORY_KERNEL,
     "These threads were inside system calls, running or blocked: the profile cannot tell which. Fewer, larger "
     "calls shrink it, unless they wait for a disk or for input."},
    {RUNTIME_ANY, CATEGORY_KERNEL,
     "This is system time: system calls, page faults and interrupts, done on the program's behalf. Fewer, larger calls "
     "usually shrink it."},
    {RUNTIME_ANY, CATEGORY_PROGRAM, "This is the program's own code and the libraries that it calls."},
};

const struct detail details[] = {
    {CATEGORY_COLLECTOR, "runtime.gcDrainMarkWorkerIdle", "marking on idle processors, which had nothing else to do"},
    {CATEGORY_COLLECTOR, "runtime.gcAssistAlloc", "assists, which held up the goroutines that were allocating"},
    {CATEGORY_COLLECTOR, "runtime.GC", "collections that the program asked for"},
};

const char system_call_library[] = "libsystem_kernel";

const char *const system_paths[] = {
    "/usr/lib", "/lib/x86_64-", "/lib/aarch64-", "/lib64/", "/System/Library/", "libc.so", "libc-2", "ld-linux", "ld-musl",
    "libpthread", "libm.so", "libstdc++", "libc++", "libgcc_s", "libsystem_", "libSystem", "libdyld", "libdispatch", "libobjc",
    "[vdso]", "../sysdeps/", "./nptl/", "./malloc/", "./elf/", "../csu/", "/build/glibc-", NULL,
};

const char *const library_paths[] = {
    "/usr/include/", "/usr/local/lib/", "/usr/local/go/", "/pkg/mod/", "@v0.", "@v1.", "@v2.", "@v3.", "@v4.", "@v5.", "/vendor/",
    "/rustc/", "/.cargo/registry/", "libjvm", "libjava", "libjli", "libguile", "libgc.", "libpython", "ice-9/", "srfi/",
    "system/vm/", "system/base/", "system/repl/", "language/tree-il", "statprof.scm", "node:", "node_modules/", "/lib/python",
    "site-packages/", "dist-packages/", "<frozen ", "php:internal", "CoreFoundation", "Foundation", "AppKit", "HIToolbox",
    "dyld", "QuartzCore", "CoreGraphics", "CFNetwork", "SkyLight", "libswift", "libxpc", "caulk", NULL,
};
/* clang-format on */

const size_t role_count = sizeof roles / sizeof *roles;
const size_t advice_count = sizeof advice / sizeof *advice;
const size_t detail_count = sizeof details / sizeof *details;
