/* C and C++, on Linux and macOS. Every runtime's own native code may be looked up here too. */
#include "core/runtimes/runtime.h"

/* clang-format off */
const char system_folders[] =
    "/usr/lib*|/lib/*|/lib32/*|/lib64/*|/usr/local/lib*|/usr/local/Cellar/*|/usr/local/opt/*|/opt/homebrew/*|"
    "/opt/rh/*|/nix/store/*|/gnu/store/*|/snap/*|*/conda/*|*conda3/*|*/miniforge3/*|*/site-packages/*|"
    "*/dist-packages/*|*/node_modules/*|*/gems/*|*/.conan*|*/vcpkg_installed/*|*/.rustup/*|*/jvm/*|*/jdk*|*/jre/*";

const char shared_libraries[] = "*.so|*.so.*|*.dylib|*.node|*.bundle";

const char system_binaries[] =
    "[vdso]|[vsyscall]|linux-vdso*|libc.so*|libc-2*|libc.musl*|ld-linux*|ld-musl*|ld-2.*|libpthread*|libm.so*|libm-2*|"
    "libdl.so*|librt.so*|libstdc++*|libc++*|libgcc_s*|libgomp*|libz.*|libssl*|libcrypto*|libtcmalloc*|libjemalloc*|"
    "libmimalloc*|libprofiler.*|libunwind*|libasan*|libtsan*|libgc.*|vgpreload_*|libcompiler_rt*|"
    "/System/*|libsystem_*|libSystem*|libdyld*|dyld|libdispatch*|libobjc*|libswift*|libxpc*|libcommonCrypto*|"
    "libcorecrypto*|libicucore*|libnetwork*|CoreFoundation|Foundation|AppKit|HIToolbox|HIServices|QuartzCore|"
    "CoreGraphics|CoreText|CoreServices|CoreAudio|CoreVideo|CoreSymbolication|CarbonCore|CFNetwork|SkyLight|caulk|"
    "IOKit|Metal|Security|SwiftUI|UIKitCore|WebKit|WebCore|JavaScriptCore|LaunchServices|AudioToolbox|"
    /* Interpreters of which no more is known. */
    "perl|perl5*|libperl*|lua5*|liblua*|luajit*|beam.smp|libR.*|bash|dash";

const char c_library_signs[] = "__libc_start_*|start_thread|_pthread_start|__GI_*|__clone*|clone3";

const char compiled_at_run_time[] = "perf-*|jitted-*|[jit]|[JIT]*|[anon*|anon|[unknown]|???|memfd:*";

