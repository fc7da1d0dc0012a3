#include "formats/read/perf/waits.h"

#include "core/model/category.h"
#include "core/model/threads.h"

struct thread_clock {
    double since;    /* it was last seen, or UNKNOWN */
    uint32_t sample; /* at which it waits, or NO_ID */
    uint32_t labels; /* of the last such sample */
    bool is_preempted;
};

/* Every processor has an idle task, and all have the id 0. */
static struct thread_clock *thread_at(struct waits *waits, struct thread_moment moment)
{
    if (moment.tid == 0 || moment.tid == NO_ID || !is_known(moment.time))
        return NULL;
    waits->latest = fmax(waits->latest, moment.time);
    const uint32_t number = id_map_number(&waits->by_tid, moment.tid);
    if (number == waits->threads.count)
        array_push(&waits->threads, (struct thread_clock){UNKNOWN, NO_ID, NO_LABELS});
    return &waits->threads.items[number];
}

static uint32_t with_label(struct builder *builder, uint32_t labels, const char *key, const char *value)
{
    const uint32_t set = builder_reserve_labels(builder);
    builder_define_labels_as(builder, set, labels, (struct label_spec){text_of(key), text_of(value)});
    return set;
}

static uint32_t labels_of_wait(struct waits *waits, const struct thread_clock *thread)
{
    const uint64_t key = id_pair(thread->labels, thread->is_preempted);
    uint32_t set = id_map_get(&waits->label_sets, key);
    if (set != NO_ID)
        return set;
    set =
        with_label(waits->builder, thread->labels, LABEL_STATE, thread->is_preempted ? "queued" : "blocked");
    /* Where it happened to be interrupted says nothing of why. */
    if (thread->is_preempted)
        set = with_label(waits->builder, set, LABEL_CATEGORY, category_name(CATEGORY_SCHEDULER));
    id_map_set(&waits->label_sets, key, set);
    return set;
}

static uint32_t sample_of_wait(struct waits *waits, const struct thread_clock *thread)
{
    const uint64_t key = id_pair(thread->sample, thread->is_preempted);
    uint32_t sample = id_map_get(&waits->copies, key);
    if (sample == NO_ID) {
        sample = builder_sample_as(waits->builder, thread->sample, labels_of_wait(waits, thread));
        id_map_set(&waits->copies, key, sample);
    }
    return sample;
}

static void end_wait(struct waits *waits, struct thread_clock *thread, double time, bool is_exact)
{
    const double length = fmax(time - thread->since, 0);
    waits->off.track.lasts = true;
    series_add(&waits->off, sample_of_wait(waits, thread), length, thread->since);
    waits->overstated += is_exact ? 0 : length;
    thread->sample = NO_ID;
    thread->since = time;
}

static void run_until(struct waits *waits, struct thread_clock *thread, double time, double most)
{
    if (thread->sample != NO_ID)
        end_wait(waits, thread, time, false);
    const double length = fmin(known_or(time - thread->since, 0), most);
    if (length > 0)
        waits->running += length;
    if (length > 0 && !waits->has_running_samples)
        series_add(&waits->between, (uint32_t)(thread - waits->threads.items), length, thread->since);
    thread->since = time;
}

void waits_begin(struct waits *waits, struct thread_moment moment, uint32_t sample)
{
    struct thread_clock *thread = thread_at(waits, moment);
    if (!thread)
        return;
    run_until(waits, thread, moment.time, INFINITY);
    *thread = (struct thread_clock){moment.time, sample,
                                    builder_profile(waits->builder)->sample_labels.items[sample]};
}

void waits_switch(struct waits *waits, struct thread_moment moment, enum switching switching)
{
    struct thread_clock *thread = thread_at(waits, moment);
    if (!thread)
        return;
    if (switching == SWITCH_PREEMPTED) {
        thread->is_preempted = true;
    } else if (switching == SWITCH_EXIT) {
        /* Its last switch is no wait, and its id may be used again. */
        if (thread->sample == NO_ID || thread->since < moment.time)
            run_until(waits, thread, moment.time, waits->off.sum.samples > 0 ? INFINITY : 0);
        *thread = (struct thread_clock){UNKNOWN, NO_ID, thread->labels};
    } else if (thread->sample != NO_ID) {
        waits->has_switch_ins = true;
        end_wait(waits, thread, moment.time, true);
    } else {
        thread->since = known_or(thread->since, moment.time);
    }
}

void waits_see(struct waits *waits, struct thread_moment moment, double interval)
{
    struct thread_clock *thread = thread_at(waits, moment);
    if (thread)
        run_until(waits, thread, moment.time, waits->has_switch_ins ? INFINITY : interval);
}

/* Where no switch back is recorded, a thread may have woken unseen. */
void waits_finish(struct waits *waits)
{
    for (uint32_t i = 0; i < waits->threads.count; i++)
        if (waits->threads.items[i].sample != NO_ID)
            end_wait(waits, &waits->threads.items[i], waits->latest, waits->has_switch_ins);
}

void waits_add_running(const struct waits *waits, struct series *running)
{
    const struct track *between = &waits->between.track;
    if (waits->between.sum.samples == 0)
        return;
    uint32_t frame = builder_frame(waits->builder, (struct frame_spec){{text_of(UNSAMPLED_RUNNING)}});
    running->track.lasts = true;
    for (uint32_t i = 0; i < between->events.count; i++) {
        const struct timed_event event = between->events.items[i];
        const uint32_t labels = waits->threads.items[event.sample].labels;
        /* One that was only named as the next is no part of the recording. */
        if (labels != NO_LABELS)
            series_add(running, builder_sample(waits->builder, &(id_list){&frame, 1}, ROOT_FIRST, labels),
                       event.weight, event.at);
    }
}

static bool is_scheduler(const struct function *function)
{
    const struct text name = text_of(function->name);
    return function->flags & FUNCTION_KERNEL &&
           (text_starts(name, "schedule") || text_is(name, "__schedule") ||
            text_starts(name, "preempt_schedule"));
}

void waits_prune(const struct waits *waits)
{
    const struct profile *profile = builder_profile(waits->builder);
    for (uint32_t i = 0; i < waits->off.tallies.count; i++)
        if (waits->off.tallies.items[i].samples > 0)
            builder_prune_only(waits->builder, i);
    for (uint32_t i = 0; i < profile->functions.count && waits->off.sum.samples > 0; i++)
        if (is_scheduler(profile_function(profile, i)))
            builder_prune_function(waits->builder, i);
}

struct waits waits_copy(const struct waits *waits, struct builder *builder)
{
    struct waits copy = *waits;
    copy.builder = builder;
    array_unshare(&copy.threads);
    copy.by_tid = id_map_copy(&waits->by_tid);
    copy.copies = id_map_copy(&waits->copies);
    copy.label_sets = id_map_copy(&waits->label_sets);
    copy.off = series_copy(&waits->off);
    copy.between = series_copy(&waits->between);
    return copy;
}

void waits_free(struct waits *waits)
{
    free(waits->threads.items);
    id_map_free(&waits->by_tid);
    id_map_free(&waits->copies);
    id_map_free(&waits->label_sets);
    series_free(&waits->off);
    series_free(&waits->between);
}
