/* The events that a perf recording sampled. Each has attributes, which say what its records hold. */
#ifndef NCPROF_FORMATS_READ_PERF_DATA_ATTRIBUTES_H
#define NCPROF_FORMATS_READ_PERF_DATA_ATTRIBUTES_H

#include "core/base/buffer.h"
#include "core/base/id_map.h"
#include "formats/input/fields.h"

/* Bits of sample_type. */
enum {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDR = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_BRANCH_STACK = 1 << 11,
    SAMPLE_REGS_USER = 1 << 12,
    SAMPLE_STACK_USER = 1 << 13,
    SAMPLE_IDENTIFIER = 1 << 16,
};

struct attribute {
    uint64_t sample_type, read_format;
    uint64_t period;    /* 0 if it was sampled at a frequency */
    uint64_t frequency; /* 0 if it was not */
    bool is_tracepoint, counts_switches;
    uint32_t core_pmu; /* the kind of core that it counts on, or 0 for all */
    bool is_inherited; /* by new threads */
    bool has_trailers; /* records other than samples end with the time and the event's id */
    bool defers_chains;
    bool is_from_bpf; /* a BPF program writes its samples */
    bool branches_are_calls, branches_have_index, branches_have_counters;
    uint64_t user_registers; /* a bit for each that its samples hold */
    struct buffer name;
};

/* A zeroed list is empty. */
struct attributes {
    ARRAY(struct attribute) list;
    struct id_map by_id;
};

/* Takes a perf_event_attr, and the ids that the kernel gave to the event. Returns false if too short. */
bool attributes_add(struct attributes *attributes, struct fields attribute, struct fields ids);
void attributes_free(struct attributes *attributes);

/* Sets `name` to the event's, with the kind of core in it if perf has left that out. */
void attribute_spell(const struct attribute *attribute, struct buffer *name);

/* Whether perf's own BPF program puts a thread's wait, and its stack, in the raw part of each sample. */
static inline bool attribute_is_off_cpu(const struct attribute *attribute)
{
    return attribute->is_from_bpf && text_is(buffer_text(&attribute->name), "offcpu-time");
}

/* Which event a kernel record's body belongs to, or NO_ID. */
uint32_t attributes_of_record(const struct attributes *attributes, struct fields body, bool is_sample);

/* The time of such a record, or 0 if it has none. */
uint64_t attribute_record_time(const struct attribute *attribute, struct fields body, bool is_sample);

/* The bytes of those 64-bit fields in `mask` that the event's records hold. */
static inline size_t attribute_bytes(const struct attribute *attribute, uint64_t mask)
{
    size_t size = 0;
    for (uint64_t bits = attribute->sample_type & mask; bits; bits &= bits - 1)
        size += sizeof(uint64_t);
    return size;
}

#endif