static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER,
     "mcount|_mcount|__mcount|.__mcount|__mcount_internal|_mcount_private|moncount|_moncount|__fentry__|"
     "__cyg_profile_func_*|ProfileHandler::*|CpuProfiler::*", "the profiler's own work"},
    {CATEGORY_COLLECTOR,
     "GC_mark_*|GC_collect_*|GC_try_to_collect*|GC_gcollect|GC_stopped_mark|GC_reclaim_*|GC_finish_collection|"
     "GC_do_local_mark|GC_drain_mark_stack|module=libgc.*", "the Boehm collector"},
    {CATEGORY_COLLECTOR, "GC_help_marker|GC_mark_thread", "a thread of the Boehm collector", TRAIT_LOOP},
    {CATEGORY_ALLOCATOR,
     "malloc|calloc|realloc|free|cfree|posix_memalign|aligned_alloc|memalign|__libc_malloc*|__libc_calloc*|"
     "__libc_realloc|__libc_free|__GI___libc_malloc|__GI___libc_calloc|__GI___libc_free|__GI___libc_realloc|"
     "_int_malloc|_int_free*|_int_realloc|_int_memalign|malloc_consolidate|unlink_chunk|tcache_get*|tcache_put*|"
     "sysmalloc*|operator new*|operator delete*|tc_malloc|tc_free|tc_new*|tc_delete*|tcmalloc::*|je_malloc*|"
     "je_free|je_arena_*|je_tcache_*|_rjem_*|mi_malloc*|mi_free*|_mi_malloc*|malloc_zone_*|_malloc_zone_*|szone_*|"
     "_szone_*|nanov2_*|tiny_malloc_*|free_tiny|free_small|GC_malloc*|GC_generic_malloc*|"
     "module=libjemalloc*|module=libtcmalloc_minimal*|module=libmimalloc*|module=libsystem_malloc*",
     "allocating or freeing memory"},
    {CATEGORY_LOCKS,
     "pthread_mutex_lock|pthread_mutex_unlock|pthread_mutex_t*|__pthread_mutex_*|___pthread_mutex_*|"
     "__GI___pthread_mutex_*|_pthread_mutex_*|pthread_rwlock_*|__pthread_rwlock_*|___pthread_rwlock_*|pthread_spin_*|"
     "__lll_lock_*|__GI___lll_lock_*|__lll_unlock_*|lll_mutex_*|__psynch_mutex*|__psynch_rw_*|os_unfair_lock_*|"
     "_os_unfair_lock_*|OSSpinLock*|std::mutex::*|std::recursive_mutex::*|std::shared_mutex::*|std::__1::mutex::*|"
     "absl::Mutex::Lock*|absl::Mutex::Unlock*", "taking or releasing a lock"},
    {CATEGORY_WAITING,
     "pthread_cond_wait*|pthread_cond_timedwait*|pthread_cond_clockwait|__pthread_cond_wait*|___pthread_cond_wait|"
     "___pthread_cond_timedwait*|___pthread_cond_clockwait*|__pthread_cond_timedwait*|_pthread_cond_wait|"
     "__psynch_cvwait|pthread_join|_pthread_join|__pthread_clockjoin_ex|__futex_abstimed_wait*|"
     "__GI___futex_abstimed_wait*|sem_wait|sem_timedwait|__new_sem_wait*|semaphore_wait*|semaphore_timedwait*|"
     "__semwait_signal*|__ulock_wait*|std::condition_variable::wait*|std::thread::join*", "waiting for another thread"},
    {CATEGORY_WAITING,
     "nanosleep|__nanosleep|clock_nanosleep*|__clock_nanosleep|__GI___clock_nanosleep|__GI___nanosleep|usleep|"
     "mach_wait_until|__sigwait|__sigsuspend|__sigtimedwait|__libc_pause", "sleeping"},
    {CATEGORY_WAITING, "sleep|pause", "sleeping", TRAIT_EVERYDAY},
    {CATEGORY_WAITING,
     "epoll_wait|epoll_pwait*|__GI_epoll_*|__poll|__GI___poll|__select*|__GI___select|__pselect*|select$DARWIN_EXTSN*|"
     "kevent|kevent64|kevent_qos|kevent_id|mach_msg_trap|mach_msg2_trap|mach_msg_overwrite_trap|__accept|"
     "__libc_accept|__recvfrom|__libc_recv*|__wait4*|__GI___wait4|waitpid", "waiting for input or an event"},
    {CATEGORY_WAITING, "poll|ppoll|select|pselect|accept|accept4|wait|wait4|recv|recvfrom|recvmsg",
     "waiting for input or an event", TRAIT_EVERYDAY},
    {CATEGORY_WAITING, "__workq_kernreturn", "a pool thread with nothing to do"},
    {CATEGORY_KERNEL,
     "syscall|read|write|pread*|pwrite*|open|open64|close|stat|fstat|lstat|fsync|fdatasync|mmap|munmap|ioctl",
     "a system call", TRAIT_BY_CLOCK | TRAIT_EVERYDAY},
    {CATEGORY_KERNEL,
     "__GI___libc_read|__GI___libc_write|__libc_read|__libc_write|__libc_open64|module=libsystem_kernel*",
     "a system call", TRAIT_BY_CLOCK},
    {CATEGORY_PROGRAM, "memcpy|memmove|memset|__memcpy*|__memmove*|__memset*|_platform_mem*|_platform_bzero*",
     "copying or filling memory"},
    {CATEGORY_PROGRAM,
     "_start|__libc_start_*|(below main)|start_thread|clone3|__clone*|__GI___clone*|thread_start|_pthread_start|"
     "_pthread_body|start_wqthread|_pthread_wqthread", "the root of a thread's stack", TRAIT_GLUE},
    {CATEGORY_PROGRAM, "clone|start", "the root of a thread's stack", TRAIT_GLUE | TRAIT_EVERYDAY},
    {CATEGORY_PROGRAM, BROKEN_STACK, "callers lost for want of frame pointers", TRAIT_GLUE},
    {CATEGORY_PROGRAM, NOT_SAMPLED, "threads that ended too soon; raise --frequency", TRAIT_GLUE},
    {CATEGORY_PROGRAM, UNSAMPLED_RUNNING, "time between waits; add -e cpu-clock to see into it", TRAIT_GLUE},
    {CATEGORY_PROGRAM, "_dl_*|dl_main|do_lookup_x", "the dynamic linker"},
    {CATEGORY_PROGRAM, "__cxa_throw|_Unwind_*|__gxx_personality_v0", "throwing an exception"},
    {CATEGORY_PROGRAM,
     "__cxa_*|__GI_*|__libc_*|__str*|__mem*|__printf*|__vfprintf*|__vsnprintf*|__ieee754_*|__gthread_*|__pthread_*|"
     "__do_global_*|__tls_get_addr|__dynamic_cast|_IO_*|_M_*|_S_*|strlen|strcmp|strncmp|strchr|strcpy|strstr|strtod|"
     "strtol|memcmp|memchr|qsort|qsort_r|msort_with_tmp|printf|fprintf|snprintf|sprintf|vfprintf|fputs|fwrite|fread|"
     "objc_*|_dispatch_*|DYLD-STUB$$*"},

    /* What spindump and context switches say of a thread. */
    {CATEGORY_WAITING, "state=not running|state=blocked"},
    {0},
};

