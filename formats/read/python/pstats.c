/* Python's pstats, from a profiler that times every call or from the one that samples. */
#include "core/base/sort.h"
#include "core/model/bound.h"
#include "formats/read/common/reader.h"
#include "formats/read/python/sampled.h"

static enum claim pstats_sniff(struct text head)
{
    return stats_start(head) ? CLAIM_CERTAIN : CLAIM_NONE;
}

/* Methods have no class in their names, so only the line tells one __init__ from the next. */
static uint32_t find_function(const struct stats *stats, struct builder *builder, uint32_t key)
{
    struct function_spec spec = stats_function(stats, key);
    spec.tag = spec.line = stats->keys.items[key].line;
    return builder_function(builder, spec);
}

/* The file has them by callee, and the builder is quickest by caller. */
static void add_arcs(const struct stats *stats, struct builder *builder, const uint32_t *functions,
                     uint32_t metric)
{
    enum { PREFETCH_DISTANCE = 8 };
    const uint32_t count = stats->arcs.count;
    struct keyed *order = alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){stats->arcs.items[i].caller, i};
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&stats->arcs.items[order[MIN_OF(i + PREFETCH_DISTANCE, count - 1)].id]);
        const struct stats_arc *given = &stats->arcs.items[order[i].id];
        const uint32_t arc = builder_arc(builder, functions[given->caller], functions[given->callee]);
        add_known(builder_arc_calls(builder, arc), given->figures.counts[0]);
        add_known(builder_figure(builder, ARC_SELF, arc, metric), given->figures.self);
        add_known(builder_figure(builder, ARC_TOTAL, arc, metric), given->figures.total);
    }
    free(order);
}

static uint32_t build_from_calls(const struct stats *stats, struct builder *builder)
{
    const uint32_t metric = builder_metric(builder, cprofile_metric());
    uint32_t *functions = alloc_ids(stats->keys.count);
    for (uint32_t i = 0; i < stats->keys.count; i++)
        functions[i] = find_function(stats, builder, i);
    for (uint32_t i = 0; i < stats->entries.count; i++) {
        const struct stats_figures *figures = &stats->entries.items[i].figures;
        const uint32_t function = functions[stats->entries.items[i].key];
        add_known(builder_calls(builder, function), figures->counts[1]);
        add_known(builder_figure(builder, FUNCTION_SELF, function, metric), figures->self);
        add_known(builder_figure(builder, FUNCTION_TOTAL, function, metric), figures->total);
    }
    add_arcs(stats, builder, functions, metric);
    free(functions);
    return metric;
}

static bool pstats_read(struct reader *reader)
{
    struct stats stats = {{reader}};
    const bool ok = stats_read(&stats);
    if (ok) {
        struct builder *builder = reader->builder;
        builder_use_arcs(builder);
        const uint32_t metric =
            stats_are_sampled(&stats) ? sampled_build(&stats, builder) : build_from_calls(&stats, builder);
        bound_totals(builder, metric, UNKNOWN);
    }
    stats_free(&stats);
    return ok;
}

const struct format pstats_format = {
    .name = "pstats",
    .summary = "Python's cProfile and sampling profiler (pstats)",
    .caveat = "A pstats file has callers and callees, but no stacks, and does not see inside C functions. "
              "cProfile times every call, which makes small functions look slower than they are.",
    .sniff_bytes = pstats_sniff,
    .read = pstats_read,
};
