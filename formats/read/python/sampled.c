#include "formats/read/python/sampled.h"

#include "core/model/bound.h"
#include "core/model/components.h"

struct sampled {
    const struct stats *stats;
    struct builder *builder;
    uint32_t metric;
    double interval;
};

/* A file that the pstats module has written again lacks the mark. But only a sampler has an entry that takes
 * time, though none of its own, with nothing in the place of its outermost calls. */
bool stats_are_sampled(const struct stats *stats)
{
    if (stats->says_sampled)
        return true;
    for (uint32_t i = 0; i < stats->arcs.count; i++)
        if (is_known(stats->arcs.items[i].figures.total))
            return false;
    for (uint32_t i = 0; i < stats->entries.count; i++) {
        const struct stats_figures *figures = &stats->entries.items[i].figures;
        if (figures->counts[0] == 0 && figures->self == 0 && figures->counts[1] > 0 && figures->total > 0)
            return true;
    }
    return false;
}

static double *figure_of(const struct sampled *sampled, enum figure figure, uint32_t item)
{
    return builder_figure(sampled->builder, figure, item, sampled->metric);
}

static void add_lines(struct sampled *sampled)
{
    const struct stats *stats = sampled->stats;
    double samples = 0, time = 0;
    for (uint32_t i = 0; i < stats->entries.count; i++) {
        const struct stats_entry *entry = &stats->entries.items[i];
        const struct function_spec spec = stats_function(stats, entry->key);
        const uint32_t function = builder_function(sampled->builder, spec);
        const uint32_t line =
            builder_line(sampled->builder, function, spec.file, stats->keys.items[entry->key].line);
        add_known(figure_of(sampled, FUNCTION_SELF, function), entry->figures.self);
        add_known(figure_of(sampled, FUNCTION_TOTAL, function), entry->figures.total);
        add_known(figure_of(sampled, LINE_SELF, line), entry->figures.self);
        add_known(figure_of(sampled, LINE_TOTAL, line), entry->figures.total);
        samples += entry->figures.counts[0];
        time += entry->figures.self;
    }
    sampled->interval = time / samples;
    builder_metric_samples(sampled->builder, sampled->metric, samples);
}

static void add_arcs(const struct sampled *sampled)
{
    const struct stats *stats = sampled->stats;
    for (uint32_t i = 0; i < stats->arcs.count; i++) {
        const struct stats_arc *given = &stats->arcs.items[i];
        const uint32_t caller = builder_function(sampled->builder, stats_function(stats, given->caller));
        const uint32_t callee = builder_function(sampled->builder, stats_function(stats, given->callee));
        const uint32_t arc = builder_arc(sampled->builder, caller, callee);
        /* How many stacks a function's calls of itself are on cannot be told from how deep they go. */
        if (caller != callee)
            add_known(figure_of(sampled, ARC_TOTAL, arc),
                      round(given->figures.counts[0] * sampled->interval));
    }
}

/* For each set of functions that call one another, the time in which any is on the stack. Each such stack
 * either ends in the set or leaves it, once. */
static double *total_components(const struct sampled *sampled, const struct components *components)
{
    const struct profile *profile = builder_profile(sampled->builder);
    double *totals = alloc_zeroed(components->count, sizeof *totals);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        totals[components->of_node[i]] += *figure_of(sampled, FUNCTION_SELF, i);
    for (uint32_t i = 0; i < profile->arcs.count; i++)
        if (!components_enclose(components, &profile->arcs.items[i]))
            totals[components->of_node[profile->arcs.items[i].caller]] += *figure_of(sampled, ARC_TOTAL, i);
    return totals;
}

static void lower_to(double *figure, double most)
{
    if (*figure > most)
        *figure = most;
}

/* The sum of a function's lines counts a stack once for each of them that a recursion puts on it. */
static void count_recursions_once(const struct sampled *sampled)
{
    const struct profile *profile = builder_profile(sampled->builder);
    struct components components = components_find(profile->functions.count, profile->arcs.items,
                                                   profile->arcs.count, &(struct task){0});
    double *totals = total_components(sampled, &components);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        lower_to(figure_of(sampled, FUNCTION_TOTAL, i), totals[components.of_node[i]]);
        if (components.sizes[components.of_node[i]] > 1)
            builder_flag_function(sampled->builder, i, FUNCTION_TOTAL_ESTIMATED);
    }
    for (uint32_t i = 0; i < profile->arcs.count; i++) {
        const struct arc arc = profile->arcs.items[i];
        const double of_caller = *figure_of(sampled, FUNCTION_TOTAL, arc.caller);
        const double of_callee = *figure_of(sampled, FUNCTION_TOTAL, arc.callee);
        lower_to(figure_of(sampled, ARC_TOTAL, i), fmin(of_caller, of_callee));
    }
    flag_recursions(sampled->builder, &components);
    free(totals);
    components_free(&components);
}

uint32_t sampled_build(const struct stats *stats, struct builder *builder)
{
    const struct metric_spec time = {
        text_of("time"), UNIT_NANOSECONDS, METRIC_WALL,
        "Samples times their interval. Waiting is in it, unless the profiler was given another --mode."};
    struct sampled sampled = {stats, builder, builder_metric(builder, time)};
    add_lines(&sampled);
    add_arcs(&sampled);
    count_recursions_once(&sampled);
    return sampled.metric;
}
