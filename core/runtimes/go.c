#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER,
     "runtime/pprof.(*profileBuilder).*|runtime/pprof.(*Profile).WriteTo|runtime/pprof.StartCPUProfile|"
     "runtime/pprof.StopCPUProfile|runtime/pprof.writeHeap*|runtime.sigprof|runtime.profilealloc|"
     "runtime.mProf_Malloc|runtime.saveblockevent|runtime.traceAdvance", "the profiler's own work"},
    {CATEGORY_PROFILER, "runtime/pprof.profileWriter|net/http/pprof.*", "the profiler's own work", TRAIT_LOOP},

    {CATEGORY_COLLECTOR, "runtime.gcBgMarkWorker", "a collector thread that marks live objects", TRAIT_LOOP},
    {CATEGORY_COLLECTOR, "runtime.gcBgMarkWorker.*", "a collector thread that marks live objects"},
    {CATEGORY_COLLECTOR, "runtime.gcAssistAlloc", "assists: a goroutine made to help the collector as it allocates",
     TRAIT_PART},
    {CATEGORY_COLLECTOR, "runtime.gcAssistAlloc1|runtime.gcAssistAlloc.*", "a goroutine helping the collector"},
    {CATEGORY_COLLECTOR, "runtime.gcDrainMarkWorkerIdle", "marking on processors that had nothing else to do",
     TRAIT_PART},
    {CATEGORY_COLLECTOR, "runtime.gcDrain*", "the collector, working through objects to mark"},
    {CATEGORY_COLLECTOR,
     "runtime.scanobject|runtime.scanObject*|runtime.scanblock|runtime.scanSpan|runtime.greyobject|"
     "runtime.tryDeferToSpanScan|runtime.(*gcWork).*", "the collector, following pointers"},
    {CATEGORY_COLLECTOR, "runtime.markroot*|runtime.scanstack|runtime.scanframeworker",
     "the collector, scanning stacks and globals"},
    {CATEGORY_COLLECTOR, "runtime.GC", "collections that the program asked for", TRAIT_PART},
    {CATEGORY_COLLECTOR, "runtime.gcStart*|runtime.gcMarkDone*|runtime.gcMarkTermination*|runtime._GC",
     "the collector, starting or ending a cycle"},
    {CATEGORY_COLLECTOR, "runtime.forcegchelper", "the collector, starting a cycle", TRAIT_LOOP},
    {CATEGORY_COLLECTOR, "runtime.bgsweep", "the collector, freeing dead objects", TRAIT_LOOP},
    {CATEGORY_COLLECTOR,
     "runtime.sweepone|runtime.(*sweepLocked).sweep|runtime.(*mspan).sweep|runtime.(*mheap).reclaim*|"
     "runtime.deductSweepCredit|runtime.gosweepone*", "the collector, freeing dead objects"},
    {CATEGORY_COLLECTOR, "runtime.bgscavenge*|runtime.(*scavengerState).*|runtime.(*pageAlloc).scavenge*",
     "returning free memory to the system", TRAIT_LOOP},
    {CATEGORY_COLLECTOR,
     "runtime.gcWriteBarrier*|gcWriteBarrier|runtime.wbBufFlush*|runtime.bulkBarrierPreWrite*|runtime.wbMove|"
     "runtime.wbZero", "a write barrier: telling the collector of a changed pointer"},

    {CATEGORY_SCHEDULER, "runtime.schedule|runtime.findRunnable|runtime.findrunnable|runtime.stealWork",
     "the scheduler, looking for a goroutine to run"},
    {CATEGORY_SCHEDULER,
     "runtime.mcall|runtime.park_m|runtime.goschedImpl|runtime.gosched_m|runtime.gopreempt_m|runtime.goexit0|"
     "runtime.exitsyscall0|runtime.preemptPark", "a switch into the scheduler"},
    {CATEGORY_SCHEDULER, "runtime.wakep|runtime.startm|runtime.stopm|runtime.sysmon",
     "the scheduler, waking, parking or watching threads"},

    {CATEGORY_ALLOCATOR, "runtime.mallocgc*|runtime.newobject|runtime.newarray", "allocating on the heap"},

    {CATEGORY_LOCKS,
     "sync.(*Mutex).*|sync.(*RWMutex).*|internal/sync.(*Mutex).*|sync.runtime_SemacquireMutex|"
     "sync.runtime_SemacquireRWMutex*", "locking or unlocking a mutex"},
    {CATEGORY_LOCKS,
     "runtime.lock|runtime.lock2|runtime.lockWithRank|runtime.unlock|runtime.unlock2|runtime.unlockWithRank",
     "a lock inside the runtime", TRAIT_INNER_LOCK},
    {CATEGORY_LOCKS, "runtime._LostContendedRuntimeLock", "a lock inside the runtime, with no stack"},

    {CATEGORY_WAITING, "runtime.gopark|runtime.goparkunlock|runtime.notetsleepg", "where a goroutine waits", TRAIT_GLUE},
    /* A goroutine that is in one of these may well be running. */
    {CATEGORY_WAITING, "runtime.chansend*|runtime.selectnbsend", "a channel send", TRAIT_BY_CLOCK | TRAIT_OPERATION},
    {CATEGORY_WAITING, "runtime.chanrecv*|runtime.selectnbrecv", "a channel receive", TRAIT_BY_CLOCK | TRAIT_OPERATION},
    {CATEGORY_WAITING, "runtime.selectgo|runtime.block", "a select", TRAIT_BY_CLOCK | TRAIT_OPERATION},
    {CATEGORY_WAITING, "time.Sleep", "a sleep", TRAIT_BY_CLOCK | TRAIT_OPERATION},
    {CATEGORY_WAITING, "sync.(*WaitGroup).Wait", "a wait for a WaitGroup", TRAIT_BY_CLOCK | TRAIT_OPERATION},
    {CATEGORY_WAITING, "sync.(*Cond).Wait", "a wait for a condition", TRAIT_BY_CLOCK | TRAIT_OPERATION},
    {CATEGORY_WAITING, "internal/poll.runtime_pollWait", "a wait for input or output", TRAIT_BY_CLOCK | TRAIT_OPERATION},
    {CATEGORY_WAITING, "os/signal.signal_recv", "a wait for a signal", TRAIT_BY_CLOCK},
    {CATEGORY_PROGRAM, "runtime.closechan", "closing a channel", TRAIT_OPERATION},
    {CATEGORY_PROGRAM, "runtime.chanparkcommit|runtime.selparkcommit", "going to sleep on a channel", TRAIT_OPERATION},
    {CATEGORY_PROGRAM, "runtime.semacquire*|runtime.semrelease*", "a semaphore of package sync", TRAIT_OPERATION},
    {CATEGORY_PROGRAM, "runtime.(*timer).*|runtime.(*timers).*", "setting or running a timer", TRAIT_OPERATION},
    {CATEGORY_PROGRAM, "runtime.newproc*", "starting a goroutine", TRAIT_OPERATION},
    {CATEGORY_PROGRAM, "runtime.(*mheap).alloc*|runtime.(*mheap).free*", "growing or shrinking the heap",
     TRAIT_OPERATION},

    {CATEGORY_KERNEL,
     "syscall.Syscall*|syscall.RawSyscall*|syscall.syscall*|syscall.rawsyscall*|runtime/internal/syscall.Syscall6|"
     "internal/runtime/syscall.Syscall6|internal/runtime/syscall/linux.Syscall6",
     "a system call; the kernel's time lands here", TRAIT_GLUE},

    {CATEGORY_PROGRAM, "runtime.futex*|runtime.usleep|runtime.osyield|runtime.procyield*|runtime.notesleep",
     "a thread sleeping, waking or spinning"},
    {CATEGORY_PROGRAM, "runtime.suspendG|runtime.preemptM|runtime.asyncPreempt*", "stopping a running goroutine"},
    {CATEGORY_PROGRAM, "runtime.systemstack*", "a switch to the thread's own stack", TRAIT_GLUE},
    {CATEGORY_PROGRAM, "runtime.morestack*|runtime.newstack|runtime.copystack", "growing a goroutine's stack",
     TRAIT_OPERATION},
    {CATEGORY_PROGRAM, "runtime.memmove|runtime.typedmemmove|runtime.duffcopy", "copying memory"},
    {CATEGORY_PROGRAM, "runtime.memclr*|runtime.duffzero", "zeroing memory"},
    {CATEGORY_PROGRAM, "runtime.growslice", "append, moving to a larger array"},
    {CATEGORY_PROGRAM, "runtime.concatstring*|runtime.slicebytetostring|runtime.stringtoslicebyte", "building a string"},
    {CATEGORY_PROGRAM, "runtime.map*|internal/runtime/maps.*|aeshashbody", "a map operation"},
    {CATEGORY_PROGRAM, "runtime.cgocall|runtime._ExternalCode", "C code, called through cgo"},
    {CATEGORY_PROGRAM, "runtime.main|runtime.goexit", "the root of a goroutine's stack", TRAIT_GLUE},
    {CATEGORY_PROGRAM,
     "type:*|type..*|memeqbody|cmpbody|indexbody|indexbytebody|countbody|gogo|gosave_systemstack_switch|"
     "setg_gcc|callRet|crosscall2|_cgo_*|x_cgo_*|_rt0_*"},

    {CATEGORY_LOCKS, "state=sync.Mutex.Lock|state=sync.RWMutex.*"},
    {CATEGORY_WAITING,
     "state=parked|state=chan *|state=select*|state=sleep|state=IO wait|state=semacquire|state=sync.Cond.Wait|"
     "state=sync.WaitGroup.Wait*|state=finalizer wait|state=cleanup wait|state=GC worker (idle)|state=GC sweep wait|"
     "state=GC scavenge wait|state=force gc (idle)|state=timer goroutine (idle)|state=trace reader (blocked)|"
     "state=GOMAXPROCS updater (idle)|state=coroutine|state=synctest*"},
    {CATEGORY_COLLECTOR,
     "state=GC assist *|state=garbage collection*|state=wait for GC cycle|state=GC mark termination|"
     "state=GC worker (active)", NULL, TRAIT_RUNS},
    {CATEGORY_KERNEL, "state=syscall"},
    {CATEGORY_PROGRAM, "state=running|state=runnable|state=preempted", NULL, TRAIT_RUNS},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COLLECTOR,
     "Go is finding and freeing unused memory, which costs more the faster the program allocates. A heap profile, "
     "opened with --metric=alloc_space, shows who does. A higher GOGC trades memory for this time."},
    {CATEGORY_SCHEDULER,
     "The runtime is switching between goroutines, and looking for one to run. It grows when they block and wake "
     "often, or when processors have little to do. An execution trace (go tool trace) shows why."},
    {CATEGORY_ALLOCATOR,
     "This is the cost of allocating, apart from collecting. Reuse buffers, and size slices ahead. A heap profile, "
     "opened with --metric=alloc_objects, shows where."},
    {CATEGORY_LOCKS,
     "This is processor time for taking and releasing locks. The time spent blocked is not in it: for that, call "
     "runtime.SetMutexProfileFraction and take a mutex profile.", KIND_BIT(METRIC_CPU)},
    {0},
};

