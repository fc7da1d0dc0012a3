/* The summary's split of a run. core/runtimes/clues.h says which one a sample belongs to. */
#ifndef NCPROF_CORE_MODEL_CATEGORY_H
#define NCPROF_CORE_MODEL_CATEGORY_H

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

#endif
