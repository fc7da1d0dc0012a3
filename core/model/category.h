/* The summary's split of a run. A sample belongs to the first of these that any of its frames is in. */
#ifndef NCPROF_CORE_MODEL_CATEGORY_H
#define NCPROF_CORE_MODEL_CATEGORY_H

enum category {
    CATEGORY_PROFILER,
    CATEGORY_COLLECTOR,
    CATEGORY_SCHEDULER,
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
        "profiler", "garbage collector", "scheduler", "allocator", "locks", "waiting", "kernel", "program",
    };
    return names[category];
}

#endif