static const char standard[] =
    "std|__gnu_cxx|__cxxabiv1|__gnu_pbds|boost|absl|google|grpc|grpc_core|folly|fmt|spdlog|nlohmann|rapidjson|"
    "simdjson|YAML|toml|pugi|tinyxml2|Eigen|cv|tbb|oneapi|asio|re2|Poco|rocksdb|leveldb|testing|benchmark|Catch|"
    "doctest|pybind11|glm|ranges|gsl|tsl|ankerl|robin_hood|phmap|moodycamel|flatbuffers|capnp|kj|QtPrivate|"
    "tcmalloc|snappy|httplib|cereal|msgpack|cxxopts|CLI";
/* clang-format on */

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    const struct text scopes = parsed->parts.package;
    if (scopes.length == 0 || text_starts(scopes, "("))
        return text_of("");
    /* A language of which there is no other sign may have packages such as "net/http". */
    return text_holds(parsed->name, "::") ? first_scope(scopes) : scopes;
}

const struct runtime native_runtime = {
    .name = "the C library",
    .sources = "*.c|*.cc|*.cpp|*.cxx|*.h|*.hh|*.hpp|*.tcc|*.S",
    .signs = "std::__*|std::_*|std::vector<*|__gnu_cxx::*|operator new*",
    .roles = roles,
    .package = package,
    .library_paths =
        "/usr/include/*|/usr/local/include/*|/opt/homebrew/*|/nix/store/*|/build/glibc-*|*/sysdeps/*|"
        "*/third_party/*|*/third-party/*|*/thirdparty/*|*/3rdparty/*|*/vendor/*|*/_deps/*|"
        "*/.conan*|*/vcpkg*|external/*|third_party/*|vendor/*|sysdeps/*|nptl/*|./nptl/*|./malloc/*|"
        "./elf/*|./libio/*|./stdio-common/*|./stdlib/*|./csu/*|../csu/*",
    .neutral_paths = "*/include/c++/*|*-linux-gnu/bits/*|*/lib/gcc/*|*/lib/clang/*",
    .standard = standard,
};
