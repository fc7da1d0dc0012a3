/* .NET. A method is "Shop!Shop.Cart.Add(int32)" from dotnet-trace, and
 * "instance void [Shop] Shop.Cart::Add(int32)" in a perf map. Its package is its assembly. */
#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER, "ep_write_event*|ep_buffer_manager_*|sampling_thread|thread=.NET EventPipe",
     "the profiler's own work", TRAIT_LOOP},
    {CATEGORY_COLLECTOR,
     "SVR::gc_heap::gc_thread_*|SVR::gc_heap::bgc_thread_*|WKS::gc_heap::bgc_thread_*|thread=.NET Server GC|"
     "thread=.NET BGC", "a thread of .NET's collector", TRAIT_LOOP},
    {CATEGORY_COLLECTOR,
     "WKS::GCHeap::GarbageCollect*|SVR::GCHeap::GarbageCollect*|WKS::gc_heap::garbage_collect|"
     "SVR::gc_heap::garbage_collect|WKS::gc_heap::gc1|SVR::gc_heap::gc1|WKS::gc_heap::mark_*|SVR::gc_heap::mark_*|"
     "WKS::gc_heap::plan_phase|SVR::gc_heap::plan_phase|WKS::gc_heap::relocate_*|SVR::gc_heap::relocate_*",
     ".NET's collector"},
    {CATEGORY_COLLECTOR, "System.GC.Collect", "collections that the program asked for", TRAIT_PART},
    {CATEGORY_COMPILER, "TieredCompilationManager::BackgroundWorker*|thread=.NET Tiered*",
     "a thread of the JIT compiler", TRAIT_LOOP},
    {CATEGORY_COMPILER, "MethodDesc::JitCompileCode*|UnsafeJitFunction|CILJit::compileMethod|module=libclrjit*",
     "the JIT compiler"},
    {CATEGORY_ALLOCATOR,
     "JIT_New*|JIT_Box*|AllocateObject|AllocateSzArray|AllocateString|WKS::GCHeap::Alloc|SVR::GCHeap::Alloc|RhpNew*",
     "allocating on the heap"},
    {CATEGORY_LOCKS,
     "System.Threading.Monitor.Enter*|System.Threading.Monitor.ReliableEnter*|System.Threading.Monitor.TryEnter*|"
     "System.Threading.Lock.*|System.Threading.SpinLock.*|System.Threading.ReaderWriterLockSlim.*|JIT_MonEnter*|"
     "JIT_MonReliableEnter*|AwareLock::Enter*", "taking a lock"},
    {CATEGORY_WAITING, "System.Threading.Thread.Sleep*", "a sleep"},
    {CATEGORY_WAITING,
     "System.Threading.Monitor.Wait|System.Threading.Monitor.ObjWait|System.Threading.WaitHandle.Wait*|"
     "System.Threading.ManualResetEventSlim.Wait|System.Threading.SemaphoreSlim.WaitUntil*|"
     "System.Threading.Thread.Join*", "waiting for another thread"},
    {CATEGORY_WAITING,
     "System.Threading.LowLevelLifoSemaphore.Wait*|Interop+Sys.WaitForSocketEvents|"
     "System.Threading.LowLevelMonitor.Wait", "a pool thread with nothing to do"},
    {CATEGORY_WAITING,
     "state=BLOCKED_TIME|state=AWAIT_TIME|state=DISK_TIME|state=NETWORK_TIME*|state=READIED_TIME*"},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COMPILER,
     ".NET compiles each method when it is first called, and again if it is hot. Most of that comes early, so "
     "record again once the program has warmed up, unless starting is what is slow."},
    {0},
};
/* clang-format on */

struct method {
    struct text assembly, name; /* both empty if it is no method */
};

static struct method parse_method(struct text name)
{
    struct text head = text_head(name, text_find_byte(name, '('));
    struct method method = {0};
    if (scan_until(&head, "!", &method.assembly) && !text_holds(method.assembly, " ") &&
        text_holds(head, ".")) {
        scan_suffix(&method.assembly, ".il");
        scan_suffix(&method.assembly, ".ni");
        method.name = head;
        return method;
    }
    /* The return type can name assemblies too, but has no space after one. */
    head = text_head(name, text_find(name, "::"));
    struct text before_class = head, class_name;
    if (head.length == name.length || !scan_after_last(&before_class, "] ", &class_name) ||
        !scan_after_last(&before_class, " [", &method.assembly))
        return (struct method){0};
    const struct text rest = text_from(name, (size_t)(class_name.start - name.start));
    method.name = text_head(rest, text_find_byte(rest, '('));
    return method;
}

static bool spells(const struct parsed_function *parsed)
{
    return parse_method(parsed->name).assembly.length > 0;
}

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    return parse_method(parsed->name).assembly;
}

static struct text listed_name(const struct parsed_function *parsed, struct buffer *room)
{
    struct text name = parse_method(parsed->name).name, class_name;
    if (name.length == 0)
        return plain_listed_name(parsed);
    if (!scan_until(&name, "::", &class_name))
        return name;
    buffer_cut(room, 0);
    buffer_printf(room, "%.*s.%.*s", TEXT_ARGS(class_name), TEXT_ARGS(name));
    return buffer_text(room);
}

static struct text family(struct text package)
{
    return leading_parts(package, '.', 1);
}

static bool is_entry(const struct parsed_function *parsed, struct text package)
{
    (void)package;
    const struct text name = parse_method(parsed->name).name;
    return text_ends(name, ".Main") || text_ends(name, "::Main") || text_ends(name, "<Main>$");
}

const struct runtime dotnet_runtime = {
    .name = ".NET's runtime",
    .execution = RUNS_BYTECODE,
    .sources = "*.cs|*.fs|*.vb",
    .binaries = "dotnet|libcoreclr.*|libclrjit.*|libclrgc*|libhostfxr.*|libhostpolicy.*|libSystem.Native.*|"
                "System.*|Microsoft.*",
    .signs = "System.Private.CoreLib*|mscorlib*|System.Linq!*|System.Linq.il!*|coreclr_execute_assembly",
    .spells = spells,
    .roles = roles,
    .listed_name = listed_name,
    .advice = advice,
    .package = package,
    .standard = "System|System.*|Microsoft.*|mscorlib|netstandard|FSharp.Core|Anonymously Hosted*",
    .popular =
        "AWSSDK.*|AutoMapper*|Autofac*|Azure.*|BenchmarkDotNet*|Castle.*|Dapper*|FluentValidation*|Google.*|"
        "Grpc.*|MediatR*|MongoDB.*|MySql*|NLog*|Newtonsoft.*|Npgsql*|OpenTelemetry*|Polly*|RabbitMQ.*|"
        "Serilog*|StackExchange.*|log4net|nunit*|xunit*",
    .family = family,
    .is_entry = is_entry,
};
