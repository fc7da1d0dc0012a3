#include "tui/cli/loader.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/parallel.h"

/* Editions come each second, or as seldom as it takes to keep their making to this share of the time. */
static const double PERIOD_SECONDS = 1, MOST_SHARE = 0.03;

struct loader {
    struct loader_source source;
    struct load_options options;
    struct progress progress;
    struct watcher watcher;
    pthread_t thread;
    int news[2]; /* a pipe */

    /* The thread's own. */
    struct error error;
    double due, began_edition, last_cost;

    pthread_mutex_t lock; /* guards all below it */
    struct loader_state state;
    struct profile *edition;
    bool wants_more, is_cancelled;
    double stop_time;
};

static void announce(const struct loader *loader)
{
    /* A pipe that is full has news in it already. */
    if (write(loader->news[1], "", 1) < 0)
        return;
}

static bool report_progress(void *context, const char *doing, double fraction)
{
    struct loader *loader = context;
    pthread_mutex_lock(&loader->lock);
    loader->state.doing = doing;
    loader->state.fraction = fraction;
    const bool goes_on = !loader->is_cancelled;
    pthread_mutex_unlock(&loader->lock);
    return goes_on;
}

static enum watching ask(void *context)
{
    struct loader *loader = context;
    const double now = loader->began_edition = seconds_now();
    pthread_mutex_lock(&loader->lock);
    if (!loader->state.is_live)
        announce(loader);
    loader->state.is_live = true;
    const bool stops = now >= loader->stop_time, is_due = loader->wants_more && now >= loader->due;
    pthread_mutex_unlock(&loader->lock);
    if (stops)
        return WATCH_NO_MORE;
    return is_due ? WATCH_EDITION : WATCH_ON;
}

static void hand_over(struct loader *loader, struct profile *edition, bool is_last)
{
    pthread_mutex_lock(&loader->lock);
    struct profile *unseen = edition ? loader->edition : NULL;
    loader->edition = edition ? edition : loader->edition;
    loader->wants_more = false;
    loader->state.is_over = is_last;
    announce(loader);
    pthread_mutex_unlock(&loader->lock);
    profile_free(unseen);
}

/* One slow edition says little, since it may have had to read a large binary. */
static void take(void *context, struct profile *edition)
{
    static const double retry_seconds = 0.1;
    struct loader *loader = context;
    const double cost = seconds_now() - loader->began_edition;
    const double period = fmax(PERIOD_SECONDS, fmin(cost, loader->last_cost) / MOST_SHARE);
    loader->due = loader->began_edition + (edition ? period : retry_seconds);
    loader->last_cost = cost;
    if (edition)
        hand_over(loader, edition, false);
}

static void *load(void *argument)
{
    struct loader *loader = argument;
    const struct loader_source *source = &loader->source;
    hand_over(loader,
              source->path
                  ? load_profile(source->path, &loader->options, &loader->error)
                  : load_open_file(source->descriptor, NULL, source->title, &loader->options, &loader->error),
              true);
    return NULL;
}

struct loader *loader_start(struct loader_source source, const struct load_options *options,
                            struct error *error)
{
    struct loader *loader = alloc(1, sizeof *loader);
    *loader = (struct loader){
        .source = source,
        .options = *options,
        .progress = {report_progress, loader},
        .watcher = {ask, take, loader, .is_live = !source.path},
        .due = seconds_now() + source.first_edition,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .state = {PROGRESS_WAITING, NAN},
        .wants_more = true,
        .stop_time = INFINITY,
    };
    loader->options.progress = &loader->progress;
    loader->options.watcher = &loader->watcher;
    if (pipe(loader->news) != 0) {
        error_set(error, "cannot make a pipe: %s", strerror(errno));
        free(loader);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(loader->news); i++) {
        fcntl(loader->news[i], F_SETFD, FD_CLOEXEC);
        fcntl(loader->news[i], F_SETFL, O_NONBLOCK);
    }
    if (!parallel_start_thread(&loader->thread, load, loader))
        alloc_failed();
    return loader;
}

int loader_descriptor(const struct loader *loader)
{
    return loader->news[0];
}

struct loader_state loader_look(struct loader *loader, struct profile **edition)
{
    char bytes[64];
    while (read(loader->news[0], bytes, sizeof bytes) > 0)
        continue;
    pthread_mutex_lock(&loader->lock);
    const struct loader_state state = loader->state;
    struct profile *newer = loader->edition;
    loader->edition = NULL;
    pthread_mutex_unlock(&loader->lock);
    if (newer) {
        profile_free(*edition);
        *edition = newer;
    }
    return state;
}

void loader_want_more(struct loader *loader)
{
    pthread_mutex_lock(&loader->lock);
    loader->wants_more = true;
    pthread_mutex_unlock(&loader->lock);
}

void loader_stop_at(struct loader *loader, double time)
{
    pthread_mutex_lock(&loader->lock);
    loader->stop_time = fmin(loader->stop_time, time);
    pthread_mutex_unlock(&loader->lock);
}

const struct error *loader_error(const struct loader *loader)
{
    return &loader->error;
}

void loader_free(struct loader *loader)
{
    pthread_mutex_lock(&loader->lock);
    loader->is_cancelled = true;
    pthread_mutex_unlock(&loader->lock);
    pthread_join(loader->thread, NULL);
    pthread_mutex_destroy(&loader->lock);
    profile_free(loader->edition);
    close(loader->news[0]);
    close(loader->news[1]);
    free(loader);
}
