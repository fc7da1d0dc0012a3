/* What the queries that scan samples share. A mark is one byte for each frame, so that the marks of
 * all the hot frames stay in the cache. */
#ifndef NCPROF_CORE_QUERY_SAMPLES_H
#define NCPROF_CORE_QUERY_SAMPLES_H

#include "core/query/tally.h"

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

static inline enum category stack_category(struct stack stack, const uint8_t *frame_categories)
{
    uint8_t category = CATEGORY_PROGRAM;
    for (uint32_t i = 0; i < stack.depth; i++)
        category = MIN_OF(category, frame_categories[stack.frames[i]]);
    return (enum category)category;
}

#endif
