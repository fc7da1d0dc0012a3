/* The summary's split of a run. core/runtimes/clues.h says which one a sample belongs to. */
#ifndef NCPROF_CORE_MODEL_CATEGORY_H
#define NCPROF_CORE_MODEL_CATEGORY_H

#include "core/base/text.h"

/* A label that states a sample's category, where its frames no longer show it. It is not listed. */
#define LABEL_CATEGORY "ncprof::category"

enum category {
    CATEGORY_PROFILER,
    CATEGORY_COLLECTOR,
    CATEGORY_SCHEDULER,
    CATEGORY_COMPILER,
    CATEGORY_ALLOCATOR,
    CATEGORY_LOCKS,
    CATEGORY_WAITING,
    CATEGORY_KERNEL,
    CATEGORY_PROGRAM,
    CATEGORY_COUNT
};

static inline const char *category_name(enum category category)
{
    static const char *const names[CATEGORY_COUNT] = {
        [CATEGORY_PROFILER] = "profiler",   [CATEGORY_COLLECTOR] = "garbage collector",
        [CATEGORY_SCHEDULER] = "scheduler", [CATEGORY_ALLOCATOR] = "allocator",
        [CATEGORY_LOCKS] = "locks",         [CATEGORY_WAITING] = "waiting",
        [CATEGORY_KERNEL] = "kernel",       [CATEGORY_PROGRAM] = "program",
        [CATEGORY_COMPILER] = "compiler",
    };
    return names[category];
}

/* CATEGORY_COUNT if there is none. */
static inline enum category category_named(struct text name)
{
    enum category category = 0;
    while (category < CATEGORY_COUNT && !text_is(name, category_name(category)))
        category++;
    return category;
}

#endif
