#include "core/base/parallel.h"

#include <assert.h>
#include <signal.h>
#include <stdatomic.h>

#include "core/base/alloc.h"
#include "core/base/clock.h"
#include "core/base/cores.h"

enum { STEPS_WORTH_A_PART = 1 << 15, LONGEST_RUN = 4096, RUNS_PER_PART = 4 };
enum { WAIT_NS = 5000000 };

unsigned parallel_parts(const struct task *task, uint64_t steps, uint64_t bytes_each)
{
    if (task->progress && task->progress->parts)
        return task->progress->parts;
    const uint64_t worthwhile = MAX_OF(steps / STEPS_WORTH_A_PART, 1);
    const uint64_t affordable = MAX_OF(steps / (bytes_each + 1), 2);
    const uint64_t wanted = MIN_OF(worthwhile, affordable);
    if (wanted == 1)
        return 1;
    const unsigned cores = cores_available();
    return (unsigned)MIN_OF(wanted, MIN_OF(cores, MOST_PARTS));
}

struct range range_part(struct range range, unsigned nth, unsigned parts)
{
    assert(nth < parts);
    const uint64_t length = range_length(range);
    return (struct range){range.begin + (uint32_t)(length * nth / parts),
                          range.begin + (uint32_t)(length * (nth + 1) / parts)};
}

/* What the threads of one loop share. */
struct team {
    struct parallel_loop loop;
    atomic_uint next_part, items_done;
    atomic_bool is_cancelled;
    pthread_mutex_t lock;
    pthread_cond_t helper_ended;
    unsigned ended_helpers; /* under the lock */
};

static void run_range(struct team *team, unsigned part, struct range range, struct task *task)
{
    team->loop.body(team->loop.context, part, range, task);
    team->items_done += range_length(range);
    task->fraction = (double)team->items_done / range_length(team->loop.range);
}

static void run_part(struct team *team, unsigned part, struct task *task)
{
    const struct parallel_loop *loop = &team->loop;
    if (loop->is_in_order) {
        run_range(team, part, range_part(loop->range, part, loop->parts), task);
        return;
    }
    const uint64_t run = MIN_OF(range_length(loop->range) / (loop->parts * RUNS_PER_PART) + 1, LONGEST_RUN);
    for (uint64_t at = loop->range.begin + part * run; at < loop->range.end && !task->is_cancelled;
         at += loop->parts * run)
        run_range(team, part, (struct range){(uint32_t)at, (uint32_t)MIN_OF(at + run, loop->range.end)},
                  task);
}

static void take_parts(struct team *team, struct task *task)
{
    for (unsigned part = team->next_part++; part < team->loop.parts && !task->is_cancelled;
         part = team->next_part++)
        run_part(team, part, task);
}

static bool team_goes_on(void *context, const char *doing, double fraction)
{
    (void)doing;
    (void)fraction;
    const struct team *team = context;
    return !team->is_cancelled;
}

static void *help(void *context)
{
    struct team *team = context;
    const struct progress progress = {team_goes_on, team};
    take_parts(team, &(struct task){&progress});
    pthread_mutex_lock(&team->lock);
    team->ended_helpers++;
    pthread_cond_signal(&team->helper_ended);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* Waits a moment at most, and returns whether they have all ended. */
static bool wait_for_helpers(struct team *team, unsigned helpers)
{
    const struct timespec until = deadline_in(WAIT_NS);
    pthread_mutex_lock(&team->lock);
    if (team->ended_helpers < helpers)
        pthread_cond_timedwait(&team->helper_ended, &team->lock, &until);
    const bool all_ended = team->ended_helpers == helpers;
    pthread_mutex_unlock(&team->lock);
    return all_ended;
}

static void take_parts_with_helpers(struct team *team, struct task *task)
{
    pthread_t threads[MOST_PARTS];
    unsigned helpers = 0;
    while (helpers + 1 < team->loop.parts && parallel_start_thread(&threads[helpers], help, team))
        helpers++;
    run_part(team, 0, task);
    take_parts(team, task);
    while (!task->is_cancelled && !wait_for_helpers(team, helpers))
        task_report(task);
    team->is_cancelled = task->is_cancelled;
    for (unsigned i = 0; i < helpers; i++)
        pthread_join(threads[i], NULL);
    pthread_cond_destroy(&team->helper_ended);
    pthread_mutex_destroy(&team->lock);
}

bool parallel_run(struct parallel_loop loop, struct task *task)
{
    assert(loop.parts >= 1 && loop.parts <= MOST_PARTS && loop.range.begin <= loop.range.end);
    if (!task_goes_on(task, 1))
        return false;
    if (loop.parts == 1) {
        loop.body(loop.context, 0, loop.range, task);
    } else {
        struct team team = {loop, .next_part = 1, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .helper_ended = PTHREAD_COND_INITIALIZER};
        take_parts_with_helpers(&team, task);
        task->fraction = 0;
    }
    return !task->is_cancelled;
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
