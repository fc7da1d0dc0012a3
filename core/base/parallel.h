/* Runs a loop on several cores. A loop is cut into parts, each of which can keep sums of its own. What a part
 * gets does not depend on how the threads are scheduled, so a run can be repeated to the last bit. */
#ifndef NCPROF_CORE_BASE_PARALLEL_H
#define NCPROF_CORE_BASE_PARALLEL_H

#include <pthread.h>

#include "core/base/task.h"

enum { MOST_PARTS = 8 };

struct range {
    uint32_t begin, end;
};

static inline uint32_t range_length(struct range range)
{
    return range.end - range.begin;
}

/* How many parts suit a loop of so many steps, if each needs `bytes_each` of memory for itself: at most one
 * for each core that the process may use, since every part's sums must be added up afterwards. Small work
 * gets one, and so starts no thread. Past two, the parts together take at most a byte for each step. */
unsigned parallel_parts(const struct task *task, uint64_t steps, uint64_t bytes_each);

/* The nth of `parts` runs of nearly equal length that cover the range in order. */
struct range range_part(struct range range, unsigned nth, unsigned parts);

/* Does some of a loop. Calls with the same `part` never overlap, and come in the order of their ranges.
 * `task` is the thread's own: count steps on it, and stop when it says so. */
typedef void loop_body(void *context, unsigned part, struct range range, struct task *task);

struct parallel_loop {
    struct range range;
    unsigned parts;
    loop_body *body;
    void *context;
    /* Each part is one call, for its range_part. Otherwise short runs are dealt out to the parts like cards,
     * which gives them alike work even if the items differ along the way. */
    bool is_in_order;
};

/* Returns false if the task is cancelled. Part 0 is done by the calling thread, which alone reports progress.
 */
bool parallel_run(struct parallel_loop loop, struct task *task);

/* Starts a thread that takes no signals, which must reach the thread that owns the terminal. */
bool parallel_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
