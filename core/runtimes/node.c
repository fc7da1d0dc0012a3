/* JavaScript on V8, in Node or a browser. */
#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER,
     "v8::internal::ProfilerEventsProcessor::*|v8::internal::SamplingEventsProcessor::*|"
     "v8::internal::LinuxPerfBasicLogger::*|v8::internal::PerfBasicLogger::*", "the profiler's own work", TRAIT_LOOP},
    {CATEGORY_COLLECTOR,
     "(garbage collector)|:(garbage collector):*|Garbage Collection|MinorGC|MajorGC|V8.GC*|"
     "v8::internal::Heap::CollectGarbage*|"
     "v8::internal::Heap::PerformGarbageCollection|v8::internal::Scavenge*|v8::internal::MarkCompactCollector::*|"
     "v8::internal::MinorMarkSweepCollector::*|v8::internal::ConcurrentMarking::*|v8::internal::IncrementalMarking*|"
     "v8::internal::Sweeper::*|v8::internal::PageEvacuationJob::*|v8::internal::PointersUpdatingJob::*",
     "V8's collector"},
    {CATEGORY_COMPILER,
     "V8.Compile*|V8.Optimize*|v8.compile*|"
     "v8::internal::compiler::*|v8::internal::maglev::*|v8::internal::baseline::*|v8::internal::Compiler::*|"
     "v8::internal::OptimizingCompileDispatcher::CompileTask::*|v8::internal::OptimizingCompileTaskExecutor::*|"
     "v8::internal::OptimizedCompilationJob::*|v8::internal::BackgroundCompileTask::*", "V8's compilers"},
    {CATEGORY_ALLOCATOR,
     "v8::internal::Runtime_AllocateIn*|v8::internal::HeapAllocator::*|v8::internal::Heap::AllocateRaw*",
     "allocating on the heap"},
    {CATEGORY_WAITING, "(idle)|:(idle):*|Idle", "the event loop, with nothing to do", TRAIT_IDLE},
    {CATEGORY_PROGRAM, "(program)|:(program):*|Non JS threads activity", "native code outside any JavaScript function"},
    {CATEGORY_PROGRAM, "RegExp:*", "a regular expression"},
    {CATEGORY_PROGRAM, "Builtins_Interpreter*|Builtins_CEntry*|Builtins_JSEntry*|BytecodeHandler:*", NULL, TRAIT_GLUE},
    {CATEGORY_PROGRAM, "v8::*|V8.*|node::*|uv_run|uv__*|Builtin:*|Builtins_*|Stub:*|Node.js"},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COLLECTOR,
     "V8 is finding and freeing unused objects. node --trace-gc shows how often; if most are scavenges, raise "
     "both --min-semi-space-size and --max-semi-space-size. To see who makes the garbage, start the inspector's "
     "HeapProfiler.startSampling with includeObjectsCollectedByMinorGC and includeObjectsCollectedByMajorGC."},
    {CATEGORY_COMPILER,
     "V8 is compiling JavaScript. Most of that comes early. If it goes on, look for code that is built as the "
     "program runs, with new Function or eval, and see with node --trace-deopt what keeps being thrown away."},
    {0},
};
/* clang-format on */

/* Before version 16, Node named its own scripts as if they were in the working folder. */
#define OLD_SCRIPTS "|node.js|bootstrap_node.js|module.js|events.js|fs.js|net.js|timers.js|buffer.js|vm.js|"

static bool is_part_of_node(struct text path)
{
    if (text_starts(path, "node:") || text_starts(path, "internal/") || text_starts(path, "_stream_") ||
        text_starts(path, "_http_"))
        return true;
    for (struct text rest = text_of(OLD_SCRIPTS), name; scan_until(&rest, "|", &name);)
        if (name.length && text_same(name, path))
            return true;
    return false;
}

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    const struct text path = parsed->file;
    struct text before = path, inside;
    if (scan_after_last(&before, "node_modules/", &inside))
        return leading_parts(inside, '/', text_starts(inside, "@") ? 2 : 1);
    return is_part_of_node(path) ? text_of("node") : script_folder(path);
}

const struct runtime node_runtime = {
    .name = "V8",
    .execution = RUNS_SCRIPTS,
    .sources = "node:*|http://*|https://*|file://*|webpack*|[eval]*|*.js|*.mjs|*.cjs|*.jsx|*.ts|*.mts|*.tsx",
    .binaries = "node|nodejs|libnode*|libv8*|deno|d8",
    .signs = "v8::*|V8.*|MinorGC|MajorGC|node::Start*|Builtins_*|(garbage collector)|(program)|(idle)",
    .roles = roles,
    .advice = advice,
    .package = package,
    .library_paths = "node:*|internal/*|_stream_*|_http_*" OLD_SCRIPTS
                     "native *|evalmachine*|chrome-extension:*|*node_modules/*",
    .standard = "node",
};
