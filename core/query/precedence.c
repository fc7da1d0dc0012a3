#include "core/query/precedence.h"

#include <assert.h>

#include "core/runtimes/runtimes.h"

/* A cause comes before its means: the collector's locks, and the kernel's work on them, are the collector's.
 */
static const enum category by_rank[] = {
    CATEGORY_PROFILER, CATEGORY_COLLECTOR, CATEGORY_SCHEDULER, CATEGORY_ALLOCATOR,
    CATEGORY_LOCKS,    CATEGORY_WAITING,   CATEGORY_KERNEL,    CATEGORY_PROGRAM,
};

_Static_assert(COUNT_OF(by_rank) == CATEGORY_COUNT, "every category has a rank");

uint8_t category_rank(enum category category)
{
    uint8_t rank = 0;
    while (rank < LAST_RANK && by_rank[rank] != category)
        rank++;
    assert(by_rank[rank] == category);
    return rank;
}

enum category category_with_rank(unsigned rank)
{
    assert(rank <= LAST_RANK);
    return by_rank[rank];
}

uint8_t *function_ranks(const struct profile *profile, uint32_t metric)
{
    uint8_t rank_of[CATEGORY_COUNT];
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        rank_of[category] = category_rank(category);
    uint8_t *ranks = runtimes_categories(profile, metric);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        ranks[i] = rank_of[ranks[i]];
    return ranks;
}
