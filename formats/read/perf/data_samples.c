/* Turns a sample record into a stack and its weight. */
#include "formats/read/perf/data_sample.h"

/* Bits of read_format. */
enum {
    READ_TIME_ENABLED = 1 << 0,
    READ_TIME_RUNNING = 1 << 1,
    READ_ID = 1 << 2,
    READ_GROUP = 1 << 3,
    READ_LOST = 1 << 4,
};

/* Over a week of cycles in one sample. A negative difference of counters looks like this. */
#define LONGEST_PERIOD (UINT64_C(1) << 52)

static uint64_t optional(const struct attribute *attribute, struct fields *body, uint64_t field,
                         uint64_t otherwise)
{
    return attribute->sample_type & field ? field_u64(body) : otherwise;
}

static size_t read_bytes(const struct attribute *attribute, uint64_t field)
{
    return attribute->read_format & field ? sizeof(uint64_t) : 0;
}

static size_t time_bytes(const struct attribute *attribute)
{
    return read_bytes(attribute, READ_TIME_ENABLED) + read_bytes(attribute, READ_TIME_RUNNING);
}

static struct fields take_counters(const struct attribute *attribute, struct fields *body)
{
    const size_t size = sizeof(uint64_t) + read_bytes(attribute, READ_ID) + read_bytes(attribute, READ_LOST);
    if (!(attribute->read_format & READ_GROUP))
        return fields_take_items(body, 1, size + time_bytes(attribute));
    const uint64_t count = field_u64(body);
    field_bytes(body, time_bytes(attribute));
    return fields_take_items(body, count, size);
}

static void take_branches(struct sample *sample, struct fields *body)
{
    const struct attribute *attribute = sample->attribute;
    const uint64_t count = field_u64(body);
    field_bytes(body, attribute->branches_have_index ? sizeof(uint64_t) : 0);
    const struct fields branches = fields_take_items(body, count, BRANCH_BYTES);
    fields_take_items(body, attribute->branches_have_counters ? count : 0, sizeof(uint64_t));
    if (attribute->branches_are_calls)
        sample->calls = branches;
}

/* A kernel thread has neither. The copy has a fixed size, and then says how much of that is the stack. */
static void take_user_state(struct sample *sample, struct fields *body)
{
    const struct attribute *attribute = sample->attribute;
    sample->abi = optional(attribute, body, SAMPLE_REGS_USER, ABI_NONE);
    if (sample->abi != ABI_NONE)
        sample->registers = fields_take_items(body, (uint64_t)__builtin_popcountll(attribute->user_registers),
                                              sizeof(uint64_t));
    const struct text copy = field_bytes(body, optional(attribute, body, SAMPLE_STACK_USER, 0));
    const uint64_t used = copy.length ? field_u64(body) : 0;
    sample->stack = text_head(copy, (size_t)MIN_OF(used, copy.length));
    sample->stack_is_full = copy.length > 0 && used >= copy.length;
}

/* The sample itself is of the thread that was running when the wait ended. */
static void take_wait(struct sample *sample)
{
    struct fields *raw = &sample->raw;
    sample->task.pid = field_u32(raw);
    sample->task.tid = field_u32(raw);
    sample->period = field_u64(raw);
    const uint64_t depth = field_u64(raw);
    sample->chain = fields_take_items(raw, depth, sizeof(uint64_t));
    sample->ip = 0;
}

