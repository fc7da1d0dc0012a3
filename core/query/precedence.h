/* Which category a sample belongs to: of those that its frames are in, the one of the lowest rank. The loops
 * over samples work with ranks, so that choosing is one comparison. */
#ifndef NCPROF_CORE_QUERY_PRECEDENCE_H
#define NCPROF_CORE_QUERY_PRECEDENCE_H

#include "core/model/category.h"
#include "core/model/profile.h"

/* CATEGORY_PROGRAM's, which is also that of an empty stack. */
enum { LAST_RANK = CATEGORY_COUNT - 1 };

uint8_t category_rank(enum category category);
enum category category_with_rank(unsigned rank);

/* The rank of each function's category under that metric, for the caller to free. */
uint8_t *function_ranks(const struct profile *profile, uint32_t metric);

static inline uint8_t stack_rank(struct stack stack, const uint8_t *frame_ranks)
{
    uint8_t rank = LAST_RANK;
    for (uint32_t i = 0; i < stack.depth; i++)
        rank = MIN_OF(rank, frame_ranks[stack.frames[i]]);
    return rank;
}

#endif
