#include "core/merge/figures.h"

#include "core/model/builder_parts.h"

enum item { ITEM_FUNCTION, ITEM_ARC, ITEM_LINE };

static const enum item item_of[FIGURE_COUNT] = {
    [FUNCTION_SELF] = ITEM_FUNCTION, [FUNCTION_TOTAL] = ITEM_FUNCTION, [ARC_TOTAL] = ITEM_ARC,
    [ARC_SELF] = ITEM_ARC,           [LINE_SELF] = ITEM_LINE,          [LINE_TOTAL] = ITEM_LINE,
};

/* One figure for each function, arc or line, wherever it is kept. */
struct figures {
    enum item item;
    bool is_calls;
    enum figure figure; /* unless it is calls */
    uint32_t metric;
};

/* An item that a part lacks cost nothing there, unless the part is an excerpt or has no such figures. Such a
 * part is "silent" on what it lacks, and a sum is known only if every silent part has the item. Counting
 * those that do saves a pass over all items for each part. */
struct sum {
    double figure;
    uint32_t silent_parts;
};

static uint32_t item_count(const struct profile *profile, enum item item)
{
    const uint32_t counts[] = {
        [ITEM_FUNCTION] = profile->functions.count,
        [ITEM_ARC] = profile->arcs.count,
        [ITEM_LINE] = profile->lines.count,
    };
    return counts[item];
}

static const uint32_t *copies_of(const struct part *part, enum item item)
{
    const uint32_t *copies[] = {
        [ITEM_FUNCTION] = part->functions, [ITEM_ARC] = part->arcs, [ITEM_LINE] = part->lines};
    return copies[item];
}

static struct cost *calls_of(const struct profile *profile, enum item item, uint32_t id)
{
    return item == ITEM_FUNCTION ? &profile->functions.items[id].calls : &profile->arcs.items[id].calls;
}

/* Returns whether the part is silent. */
static bool add_part(const struct part *part, struct figures figures, struct sum *sums)
{
    const struct profile *from = part->profile;
    const struct metric *metric = &from->metrics.items[part->metrics.items[figures.metric]];
    const uint32_t *copies = copies_of(part, figures.item), count = item_count(from, figures.item);
    bool any_known = false;
    for (uint32_t i = 0; i < count; i++) {
        if (copies[i] == NO_ID)
            continue;
        const struct cost cost = figures.is_calls ? *calls_of(from, figures.item, i)
                                                  : column_get(&metric->columns[figures.figure], i);
        sums[copies[i]].figure += cost.on[AFTER];
        any_known |= is_known(cost.on[AFTER]);
    }
    if (any_known && !metric->total_is_estimate)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (copies[i] != NO_ID)
            sums[copies[i]].silent_parts++;
    return true;
}

static void sum_side(const struct combination *all, struct figures figures, enum side side)
{
    const struct profile *to = all->builder->profile;
    const uint32_t count = item_count(to, figures.item);
    struct sum *sums = alloc_zeroed(count, sizeof *sums);
    uint32_t silent_parts = 0;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->parts[i].side == side && add_part(&all->parts[i], figures, sums))
            silent_parts++;
    for (uint32_t i = 0; i < count; i++) {
        struct cost *cost = figures.is_calls ? calls_of(to, figures.item, i)
                                             : builder_cost(all->builder, figures.figure, i, figures.metric);
        cost->on[side] = sums[i].silent_parts >= silent_parts ? sums[i].figure : UNKNOWN;
    }
    free(sums);
}

static void sum_sides(const struct combination *all, struct figures figures)
{
    sum_side(all, figures, AFTER);
    if (all->is_comparison)
        sum_side(all, figures, BEFORE);
}

/* A sum is unknown if any term is. */
static void sum_totals(const struct combination *all, uint32_t id)
{
    struct metric *metric = &all->builder->profile->metrics.items[id];
    metric->total = metric->samples = (struct cost){{0, all->is_comparison ? 0 : UNKNOWN}};
    for (const struct part *part = all->parts; part < all->parts + all->count; part++) {
        const struct metric *from = &part->profile->metrics.items[part->metrics.items[id]];
        metric->total.on[part->side] += from->total.on[AFTER];
        metric->samples.on[part->side] += from->samples.on[AFTER];
        metric->total_is_estimate |= from->total_is_estimate;
        metric->is_estimate |= from->is_estimate;
        metric->lacks_callers |= from->lacks_callers;
    }
}

bool sum_figures(const struct combination *all, bool selves_only)
{
    const struct profile *to = all->builder->profile;
    sum_sides(all, (struct figures){ITEM_FUNCTION, .is_calls = true});
    sum_sides(all, (struct figures){ITEM_ARC, .is_calls = true});
    for (uint32_t metric = 0; metric < to->metrics.count; metric++) {
        if (!combination_goes_on(all, UNKNOWN))
            return false;
        sum_totals(all, metric);
        for (enum figure figure = 0; figure < FIGURE_COUNT && to->body == BODY_ARCS; figure++)
            if (!selves_only || figure == FUNCTION_SELF || item_of[figure] == ITEM_LINE)
                sum_sides(all, (struct figures){item_of[figure], .figure = figure, .metric = metric});
    }
    return true;
}