static struct sample parse_sample(const struct attribute *attribute, struct perf_record *record)
{
    struct fields *body = &record->body;
    struct sample sample = {attribute, {UINT32_MAX, UINT32_MAX}, .mode = record->misc & MODE_MASK};
    field_bytes(body, attribute_bytes(attribute, SAMPLE_IDENTIFIER));
    sample.ip = optional(attribute, body, SAMPLE_IP, 0);
    if (attribute->sample_type & SAMPLE_TID) {
        sample.task.pid = field_u32(body);
        sample.task.tid = field_u32(body);
    }
    sample.time = attribute->sample_type & SAMPLE_TIME ? (double)field_u64(body) : UNKNOWN;
    field_bytes(body, attribute_bytes(attribute, SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU));
    sample.period = optional(attribute, body, SAMPLE_PERIOD, attribute->period);
    if (attribute->sample_type & SAMPLE_READ)
        sample.counters = take_counters(attribute, body);
    const uint64_t depth = optional(attribute, body, SAMPLE_CALLCHAIN, 0);
    sample.chain = fields_take_items(body, depth, sizeof(uint64_t));
    if (attribute->sample_type & SAMPLE_RAW)
        sample.raw = fields_take_items(body, field_u32(body), 1);
    if (attribute->sample_type & SAMPLE_BRANCH_STACK)
        take_branches(&sample, body);
    take_user_state(&sample, body);
    if (attribute_is_off_cpu(attribute))
        take_wait(&sample);
    body->is_short |= sample.raw.is_short;
    return sample;
}

void recording_count(struct recording *recording, uint32_t stack, struct weight weight)
{
    if (weight.event == NO_ID || weight.period > LONGEST_PERIOD) {
        recording->unusable_samples++;
        return;
    }
    struct perf_event *event = &recording->events.list.items[weight.event];
    if (event->series.sum.samples == 0) {
        const struct attribute *attribute = &recording->attributes.list.items[weight.event];
        event->role = perf_event_role(buffer_text(&attribute->name));
        event->interval = attribute->frequency ? 1e9 / (double)attribute->frequency : 0;
    }
    perf_events_count(&recording->events,
                      (struct perf_count){weight.event, stack, (double)weight.period, weight.moment});
}

static struct thread_moment moment_of(const struct sample *sample)
{
    return (struct thread_moment){sample->task.tid, sample->time};
}

/* Where one event samples for its whole group, each member weighs what it has counted since. */
static void weigh_group(struct recording *recording, struct sample *sample)
{
    const struct attribute *attribute = sample->attribute;
    while (sample->counters.rest.length) {
        const uint64_t value = field_u64(&sample->counters);
        field_bytes(&sample->counters, attribute->read_format & READ_GROUP ? 0 : time_bytes(attribute));
        const uint64_t key[] = {field_u64(&sample->counters), attribute->is_inherited ? sample->task.tid : 0};
        field_bytes(&sample->counters, read_bytes(attribute, READ_LOST));
        const uint32_t counter =
            dictionary_add(&recording->counter_keys, (struct text){(const char *)key, sizeof key});
        if (counter == recording->counters.count)
            array_push(&recording->counters, 0);
        uint64_t *last = &recording->counters.items[counter];
        if (value != *last)
            array_push(&recording->weights, (struct weight){id_map_get(&recording->attributes.by_id, key[0]),
                                                            value - *last, moment_of(sample)});
        *last = value;
    }
}

void recording_read_sample(struct recording *recording, struct perf_record *record)
{
    recording->samples++;
    if (record->attribute == NO_ID) {
        recording->unusable_samples++;
        return;
    }
    struct sample sample = parse_sample(&recording->attributes.list.items[record->attribute], record);
    if (record->body.is_short)
        return;
    recording->weights.count = 0;
    if (sample.counters.rest.length && sample.attribute->read_format & READ_ID)
        weigh_group(recording, &sample);
    else
        array_push(&recording->weights,
                   (struct weight){record->attribute, sample.period, moment_of(&sample)});
    const uint32_t labels = tasks_labels(&recording->tasks, sample.task, recording->reader->builder);
    uint64_t cookie;
    const bool is_deferred = deferred_take_cookie(&sample, &cookie);
    struct stack_walk walk = walk_begin(recording, &sample);
    if (is_deferred) {
        deferred_add(&walk, cookie, labels, &recording->weights);
    } else {
        walk_user_part(&walk, &sample);
        const uint32_t stack = reader_sample(recording->reader, LEAF_FIRST, labels);
        for (uint32_t i = 0; i < recording->weights.count; i++)
            recording_count(recording, stack, recording->weights.items[i]);
    }
    if (sample.attribute->is_tracepoint && record->attribute == recording->events.switches)
        recording_follow_tracepoint(recording, moment_of(&sample), sample.raw);
}
