#include "core/base/task.h"

#include <math.h>

/* A few milliseconds, if every step misses the cache. */
enum { STEPS_PER_REPORT = 1 << 14 };

bool task_report(struct task *task)
{
    const struct progress *progress = task->progress;
    const double fraction = task->fraction > 0 ? task->fraction : (double)NAN;
    if (task->is_cancelled || !progress_report(progress, task->doing, fraction)) {
        task_cancel(task);
        return false;
    }
    task->steps_left = progress && progress->steps_per_report ? progress->steps_per_report : STEPS_PER_REPORT;
    return true;
}
