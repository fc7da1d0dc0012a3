/* What a recording says of context switches. */
#include "formats/read/perf/data.h"

enum { MISC_SWITCH_OUT = 1 << 13, MISC_SWITCH_PREEMPT = 1 << 14 };

/* Only the trailer says whose the record is. */
void recording_read_switch(struct recording *recording, struct perf_record *record)
{
    if (record->attribute == NO_ID)
        return;
    const struct attribute *attribute = &recording->attributes.list.items[record->attribute];
    const uint64_t needed = SAMPLE_TID | SAMPLE_TIME;
    if (!attribute->has_trailers || (attribute->sample_type & needed) != needed)
        return;
    field_bytes(&record->body, record->type == RECORD_SWITCH_CPU_WIDE ? 2 * sizeof(uint32_t) : 0);
    field_u32(&record->body); /* the process */
    struct thread_moment moment = {field_u32(&record->body)};
    moment.time = (double)field_u64(&record->body);
    if (!(record->misc & MISC_SWITCH_OUT))
        recording_switch(recording, moment, SWITCH_IN);
    else if (record->misc & MISC_SWITCH_PREEMPT)
        recording_switch(recording, moment, SWITCH_PREEMPTED);
}

void recording_read_exit(struct recording *recording, struct perf_record *record)
{
    field_u64(&record->body); /* the process, and its parent */
    struct thread_moment moment = {field_u32(&record->body)};
    field_u32(&record->body);
    moment.time = (double)field_u64(&record->body);
    recording_switch(recording, moment, SWITCH_EXIT);
    if (perf_events_are_own(&recording->events))
        recording->events.own_run.end = fmax(recording->events.own_run.end, moment.time);
}

/* The common fields, and then for each thread its name, id and priority. The state of the first, a long, lies
 * between them. If the first id is not the sample's, the kernel has another layout or counts in another
 * namespace. */
void recording_follow_tracepoint(struct recording *recording, struct thread_moment moment, struct fields raw)
{
    enum { COMMON_BYTES = 8, NAME_BYTES = 16, SLEEPING = 0xff, DEAD_OR_ZOMBIE = 0x30 };
    const bool is_narrow = recording->processor == PROCESSOR_I386;
    field_bytes(&raw, COMMON_BYTES + NAME_BYTES);
    if (field_u32(&raw) != moment.tid)
        return;
    field_u32(&raw);
    const uint64_t state = is_narrow ? field_u32(&raw) : field_u64(&raw);
    field_bytes(&raw, NAME_BYTES);
    const uint32_t next = field_u32(&raw);
    if (raw.is_short)
        return;
    if (!(state & SLEEPING))
        recording_switch(recording, moment, SWITCH_PREEMPTED);
    else if (state & DEAD_OR_ZOMBIE)
        recording_switch(recording, moment, SWITCH_EXIT);
    recording_switch(recording, (struct thread_moment){next, moment.time}, SWITCH_IN);
}
