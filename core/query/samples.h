/* What the queries that scan samples share. A mark is one byte for each frame, so that the marks of
 * all the hot frames stay in the cache. */
#ifndef NCPROF_CORE_QUERY_SAMPLES_H
#define NCPROF_CORE_QUERY_SAMPLES_H

#include "core/query/tally.h"

/* The steps of a task that reading a stack takes, and reading them all. */
static inline uint64_t stack_steps(struct stack stack)
{
    return (uint64_t)stack.depth + 1;
}

static inline uint64_t profile_steps(const struct profile *profile)
{
    return (uint64_t)profile->stacks.count + profile_sample_count(profile);
}

/* Gives each frame its function's byte. The caller frees the result. */
static inline uint8_t *marks_by_frame(const struct profile *profile, const void *by_function)
{
    uint8_t *marks = alloc(profile->frames.count, 1);
    for (uint32_t i = 0; i < profile->frames.count; i++)
        marks[i] = ((const uint8_t *)by_function)[profile->frames.items[i].function];
    return marks;
}

/* The position of the first marked frame at or after `from`, or else the stack's depth. */
static inline uint32_t stack_find_marked(struct stack stack, const uint8_t *marks, uint32_t from)
{
    while (from < stack.depth && !marks[stack.frames[from]])
        from++;
    return from;
}

/* Runs `body` over all the samples, in parts that keep nothing of any size. It should count each stack's
 * steps. */
static inline bool scan_samples(const struct profile *profile, loop_body *body, void *context,
                                struct task *task)
{
    const unsigned parts = parallel_parts(task, profile_steps(profile), 0);
    return parallel_run((struct parallel_loop){{0, profile_sample_count(profile)}, parts, body, context},
                        task);
}

#endif
