#include "core/util/parallel.h"

#include <signal.h>
#include <stdatomic.h>

#include "core/util/alloc.h"

enum { CHUNK = 8192 };

struct loop {
    struct range range;
    parallel_work *work;
    void *context;
    atomic_bool cancelled;
};

static void run_part(struct loop *loop, unsigned part, const struct progress *progress)
{
    const struct range all = loop->range;
    for (uint64_t at = (uint64_t)all.begin + part * CHUNK; at < all.end && !loop->cancelled;
         at += PARALLEL_PARTS * CHUNK) {
        const struct range chunk = {(uint32_t)at, (uint32_t)MIN_OF(at + CHUNK, all.end)};
        loop->work(loop->context, part, chunk);
        if (!progress_report(progress, "adding up", (double)(chunk.end - all.begin) / (all.end - all.begin)))
            loop->cancelled = true;
    }
}

static void *run_second_part(void *loop)
{
    run_part(loop, 1, NULL);
    return NULL;
}

bool parallel_for(struct range range, parallel_work *work, void *context, const struct progress *progress)
{
    struct loop loop = {.range = range, .work = work, .context = context};
    pthread_t thread;
    const bool shared =
        range.end - range.begin > CHUNK && parallel_start_thread(&thread, run_second_part, &loop);
    run_part(&loop, 0, progress);
    if (shared)
        pthread_join(thread, NULL);
    else
        run_part(&loop, 1, progress);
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
