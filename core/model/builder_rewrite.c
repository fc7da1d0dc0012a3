/* Rewrites the builder's stacks in place, since a second copy would double the peak of memory. */
#include "core/model/builder_parts.h"

static uint64_t expanded_length(const struct builder *builder)
{
    const id_list *stacks = &builder->profile->stacks;
    uint64_t length = stacks->count;
    for (uint32_t i = 0; i < stacks->count; i++) {
        const struct range inlined = builder->inlined.items[stacks->items[i]];
        length += inlined.end - inlined.begin;
    }
    return length;
}

/* Works from the end, so that nothing is overwritten before it is read. */
static void expand_inlined(struct builder *builder)
{
    struct profile *profile = builder->profile;
    while (builder->inlined.count < profile->frames.count)
        array_push(&builder->inlined, (struct range){0, 0});
    const uint64_t length = expanded_length(builder);
    if (!builder_stacks_fit(builder, length))
        return;
    array_reserve(&profile->stacks, length);
    uint32_t *stacks = profile->stacks.items, *starts = profile->stack_starts.items;
    uint32_t to = profile->stacks.count = (uint32_t)length;
    for (uint32_t sample = profile_sample_count(profile); sample-- > 0;) {
        const uint32_t begin = starts[sample], end = starts[sample + 1];
        starts[sample + 1] = to;
        for (uint32_t from = end; from-- > begin;) {
            const uint32_t frame = stacks[from];
            const struct range inlined = builder->inlined.items[frame];
            for (uint32_t inner = inlined.end; inner-- > inlined.begin;)
                stacks[--to] = inner;
            stacks[--to] = frame;
        }
    }
}

static uint32_t depth_after_pruning(const struct profile *profile, struct stack stack, const bool *pruned)
{
    bool kept_one = false;
    for (uint32_t i = 0; i < stack.depth; i++) {
        if (!pruned[profile->frames.items[stack.frames[i]].function])
            kept_one = true;
        else if (kept_one)
            return i;
    }
    return stack.depth;
}

static void prune(struct builder *builder)
{
    struct profile *profile = builder->profile;
    bool *pruned = alloc_zeroed(profile->functions.count, sizeof *pruned);
    for (uint32_t i = 0; i < builder->pruned.count; i++)
        pruned[builder->pruned.items[i]] = true;
    uint32_t to = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const struct stack stack = profile_stack(profile, sample);
        const uint32_t depth = depth_after_pruning(profile, stack, pruned);
        memmove(profile->stacks.items + to, stack.frames, depth * sizeof *stack.frames);
        profile->stack_starts.items[sample] = to;
        to += depth;
    }
    array_last(&profile->stack_starts) = profile->stacks.count = to;
    free(pruned);
}

void builder_rewrite_stacks(struct builder *builder)
{
    for (uint32_t i = 0; i < builder->profile->frames.count; i++)
        if (builder->profile->frames.items[i].function == NO_ID)
            error_set(&builder->problem, "a stack uses a frame that is never defined");
    if (builder->inlined.count && !builder_problem(builder))
        expand_inlined(builder);
    if (builder->pruned.count && !builder_problem(builder))
        prune(builder);
}
