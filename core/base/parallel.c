#include "core/base/parallel.h"

#include <signal.h>
#include <stdatomic.h>

#include "core/base/alloc.h"

enum { CHUNK = 4096, WORTH_A_THREAD = 1024 };

struct second_part {
    parallel_work *work;
    void *context;
    struct range range;
};

static void *run_second_part(void *argument)
{
    const struct second_part *second = argument;
    second->work(second->context, 1, second->range);
    return NULL;
}

void parallel_each(const struct range ranges[PARALLEL_PARTS], parallel_work *work, void *context)
{
    struct second_part second = {work, context, ranges[1]};
    pthread_t thread;
    const bool shared = ranges[1].end - ranges[1].begin > WORTH_A_THREAD &&
                        parallel_start_thread(&thread, run_second_part, &second);
    work(context, 0, ranges[0]);
    if (shared)
        pthread_join(thread, NULL);
    else
        run_second_part(&second);
}

struct loop {
    parallel_work *work;
    void *context;
    const struct progress *progress;
    atomic_bool cancelled;
};

/* The parts take turns, chunk by chunk, so that they have alike work even if the items differ along the way.
 */
static void run_chunks(void *context, unsigned part, struct range range)
{
    struct loop *loop = context;
    for (uint64_t at = range.begin; at < range.end && !loop->cancelled; at += PARALLEL_PARTS * CHUNK) {
        const struct range chunk = {(uint32_t)at, (uint32_t)MIN_OF(at + CHUNK, range.end)};
        loop->work(loop->context, part, chunk);
        const double fraction = (double)(chunk.end - range.begin) / (range.end - range.begin);
        if (part == 0 && !progress_report(loop->progress, "adding up", fraction))
            loop->cancelled = true;
    }
}

bool parallel_for(struct range range, parallel_work *work, void *context, const struct progress *progress)
{
    struct loop loop = {.work = work, .context = context, .progress = progress};
    const struct range ranges[] = {range, {range.begin + MIN_OF(range.end - range.begin, CHUNK), range.end}};
    parallel_each(ranges, run_chunks, &loop);
    return !loop.cancelled;
}

bool parallel_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}
