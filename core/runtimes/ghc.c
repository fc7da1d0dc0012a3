/* Haskell. GHC's profiler names a cost centre "Data.Map.insert". To perf, code is
 * "containerszm0zi6zi5_DataziMap_insert_info", and the program's own has no package before its module. */
#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER, "PROFILING.OVERHEAD_of|pushCostCentre|enterFunCCS", "the profiler's own work"},
    {CATEGORY_COLLECTOR,
     "GC.GC|GarbageCollect|scheduleDoGC|evacuate|evacuate1|evacuate_large|scavenge_*|eval_thunk_selector|"
     "copy_tag|copy_tag_nolock", "GHC's collector"},
    {CATEGORY_COLLECTOR, "gcWorkerThread", "a thread of GHC's collector", TRAIT_LOOP},
    {CATEGORY_ALLOCATOR, "allocateMightFail|allocatePinned|allocGroup|allocBlock*", "allocating on the heap"},
    {CATEGORY_WAITING, "IDLE.IDLE", "the runtime, with nothing to run", TRAIT_IDLE},
    {CATEGORY_PROGRAM, "MAIN.MAIN|MAIN.DONT_CARE|SYSTEM.SYSTEM|SYSTEM.PINNED", "the runtime's own cost centre"},
    {CATEGORY_PROGRAM, "stg_*"},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COLLECTOR,
     "GHC is copying live data. +RTS -s shows how much stays alive, as thunks that pile up do, and a larger nursery, "
     "such as +RTS -A64m in a program linked with -rtsopts, collects less often."},
    {0},
};
/* clang-format on */

static bool is_symbol(struct text name)
{
    return text_ends(name, "_info") || text_ends(name, "_slow");
}

static bool spells(const struct parsed_function *parsed)
{
    const char first = parsed->function->name[0];
    const bool has_module = text_holds(parsed->name, ".") && (is_capital(first) || first == ':');
    return has_module || is_symbol(parsed->name);
}

static struct text package_of_symbol(struct text name)
{
    const struct text first = leading_parts(name, '_', 1);
    if (first.length == name.length - strlen("_info"))
        return text_of(""); /* a local name */
    for (size_t at = 0; at + strlen("zm") < first.length; at++)
        if (text_starts(text_from(first, at), "zm") && is_digit(first.start[at + strlen("zm")]))
            return text_head(first, at);
    return first;
}

/* A cost centre's is its module. */
static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    struct text name = parsed->name;
    if (is_symbol(name))
        return package_of_symbol(name);
    scan_literal(&name, ":");
    size_t end = 0;
    for (size_t at = 0; at < name.length && is_capital(name.start[at]);) {
        at += leading_parts(text_from(name, at), '.', 1).length;
        if (at++ >= name.length || text_starts(text_from(name, end), ".CAF"))
            break;
        end = at - 1;
    }
    return text_head(name, end);
}

const struct runtime ghc_runtime = {
    .name = "GHC's runtime",
    .sources = "*.hs|*.lhs|*.hsc",
    .binaries = "libHSrts*",
    .signs = "MAIN.MAIN|MAIN.DONT_CARE|GC.GC|SYSTEM.*|IDLE.IDLE|PROFILING.*|*.CAF",
    .starts = "stg_*|GarbageCollect|evacuate1|scavenge_block*|hs_main",
    .spells = spells,
    .roles = roles,
    .advice = advice,
    .package = package,
    .standard =
        "GHC.*|Control.*|Data.*|Debug.*|Foreign.*|Numeric|Numeric.*|System.*|Text.*|Type.*|Unsafe.*|Codec.*|"
        "Crypto.*|Database.*|Network.*|Servant*|Utils.Containers.*|Prelude|base|ghczm*|integerzm*|containers|"
        "bytestring|text|array|vector|primitive|deepseq|transformers|mtl|stm|aeson|attoparsec|hashable|"
        "unorderedzm*",
};
