/* Rewrites the builder's stacks in place, since a second copy would double the peak of memory.
 *
 * Expanding puts the frames that were inlined at a frame after it. Say that x and y were inlined at b, and
 * that four samples are cut into two parts, each for a core of its own:
 *
 *     as they were   a b, a c | b, c            the parts will need 6 and 4 slots
 *     spread out     a b, a c . . | b, c . .    each part starts where it will start in the end
 *     expanded       a b x y, a c | b x y, c    each is written from its end, so never over what is unread
 *
 * Pruning then cuts each stack at the first pruned function that comes after one that is kept. If x is
 * pruned:
 *
 *     pruned         a b, a c, b, c
 */
#include "core/model/builder_parts.h"

#include <assert.h>

struct expansion {
    const struct builder *builder;
    struct range before[MOST_PARTS]; /* each part's run of the stacks */
    uint64_t lengths[MOST_PARTS];    /* once it is expanded */
    uint32_t begins[MOST_PARTS];     /* likewise */
};

static void measure_part(void *context, unsigned part, struct range samples, struct task *task)
{
    (void)task;
    struct expansion *expansion = context;
    const struct profile *profile = expansion->builder->profile;
    const struct range *inlined = expansion->builder->inlined.items;
    const struct range run = {profile->stack_starts.items[samples.begin],
                              profile->stack_starts.items[samples.end]};
    uint64_t length = range_length(run);
    for (uint32_t i = run.begin; i < run.end; i++)
        length += range_length(inlined[profile->stacks.items[i]]);
    expansion->before[part] = run;
    expansion->lengths[part] = length;
}

/* The last part goes first, since each moves towards the end. */
static void spread_out(struct expansion *expansion, unsigned parts, uint32_t length)
{
    uint32_t *stacks = expansion->builder->profile->stacks.items;
    for (unsigned part = parts; part-- > 0;) {
        const struct range run = expansion->before[part];
        length -= (uint32_t)expansion->lengths[part];
        expansion->begins[part] = length;
        if (length != run.begin)
            memmove(stacks + length, stacks + run.begin, range_length(run) * sizeof *stacks);
    }
    assert(length == 0);
}

static void expand_part(void *context, unsigned part, struct range samples, struct task *task)
{
    (void)task;
    const struct expansion *expansion = context;
    const struct profile *profile = expansion->builder->profile;
    const struct range *inlined = expansion->builder->inlined.items;
    uint32_t *stacks = profile->stacks.items, *starts = profile->stack_starts.items;
    const uint32_t *shifted = stacks + (expansion->begins[part] - expansion->before[part].begin);
    const uint32_t *from = shifted + expansion->before[part].end;
    uint32_t *to = stacks + expansion->begins[part] + expansion->lengths[part];
    for (uint32_t sample = samples.end; sample-- > samples.begin;) {
        for (const uint32_t *begin = shifted + starts[sample]; from > begin;) {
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
    assert(to == from);
}

static void expand_inlined(struct builder *builder)
{
    struct profile *profile = builder->profile;
    while (builder->inlined.count < profile->frames.count)
        array_push(&builder->inlined, (struct range){0, 0});
    struct task task = {0};
    struct expansion expansion = {builder};
    const struct range samples = {0, profile_sample_count(profile)};
    const unsigned parts = parallel_parts(&task, profile->stacks.count, 0);
    parallel_run((struct parallel_loop){samples, parts, measure_part, &expansion, .is_in_order = true},
                 &task);
    uint64_t length = 0;
    for (unsigned part = 0; part < parts; part++)
        length += expansion.lengths[part];
    if (!builder_stacks_fit(builder, length))
        return;
    array_reserve(&profile->stacks, length);
    spread_out(&expansion, parts, (uint32_t)length);
    parallel_run((struct parallel_loop){samples, parts, expand_part, &expansion, .is_in_order = true}, &task);
    array_last(&profile->stack_starts) = profile->stacks.count = (uint32_t)length;
}

/* The part of a stack that is left. */
typedef struct range stack_cut(const struct profile *profile, struct stack stack, const bool *marks);

static struct range before_pruned(const struct profile *profile, struct stack stack, const bool *pruned)
{
    bool kept_one = false;
    for (uint32_t i = 0; i < stack.depth; i++) {
        if (!pruned[profile->frames.items[stack.frames[i]].function])
            kept_one = true;
        else if (kept_one)
            return (struct range){0, i};
    }
    return (struct range){0, stack.depth};
}

static struct range from_last_orphan(const struct profile *profile, struct stack stack, const bool *orphans)
{
    (void)profile;
    uint32_t first = stack.depth;
    while (first > 0 && !orphans[stack.frames[--first]])
        continue;
    return (struct range){first, stack.depth};
}

/* For each of `count` ids, whether it is listed. */
static bool *marks_of(const id_list *listed, uint32_t count)
{
    bool *marks = alloc_zeroed(count, sizeof *marks);
    for (uint32_t i = 0; i < listed->count; i++)
        marks[listed->items[i]] = true;
    return marks;
}

/* Takes over `marks`, which are for `cut` to look up. It cuts the samples that are listed, or else all. */
static void cut_stacks(struct profile *profile, stack_cut *cut, bool *marks, const id_list *samples)
{
    bool *is_cut = samples->count ? marks_of(samples, profile_sample_count(profile)) : NULL;
    uint32_t to = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const struct stack stack = profile_stack(profile, sample);
        const struct range left =
            !is_cut || is_cut[sample] ? cut(profile, stack, marks) : (struct range){0, stack.depth};
        memmove(profile->stacks.items + to, stack.frames + left.begin,
                range_length(left) * sizeof *stack.frames);
        profile->stack_starts.items[sample] = to;
        to += range_length(left);
    }
    array_last(&profile->stack_starts) = profile->stacks.count = to;
    free(marks);
    free(is_cut);
}

void builder_rewrite_stacks(struct builder *builder)
{
    for (uint32_t i = 0; i < builder->profile->frames.count; i++)
        if (builder->profile->frames.items[i].function == NO_ID)
            error_set(&builder->problem, "a stack uses a frame that is never defined");
    if (builder->orphans.count && !builder_problem(builder))
        cut_stacks(builder->profile, from_last_orphan,
                   marks_of(&builder->orphans, builder->profile->frames.count), &(id_list){0});
    if (builder->inlined.count && !builder_problem(builder))
        expand_inlined(builder);
    if (builder->pruned.count && !builder_problem(builder))
        cut_stacks(builder->profile, before_pruned,
                   marks_of(&builder->pruned, builder->profile->functions.count), &builder->prunable);
}
