#include "formats/input/read_ahead.h"

#include <string.h>
#include <time.h>

#include "core/base/clock.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"

enum { USUAL_BLOCKS = 8, MOST_BLOCKS = 4096, WAIT_NANOSECONDS = 20000000, SMALLEST_READ = 4 };

struct read_ahead {
    struct stream *stream;
    pthread_t thread;
    bool may_block, has_thread;
    pthread_cond_t changed;
    pthread_mutex_t lock; /* guards all below it */
    uint64_t filled, released;
    uint64_t bytes; /* in the queue */
    bool stopping, keeps_up;
    struct block *queue[MOST_BLOCKS];
    ARRAY(struct block *) spares;
};

static struct block *take_spare(struct read_ahead *ahead)
{
    return ahead->spares.count ? ahead->spares.items[--ahead->spares.count] : alloc(1, sizeof(struct block));
}

static void enqueue(struct read_ahead *ahead, struct block *block)
{
    ahead->queue[ahead->filled++ % MOST_BLOCKS] = block;
    ahead->bytes += block->length;
}

static bool is_full(const struct read_ahead *ahead)
{
    return ahead->filled - ahead->released >= (ahead->keeps_up ? MOST_BLOCKS : USUAL_BLOCKS) ||
           ahead->bytes >= LIMIT_BACKLOG_BYTES;
}

/* Returns whether there may be more. What a pipe gives is handed on at once, since more may be long in
 * coming. */
static bool fill(const struct read_ahead *ahead, struct block *block)
{
    struct stream *stream = ahead->stream;
    block->length = 0;
    block->is_last = false;
    block->error.kind = ERROR_NONE;
    while (BLOCK_BYTES - block->length >= SMALLEST_READ && !block->is_last &&
           !(ahead->may_block && block->length)) {
        const size_t count =
            stream_read(stream, block->bytes + block->length, BLOCK_BYTES - block->length, &block->error);
        block->length += count;
        block->is_last = count == 0 || error_is_set(&block->error);
    }
    block->position = stream_position(stream);
    block->is_plain = stream_is_plain(stream);
    return !block->is_last;
}

static void *fill_blocks(void *argument)
{
    struct read_ahead *ahead = argument;
    pthread_mutex_lock(&ahead->lock);
    for (bool more = true; more && !ahead->stopping;) {
        if (is_full(ahead)) {
            pthread_cond_wait(&ahead->changed, &ahead->lock);
            continue;
        }
        struct block *block = take_spare(ahead);
        pthread_mutex_unlock(&ahead->lock);
        more = fill(ahead, block);
        pthread_mutex_lock(&ahead->lock);
        enqueue(ahead, block);
        pthread_cond_signal(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

struct read_ahead *read_ahead_new(struct stream *stream, bool may_block)
{
    struct read_ahead *ahead = alloc_zeroed(1, sizeof *ahead);
    ahead->stream = stream;
    ahead->may_block = may_block;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    /* Most files fit in one block, and need no thread. */
    if (!may_block) {
        struct block *first = take_spare(ahead);
        fill(ahead, first);
        enqueue(ahead, first);
    }
    if (may_block || !ahead->queue[0]->is_last) {
        ahead->has_thread = parallel_start_thread(&ahead->thread, fill_blocks, ahead);
        if (!ahead->has_thread)
            alloc_failed();
    }
    return ahead;
}

void read_ahead_free(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->stopping = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    stream_interrupt(ahead->stream);
    if (ahead->has_thread)
        pthread_join(ahead->thread, NULL);
    pthread_mutex_destroy(&ahead->lock);
    pthread_cond_destroy(&ahead->changed);
    stream_free(ahead->stream);
    while (ahead->released < ahead->filled)
        free(ahead->queue[ahead->released++ % MOST_BLOCKS]);
    for (uint32_t i = 0; i < ahead->spares.count; i++)
        free(ahead->spares.items[i]);
    free(ahead->spares.items);
    free(ahead);
}

void read_ahead_keep_up(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->keeps_up = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
}

bool read_ahead_is_ready(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    const bool is_ready = ahead->filled > ahead->released;
    pthread_mutex_unlock(&ahead->lock);
    return is_ready;
}

const struct block *read_ahead_take(struct read_ahead *ahead)
{
    const struct timespec deadline = deadline_in(WAIT_NANOSECONDS);
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled == ahead->released &&
           pthread_cond_timedwait(&ahead->changed, &ahead->lock, &deadline) == 0)
        continue;
    const struct block *block =
        ahead->filled > ahead->released ? ahead->queue[ahead->released % MOST_BLOCKS] : NULL;
    pthread_mutex_unlock(&ahead->lock);
    return block;
}

void read_ahead_release(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    struct block *block = ahead->queue[ahead->released++ % MOST_BLOCKS];
    ahead->bytes -= block->length;
    if (ahead->spares.count < USUAL_BLOCKS)
        array_push(&ahead->spares, block);
    else
        free(block);
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
}
