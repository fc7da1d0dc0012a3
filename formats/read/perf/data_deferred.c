/* A kernel can defer the user's part of a call chain until the thread is about to run its own code again.
 * The sample then ends in a cookie, and waits for a record with the same one. */
#include "formats/read/perf/data_sample.h"

#include "formats/read/perf/chain.h"

struct waiting_sample {
    uint64_t cookie;
    struct stack_walk walk;
    uint32_t labels, frame_count, weight_count;
    uint32_t switches_before; /* among the thread's */
};

struct waiting_switch {
    struct thread_moment moment;
    enum switching switching;
};

/* The frames and weights of its samples lie one after another. */
struct waiting_thread {
    ARRAY(struct waiting_sample) samples;
    id_list frames;
    weight_list weights;
    ARRAY(struct waiting_switch) switches;
};

bool deferred_take_cookie(struct sample *sample, uint64_t *cookie)
{
    const size_t length = sample->chain.rest.length, tail_bytes = 2 * sizeof(uint64_t);
    if (!sample->attribute->defers_chains || length < tail_bytes)
        return false;
    struct fields tail = sample->chain;
    field_bytes(&tail, length - tail_bytes);
    if (field_u64(&tail) != PERF_MARK_DEFERRED)
        return false;
    *cookie = field_u64(&tail);
    sample->chain.rest.length -= tail_bytes;
    return true;
}

void deferred_add(const struct stack_walk *walk, uint64_t cookie, uint32_t labels, const weight_list *weights)
{
    struct deferred *deferred = &walk->recording->deferred;
    const uint32_t number = id_map_number(&deferred->by_tid, walk->task.tid);
    if (number == deferred->threads.count)
        array_push(&deferred->threads, alloc_zeroed(1, sizeof(struct waiting_thread)));
    struct waiting_thread *thread = deferred->threads.items[number];
    id_list *stack = &walk->recording->reader->stack;
    array_push(&thread->samples, (struct waiting_sample){cookie, *walk, labels, stack->count, weights->count,
                                                         thread->switches.count});
    for (uint32_t i = 0; i < stack->count; i++)
        array_push(&thread->frames, stack->items[i]);
    for (uint32_t i = 0; i < weights->count; i++)
        array_push(&thread->weights, weights->items[i]);
    stack->count = 0;
}

void recording_switch(struct recording *recording, struct thread_moment moment, enum switching switching)
{
    const uint32_t number = id_map_get(&recording->deferred.by_tid, moment.tid);
    struct waiting_thread *thread = number != NO_ID ? recording->deferred.threads.items[number] : NULL;
    if (thread && thread->samples.count)
        array_push(&thread->switches, (struct waiting_switch){moment, switching});
    else
        waits_switch(&recording->events.waits, moment, switching);
}

/* Returns where they end. */
static uint32_t pass_on_switches(struct recording *recording, const struct waiting_thread *thread,
                                 struct range switches)
{
    for (uint32_t i = switches.begin; i < switches.end; i++)
        waits_switch(&recording->events.waits, thread->switches.items[i].moment,
                     thread->switches.items[i].switching);
    return switches.end;
}

/* Samples with another cookie have lost their record, and go without the user's frames. */
static void complete(struct recording *recording, struct waiting_thread *thread, uint64_t cookie,
                     struct fields chain)
{
    const struct attribute plain = {0};
    uint32_t frame = 0, weight = 0, switched = 0;
    for (uint32_t i = 0; i < thread->samples.count; i++) {
        struct waiting_sample *waiting = &thread->samples.items[i];
        switched = pass_on_switches(recording, thread, (struct range){switched, waiting->switches_before});
        for (uint32_t j = 0; j < waiting->frame_count; j++)
            reader_push(recording->reader, thread->frames.items[frame++]);
        waiting->walk.process = tasks_process(&recording->tasks, waiting->walk.task.pid);
        if (waiting->cookie == cookie && chain.rest.length)
            walk_user_part(&waiting->walk, &(struct sample){&plain, .chain = chain});
        else
            waiting->walk.tally->lost++;
        const uint32_t stack = reader_sample(recording->reader, LEAF_FIRST, waiting->labels);
        for (uint32_t j = 0; j < waiting->weight_count; j++)
            recording_count(recording, stack, thread->weights.items[weight++]);
    }
    pass_on_switches(recording, thread, (struct range){switched, thread->switches.count});
    thread->samples.count = thread->frames.count = thread->weights.count = thread->switches.count = 0;
}

void recording_read_deferred_chain(struct recording *recording, struct perf_record *record)
{
    const uint64_t cookie = field_u64(&record->body), depth = field_u64(&record->body);
    const struct fields chain = fields_take_items(&record->body, depth, sizeof(uint64_t));
    /* The trailer starts with the process and the thread. */
    field_u32(&record->body);
    const uint32_t number = id_map_get(&recording->deferred.by_tid, field_u32(&record->body));
    if (number != NO_ID && !record->body.is_short)
        complete(recording, recording->deferred.threads.items[number], cookie, chain);
}

void recording_finish_deferred(struct recording *recording)
{
    struct deferred *deferred = &recording->deferred;
    for (uint32_t i = 0; i < deferred->threads.count; i++) {
        struct waiting_thread *thread = deferred->threads.items[i];
        complete(recording, thread, 0, (struct fields){0});
        free(thread->samples.items);
        free(thread->frames.items);
        free(thread->weights.items);
        free(thread->switches.items);
        free(thread);
    }
    free(deferred->threads.items);
    id_map_free(&deferred->by_tid);
    *deferred = (struct deferred){0};
}