static const char standard[] =
    "runtime|runtime/*|internal/*|vendor/*|archive/*|bufio|bytes|cmp|compress/*|container/*|context|crypto|"
    "crypto/*|database/sql*|debug/*|embed|encoding|encoding/*|errors|expvar|flag|fmt|go/*|hash|hash/*|html|html/*|"
    "image|image/*|index/*|io|io/*|iter|log|log/*|maps|math|math/*|mime|mime/*|net|net/*|os|os/*|path|path/*|plugin|"
    "reflect|regexp|regexp/*|slices|sort|strconv|strings|sync|sync/*|syscall|testing|testing/*|text/*|time|unicode|"
    "unicode/*|unique|weak";

static const char popular[] =
    "golang.org/*|google.golang.org/*|cloud.google.com/*|gopkg.in/*|go.uber.org/*|go.opentelemetry.io/*|"
    "go.opencensus.io*|go.etcd.io/*|go.mongodb.org/*|go.yaml.in/*|k8s.io/*|sigs.k8s.io/*|gorm.io/*|"
    "github.com/aws/*|github.com/gin-gonic/*|github.com/go-chi/*|github.com/go-redis/*|github.com/go-sql-driver/*|"
    "github.com/gofiber/*|github.com/golang/*|github.com/google/*|github.com/gorilla/*|github.com/grpc-ecosystem/*|"
    "github.com/hashicorp/*|github.com/jackc/*|github.com/json-iterator/*|github.com/klauspost/*|"
    "github.com/labstack/*|github.com/lib/*|github.com/mattn/*|github.com/prometheus/*|github.com/redis/*|"
    "github.com/rs/*|github.com/sirupsen/*|github.com/spf13/*|github.com/urfave/*|github.com/valyala/*";
