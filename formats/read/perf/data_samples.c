/* Turns a sample record into a stack and its weight. */
#include "formats/read/perf/data.h"

#include "formats/read/perf/chain.h"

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

struct sample {
    const struct attribute *attribute;
    struct task_id task;
    uint64_t ip, period;
    unsigned mode;
    struct fields counters, chain;
};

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

static struct fields take_items(struct fields *body, uint64_t count, size_t size)
{
    return (struct fields){field_bytes(body, MIN_OF(count, UINT16_MAX) * size), body->is_big_endian};
}

static struct fields take_counters(const struct attribute *attribute, struct fields *body)
{
    const size_t size = sizeof(uint64_t) + read_bytes(attribute, READ_ID) + read_bytes(attribute, READ_LOST);
    if (!(attribute->read_format & READ_GROUP))
        return take_items(body, 1, size + time_bytes(attribute));
    const uint64_t count = field_u64(body);
    field_bytes(body, time_bytes(attribute));
    return take_items(body, count, size);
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
    field_bytes(body, attribute_bytes(attribute,
                                      SAMPLE_TIME | SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU));
    sample.period = optional(attribute, body, SAMPLE_PERIOD, attribute->period);
    if (attribute->sample_type & SAMPLE_READ)
        sample.counters = take_counters(attribute, body);
    const uint64_t depth = optional(attribute, body, SAMPLE_CALLCHAIN, 0);
    sample.chain = take_items(body, depth, sizeof(uint64_t));
    return sample;
}

static void push_frame(struct recording *recording, const struct task_process *process, unsigned mode,
                       uint64_t address, bool is_return)
{
    const struct mapping *mapping = NULL;
    if (mode == MODE_USER)
        mapping = tasks_find_mapping(process, address, is_return);
    else if (mode == MODE_KERNEL)
        mapping = address_space_find(&recording->kernel, address);
    const uint32_t nowhere = mode == MODE_KERNEL ? recording->unmapped_kernel : recording->unmapped;
    /* Showing the offset in the file, as perf does, lets all processes share a frame. */
    const uint64_t position = mapping ? mapping_position(mapping, address) : address;
    reader_push(recording->reader,
                symbolizer_frame(recording->symbolizer, mapping ? mapping->module : nowhere,
                                 (struct code_address){position, position, is_return}));
}

static unsigned mode_of_mark(uint64_t mark)
{
    if (mark == PERF_MARK_KERNEL)
        return MODE_KERNEL;
    return mark == PERF_MARK_USER ? MODE_USER : MODE_MASK;
}

/* A chain starts with its own idea of the sampled address, which a precise event knows better. It
 * lacks that address if only the other side of the kernel's boundary was recorded. */
static void push_stack(struct recording *recording, struct sample *sample)
{
    struct task_process *process = tasks_process(&recording->tasks, sample->task.pid);
    if (sample->mode == MODE_USER)
        tasks_leave_exec(&recording->tasks, process);
    bool has_leaf = perf_is_code_address(sample->ip), is_return = false, is_in_user_part = false;
    if (has_leaf)
        push_frame(recording, process, sample->mode, sample->ip, false);
    for (unsigned mode = sample->mode; sample->chain.rest.length;) {
        const uint64_t address = field_u64(&sample->chain);
        /* The user's part comes last. What looks like a mark in it was only lying on the stack. */
        if (address >= PERF_FIRST_MARK && !is_in_user_part) {
            mode = mode_of_mark(address);
            is_in_user_part = mode == MODE_USER;
            is_return = false;
        } else if (perf_is_code_address(address)) {
            if (!has_leaf || (mode != sample->mode && address != sample->ip))
                push_frame(recording, process, mode, address, is_return);
            has_leaf = false;
            is_return = true;
        }
    }
}

static void count(struct recording *recording, uint32_t event, uint32_t stack, uint64_t period)
{
    if (event == NO_ID || period > LONGEST_PERIOD)
        recording->unusable_samples++;
    else
        perf_events_count(&recording->events, event, stack, (double)period);
}

/* Where one event samples for its whole group, each member weighs what it has counted since. */
static void count_group(struct recording *recording, struct sample *sample, uint32_t stack)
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
            count(recording, id_map_get(&recording->attributes.by_id, key[0]), stack, value - *last);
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
    push_stack(recording, &sample);
    const uint32_t labels = tasks_labels(&recording->tasks, sample.task, recording->reader->builder);
    const uint32_t stack = reader_sample(recording->reader, LEAF_FIRST, labels);
    if (sample.counters.rest.length && sample.attribute->read_format & READ_ID)
        count_group(recording, &sample, stack);
    else
        count(recording, record->attribute, stack, sample.period);
}
