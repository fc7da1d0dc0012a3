#include "core/runtimes/clues.h"

#include <assert.h>

#include "core/model/measures.h"

static const enum category by_precedence[] = {
    CATEGORY_PROFILER,  CATEGORY_COLLECTOR, CATEGORY_SCHEDULER, CATEGORY_COMPILER,
    CATEGORY_ALLOCATOR, CATEGORY_LOCKS,     CATEGORY_WAITING,   CATEGORY_KERNEL,
};

_Static_assert(COUNT_OF(by_precedence) + 1 == CATEGORY_COUNT, "every category but the program has a place");
_Static_assert(CLUE_STATED + CATEGORY_COUNT <= 32, "every clue has a bit");

enum category category_of_clues(uint32_t bits)
{
    if (bits == CLUE_BIT(CATEGORY_PROGRAM))
        return CATEGORY_PROGRAM;
    if (bits >> CLUE_STATED)
        return (enum category)__builtin_ctz(bits >> CLUE_STATED);
    if (bits & CLUE_BIT(CLUE_BLOCKED))
        return CATEGORY_LOCKS;
    if (bits & CLUE_BIT(CLUE_WAITS))
        return bits & CLUE_BIT(CATEGORY_LOCKS) ? CATEGORY_LOCKS : CATEGORY_WAITING;
    if (bits & CLUE_BIT(CLUE_RUNS))
        bits &= ~CLUE_BIT(CATEGORY_WAITING);
    /* A thread that serves a category is in it, unless it is waiting for work. */
    const uint32_t served = (bits & (CLUE_BIT(FRAME_CLUES) - 1)) >> CLUE_LOOP;
    if (!(bits & CLUE_BIT(CATEGORY_WAITING)))
        bits |= served;
    for (size_t i = 0; i < COUNT_OF(by_precedence); i++)
        if (bits & CLUE_BIT(by_precedence[i]))
            return by_precedence[i];
    return CATEGORY_PROGRAM;
}

static uint8_t role_clue(const struct role *role)
{
    const unsigned clue = role->traits & TRAIT_LOOP ? CLUE_LOOP + role->category : role->category;
    assert(clue < FRAME_CLUES);
    return (uint8_t)clue;
}

uint32_t label_clues(const struct role *role)
{
    if (role->category == CATEGORY_WAITING)
        return CLUE_BIT(CLUE_WAITS);
    if (role->category == CATEGORY_LOCKS)
        return CLUE_BIT(CLUE_BLOCKED);
    return CLUE_BIT(role_clue(role)) | (role->traits & TRAIT_RUNS ? CLUE_BIT(CLUE_RUNS) : 0);
}

enum metric_kind effective_kind(const struct profile *profile, uint32_t metric)
{
    const enum metric_kind kind = profile->metrics.items[metric].kind;
    if (kind == METRIC_OTHER && metric == profile->sampling.count)
        return profile->metrics.items[profile->sampling.sampled].kind;
    return kind;
}

static bool applies(const struct role *role, enum metric_kind kind)
{
    /* Memory belongs to whoever asked for it, not to the allocator that it all passes through. */
    if (kind == METRIC_MEMORY)
        return role->category == CATEGORY_PROFILER;
    if (role->traits & TRAIT_BY_CLOCK)
        return kind == METRIC_WALL || kind == METRIC_DELAY;
    if (role->category == CATEGORY_WAITING)
        return kind != METRIC_CPU || role->traits & TRAIT_IDLE;
    return role->category != CATEGORY_PROGRAM;
}

uint8_t function_clue(const struct function *function, enum metric_kind kind)
{
    if (function->role != NO_ROLE && applies(function_role(function), kind))
        return role_clue(function_role(function));
    return function->runtime == RUNTIME_KERNEL ? CATEGORY_KERNEL : CATEGORY_PROGRAM;
}

/* What holds for every sample of the metric. */
static uint32_t metric_clues(const struct metric *metric, enum metric_kind kind)
{
    if (kind != METRIC_DELAY)
        return 0;
    return CLUE_BIT(strcmp(metric->measures, MEASURES_LOCK_HOLDERS) == 0 ? CLUE_BLOCKED : CLUE_WAITS);
}

/* The bits of labels that count under the metric. */
static uint32_t heeded_clues(enum metric_kind kind)
{
    if (kind == METRIC_MEMORY)
        return CLUE_BIT(CLUE_STATED + CATEGORY_PROFILER) | CLUE_BIT(CLUE_STATED + CATEGORY_KERNEL);
    if (kind == METRIC_CPU)
        return ~(CLUE_BIT(CLUE_WAITS) | CLUE_BIT(CLUE_BLOCKED));
    return UINT32_MAX;
}

uint8_t *function_clues(const struct profile *profile, uint32_t metric)
{
    const enum metric_kind kind = effective_kind(profile, metric);
    uint8_t *clues = alloc(profile->functions.count, sizeof *clues);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        clues[i] = function_clue(profile_function(profile, i), kind);
    return clues;
}

struct clues clues_find(const struct profile *profile, uint32_t metric)
{
    const enum metric_kind kind = effective_kind(profile, metric);
    const uint32_t always = metric_clues(&profile->metrics.items[metric], kind), heeded = heeded_clues(kind);
    const struct clues clues = {function_clues(profile, metric),
                                alloc(profile->label_sets.count, sizeof *clues.of_label_sets)};
    assert(profile->label_clues.count == profile->label_sets.count);
    for (uint32_t i = 0; i < profile->label_sets.count; i++)
        clues.of_label_sets[i] = (profile->label_clues.items[i] & heeded) | always;
    return clues;
}

void clues_free(struct clues *clues)
{
    free(clues->of_functions);
    free(clues->of_label_sets);
}