/* clang-format on */

static bool spells(const struct parsed_function *parsed)
{
    return parsed->parts.package.length && !text_holds(parsed->name, "::");
}

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    /* The linker writes a dot in the last part of a path as %2e. */
    struct text rest = parsed->parts.package, before;
    buffer_cut(room, 0);
    while (scan_until(&rest, "%2e", &before))
        buffer_printf(room, "%.*s.", TEXT_ARGS(before));
    buffer_add(room, rest);
    return text_starts(parsed->name, "type:") ? text_of("") : buffer_text(room);
}

/* A module that is not fetched from anywhere needs no host in its path, and is the user's. */
static struct text family(struct text package)
{
    const struct text host = leading_parts(package, '/', 1);
    if (!text_holds(host, "."))
        return text_of("");
    return leading_parts(package, '/', text_starts(host, "git") || text_is(host, "bitbucket.org") ? 3 : 2);
}

/* By default a program is named after its module. */
static bool is_entry(const struct parsed_function *parsed, struct text package)
{
    const struct text program = text_base_name(text_of(parsed->function->module));
    return text_is(package, "main") ||
           (program.length && text_same(text_base_name(family(package)), program));
}

const struct runtime go_runtime = {
    .name = "Go's runtime",
    .sources = "*.go|*_amd64.s|*_arm64.s",
    .signs = "runtime.*|runtime/*|main.main|main.(**|net/http.*|internal/poll.*|"
             "encoding/json.*|sync.(**|testing.(**",
    .spells = spells,
    .roles = roles,
    .advice = advice,
    .package = package,
    .library_paths = "*/pkg/mod/*|*@v*|*/vendor/*|/usr/share/gocode/*|external/*",
    .standard = standard,
    .popular = popular,
    .family = family,
    .is_entry = is_entry,
    .private_mark = "/internal",
};
