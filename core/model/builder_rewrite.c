/* Rewrites the builder's stacks in place, since a second copy would double the peak of memory. */
#include "core/model/builder_parts.h"

/* Each half of the samples is expanded on a core of its own. */
struct expansion {
    const struct builder *builder;
    uint64_t lengths[PARALLEL_PARTS]; /* of each half, once expanded */
    uint32_t ends[PARALLEL_PARTS];    /* of each half as it is */
    uint32_t shifts[PARALLEL_PARTS];  /* how far each has been moved, to make room for the one before */
};

static void measure_half(void *context, unsigned part, struct range samples)
{
    struct expansion *expansion = context;
    const struct profile *profile = expansion->builder->profile;
    const struct range *inlined = expansion->builder->inlined.items;
    const uint32_t begin = profile->stack_starts.items[samples.begin],
                   end = profile->stack_starts.items[samples.end];
    uint64_t length = end - begin;
    for (const uint32_t *frame = profile->stacks.items + begin; frame < profile->stacks.items + end; frame++)
        length += inlined[*frame].end - inlined[*frame].begin;
    expansion->lengths[part] = length;
    expansion->ends[part] = end;
}

/* Works from the end, so that nothing is overwritten before it is read. */
static void expand_half(void *context, unsigned part, struct range samples)
{
    const struct expansion *expansion = context;
    const struct profile *profile = expansion->builder->profile;
    const struct range *inlined = expansion->builder->inlined.items;
    uint32_t *stacks = profile->stacks.items, *starts = profile->stack_starts.items;
    uint32_t *to = stacks + expansion->lengths[0] + (part ? expansion->lengths[1] : 0);
    const uint32_t *from = stacks + expansion->shifts[part] + expansion->ends[part];
    for (uint32_t sample = samples.end; sample-- > samples.begin;) {
        for (const uint32_t *begin = stacks + expansion->shifts[part] + starts[sample]; from > begin;) {
            const uint32_t frame = *--from;
            const struct range inner = inlined[frame];
            for (uint32_t id = inner.end; id > inner.begin + 1;)
                *--to = --id;
            /* Whether there is a first one cannot be predicted, so write it in any case. */
            to[-1] = inner.begin;
            to -= inner.end > inner.begin;
            *--to = frame;
        }
        starts[sample] = (uint32_t)(to - stacks);
    }
}

static void expand_inlined(struct builder *builder)
{
    struct profile *profile = builder->profile;
    while (builder->inlined.count < profile->frames.count)
        array_push(&builder->inlined, (struct range){0, 0});
    const uint32_t samples = profile_sample_count(profile);
    const struct range halves[] = {{0, samples / 2}, {samples / 2, samples}};
    struct expansion expansion = {builder};
    parallel_each(halves, measure_half, &expansion);
    const uint64_t length = expansion.lengths[0] + expansion.lengths[1];
    if (!builder_stacks_fit(builder, length))
        return;
    array_reserve(&profile->stacks, length);
    expansion.shifts[1] = (uint32_t)expansion.lengths[0] - expansion.ends[0];
    memmove(profile->stacks.items + expansion.lengths[0], profile->stacks.items + expansion.ends[0],
            (expansion.ends[1] - expansion.ends[0]) * sizeof *profile->stacks.items);
    parallel_each(halves, expand_half, &expansion);
    array_last(&profile->stack_starts) = profile->stacks.count = (uint32_t)length;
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
