/* The part of the builder that makes a comparison of samples which come from both sides in any order. */
#include "core/model/builder_parts.h"

#include "core/model/capability.h"

void builder_mark_base(struct builder *builder, uint32_t labels, double scale)
{
    while (builder->base_scales.count <= labels)
        array_push(&builder->base_scales, UNKNOWN);
    builder->base_scales.items[labels] = scale;
    if (!profile_has(builder->profile, HAS_TWO_SIDES))
        builder->profile->base = "before";
}

/* UNKNOWN unless the sample is of the base. */
static double base_scale(const struct builder *builder, uint32_t sample)
{
    const uint32_t labels = builder->profile->sample_labels.items[sample];
    return labels < builder->base_scales.count ? builder->base_scales.items[labels] : UNKNOWN;
}

/* The samples of the side AFTER, and then the base's. */
static uint32_t *order_by_side(const struct builder *builder)
{
    struct profile *profile = builder->profile;
    const uint32_t count = profile_sample_count(profile);
    uint32_t *order = alloc(count, sizeof *order), placed = 0;
    for (enum side side = AFTER; side < SIDES; side++) {
        profile->sides[side].begin = placed;
        for (uint32_t sample = 0; sample < count; sample++)
            if (is_known(base_scale(builder, sample)) == (side == BEFORE))
                order[placed++] = sample;
        profile->sides[side].end = placed;
    }
    return order;
}

static void reorder_values(const struct builder *builder, struct metric *metric, const uint32_t *order)
{
    const uint32_t count = profile_sample_count(builder->profile);
    double *values = alloc_zeroed(count, sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        if (order[i] < metric->values.count && metric->values.items[order[i]] != 0)
            values[i] = metric->values.items[order[i]] * known_or(base_scale(builder, order[i]), 1);
    free(metric->values.items);
    metric->values.items = values;
    metric->values.count = metric->values.capacity = count;
}

/* Only the base's stacks are set aside. The others close up where they are. */
static void reorder_stacks(struct profile *profile, const uint32_t *order)
{
    id_list starts = {0}, labels = {0}, aside = {0};
    uint32_t length = 0;
    for (uint32_t i = profile->sides[BEFORE].begin; i < profile->sides[BEFORE].end; i++) {
        const struct stack stack = profile_stack(profile, order[i]);
        for (uint32_t depth = 0; depth < stack.depth; depth++)
            array_push(&aside, stack.frames[depth]);
    }
    for (uint32_t i = 0; i < profile_sample_count(profile); i++) {
        const struct stack stack = profile_stack(profile, order[i]);
        if (profile_side(profile, i) == AFTER)
            memmove(profile->stacks.items + length, stack.frames, stack.depth * sizeof *stack.frames);
        array_push(&starts, length);
        array_push(&labels, profile->sample_labels.items[order[i]]);
        length += stack.depth;
    }
    array_push(&starts, length);
    if (aside.count)
        memcpy(profile->stacks.items + length - aside.count, aside.items, aside.count * sizeof *aside.items);
    free(aside.items);
    free(profile->stack_starts.items);
    free(profile->sample_labels.items);
    profile->stack_starts = starts;
    profile->sample_labels = labels;
}

static bool has_cost(const struct profile *profile, uint32_t sample)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (profile->metrics.items[i].values.items[sample] != 0)
            return true;
    return false;
}

/* One file may list a stack on both sides, with a zero on the side that lacks it. */
static void mark_new_and_gone(struct profile *profile)
{
    bool(*seen)[SIDES] = alloc_zeroed(profile->functions.count, sizeof *seen);
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        if (!has_cost(profile, sample))
            continue;
        const struct stack stack = profile_stack(profile, sample);
        for (uint32_t i = 0; i < stack.depth; i++)
            seen[profile->frames.items[stack.frames[i]].function][profile_side(profile, sample)] = true;
    }
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (seen[i][AFTER] != seen[i][BEFORE])
            profile->functions.items[i].flags |= seen[i][AFTER] ? FUNCTION_NEW : FUNCTION_GONE;
    free(seen);
}

void builder_split_sides(struct builder *builder)
{
    struct profile *profile = builder->profile;
    uint32_t *order = order_by_side(builder);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        reorder_values(builder, &profile->metrics.items[i], order);
    reorder_stacks(profile, order);
    mark_new_and_gone(profile);
    free(order);
}
