#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER, "profile-signal-handler|count-call|sample-stack-procs", "statprof, taking a sample"},
    {CATEGORY_COLLECTOR, "%after-gc-thunk", "run after each collection; the collector's time lands here"},
    {CATEGORY_COMPILER, "scm_jit_compute_mcode|compute_mcode", "the JIT compiler"},
    {CATEGORY_ALLOCATOR, "scm_gc_malloc*|scm_inline_gc_*", "allocating on the heap"},
    {CATEGORY_PROGRAM, "vm_regular_engine|vm_debug_engine|scm_*", "Guile's virtual machine", TRAIT_GLUE},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_PROFILER,
     "This is statprof's own signal handler, not your program. Leave it out, and sample less often (a lower #:hz) to "
     "shrink it."},
    {CATEGORY_COLLECTOR, "Guile is finding and freeing unused objects. gcprof, in (statprof), shows who makes them."},
    {0},
};
/* clang-format on */

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    return script_folder(parsed->file);
}

const struct runtime guile_runtime = {
    .name = "Guile's primitives",
    .execution = RUNS_SCRIPTS,
    .sources = "*.scm",
    .binaries = "guile|guile-*|libguile*",
    .signs = "profile-signal-handler|%after-gc-thunk|apply-smob/*|vm_regular_engine|vm_debug_engine",
    .roles = roles,
    .advice = advice,
    .package = package,
    .library_paths =
        "statprof.scm|ice-9/*|srfi/*|system/*|language/*|rnrs/*|oop/*|scheme/*|sxml/*|web/*|texinfo*|"
        "*/share/guile/*",
    .standard = "statprof|ice-9|srfi|vm|repl|base|tree-il|rnrs|oop",
};
