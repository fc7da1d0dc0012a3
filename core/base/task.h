/* One piece of long work. It counts its steps, reports its progress every so many, and remembers being
 * cancelled. So each of its loops need only ask whether to go on, and all later ones then end at once:
 *
 *     struct task task = {progress, "sorting"};
 *     for (uint32_t i = 0; i < count && task_goes_on(&task, 1); i++)
 *         ...
 *     return !task.is_cancelled;
 *
 * A step is about one look-up in memory. A task belongs to one thread. A zeroed one is never cancelled. */
#ifndef NCPROF_CORE_BASE_TASK_H
#define NCPROF_CORE_BASE_TASK_H

#include <stdint.h>

#include "core/base/progress.h"

struct task {
    const struct progress *progress; /* may be NULL */
    const char *doing;
    double fraction;    /* how much is done, or 0 where that is not known */
    int64_t steps_left; /* until the next report; the first step makes one */
    bool is_cancelled;
};

/* Reports now, and returns whether to go on. */
bool task_report(struct task *task);

/* For when some work that has a task of its own has been cancelled. */
static inline void task_cancel(struct task *task)
{
    task->is_cancelled = true;
    task->steps_left = 0;
}

static inline bool task_goes_on(struct task *task, uint64_t steps)
{
    task->steps_left -= (int64_t)steps;
    return task->steps_left > 0 || task_report(task);
}

#endif
