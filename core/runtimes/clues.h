/* Which category a sample belongs to. Each of its frames gives one clue, and its labels and the metric give
 * more. A loop over samples only has to gather them, as bits. */
#ifndef NCPROF_CORE_RUNTIMES_CLUES_H
#define NCPROF_CORE_RUNTIMES_CLUES_H

#include "core/runtimes/runtime.h"

/* A clue below CATEGORY_COUNT is that category: the sample is in its code. */
enum clue {
    /* This plus a category: the sample is of a thread that serves it. */
    CLUE_LOOP = CATEGORY_COUNT,
    FRAME_CLUES = 16, /* all that a frame can give are below this */

    /* What the file states of the thread. */
    CLUE_RUNS = FRAME_CLUES,
    CLUE_WAITS,
    CLUE_BLOCKED, /* at a lock */
    CLUE_STATED,  /* this plus a category: see LABEL_CATEGORY */
};

#define CLUE_BIT(clue) (UINT32_C(1) << (clue))

struct clues {
    uint8_t *of_functions;
    uint32_t *of_label_sets; /* as bits, with the metric's own */
};

uint8_t function_clue(const struct function *function, enum metric_kind kind);

/* Only those of the functions, for the caller to free. */
uint8_t *function_clues(const struct profile *profile, uint32_t metric);

/* The caller releases them with clues_free. */
struct clues clues_find(const struct profile *profile, uint32_t metric);
void clues_free(struct clues *clues);

/* A state that the file gives decides. Otherwise a cause comes before its means: the collector's locks, and
 * the kernel's work on them, are the collector's. */
enum category category_of_clues(uint32_t bits);

/* The category that a frame's clue points to. */
static inline enum category clue_category(uint8_t clue)
{
    return (enum category)(clue < CLUE_LOOP ? clue : clue - CLUE_LOOP);
}

/* The bits that a label with this role gives. */
uint32_t label_clues(const struct role *role);

/* A count of samples is of the same kind as what was sampled. */
enum metric_kind effective_kind(const struct profile *profile, uint32_t metric);

/* Where there are no stacks, a function's own cost is in this. */
static inline enum category function_category(const struct clues *clues, uint32_t function)
{
    return category_of_clues(CLUE_BIT(clues->of_functions[function]) | clues->of_label_sets[0]);
}

static inline uint32_t stack_clues(struct stack stack, const uint8_t *frame_clues)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < stack.depth; i++)
        bits |= CLUE_BIT(frame_clues[stack.frames[i]]);
    return bits;
}

static inline enum category sample_category(const struct profile *profile, uint32_t sample,
                                            const uint8_t *frame_clues, const uint32_t *set_clues)
{
    return category_of_clues(stack_clues(profile_stack(profile, sample), frame_clues) |
                             set_clues[profile->sample_labels.items[sample]]);
}

#endif
