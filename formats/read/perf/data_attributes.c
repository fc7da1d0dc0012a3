#include "formats/read/perf/data_attributes.h"

#include <inttypes.h>

enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT, TYPE_CACHE };
enum { FLAG_INHERIT = 1, FLAG_FREQUENCY = 10, FLAG_SAMPLE_ID_ALL = 18, FLAG_DEFER_CALLCHAIN = 38 };
enum { SOFTWARE_SWITCHES = 3, SOFTWARE_BPF_OUTPUT = 10 };
enum { BRANCH_CALL_STACK = 1 << 11, BRANCH_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };

/* For a recording that has lost perf's own names, which come at its end. */
static void guess_name(struct buffer *name, uint32_t type, uint64_t config)
{
    static const char *const hardware[] = {"cycles",   "instructions",  "cache-references", "cache-misses",
                                           "branches", "branch-misses", "bus-cycles"};
    static const char *const software[] = {"cpu-clock",        "task-clock",     "page-faults",
                                           "context-switches", "cpu-migrations", "minor-faults",
                                           "major-faults"};
    if (type == TYPE_HARDWARE && config < COUNT_OF(hardware))
        buffer_add_string(name, hardware[config]);
    else if (type == TYPE_SOFTWARE && config < COUNT_OF(software))
        buffer_add_string(name, software[config]);
    else if (type == TYPE_TRACEPOINT)
        buffer_printf(name, "tracepoint-%" PRIu64, config);
    else
        buffer_printf(name, "event-%" PRIu32 "-0x%" PRIx64, type, config);
}

/* The flags are C bit fields, which a big-endian compiler lays out from the top. */
static bool has_flag(const struct fields *fields, uint64_t flags, unsigned bit)
{
    return flags >> (fields->is_big_endian ? 63 - bit : bit) & 1;
}

bool attributes_add(struct attributes *attributes, struct fields attribute, struct fields ids)
{
    enum { FLAGS_TO_BRANCH_TYPE = 24 };
    struct attribute added = {0};
    const uint32_t type = field_u32(&attribute);
    field_u32(&attribute); /* size */
    const uint64_t config = field_u64(&attribute), period = field_u64(&attribute);
    added.sample_type = field_u64(&attribute);
    added.read_format = field_u64(&attribute);
    const uint64_t flags = field_u64(&attribute);
    if (attribute.is_short)
        return false;
    added.period = has_flag(&attribute, flags, FLAG_FREQUENCY) ? 0 : period;
    added.frequency = period - added.period;
    added.is_tracepoint = type == TYPE_TRACEPOINT;
    added.counts_switches = type == TYPE_SOFTWARE && config == SOFTWARE_SWITCHES;
    added.is_inherited = has_flag(&attribute, flags, FLAG_INHERIT);
    added.has_trailers = has_flag(&attribute, flags, FLAG_SAMPLE_ID_ALL);
    added.defers_chains = has_flag(&attribute, flags, FLAG_DEFER_CALLCHAIN);
    added.is_from_bpf =
        type == TYPE_SOFTWARE && config == SOFTWARE_BPF_OUTPUT && added.sample_type & SAMPLE_RAW;
    /* Old versions end before these. */
    field_bytes(&attribute, FLAGS_TO_BRANCH_TYPE);
    const uint64_t branch_type = field_u64(&attribute);
    added.branches_are_calls = added.sample_type & SAMPLE_BRANCH_STACK && branch_type & BRANCH_CALL_STACK;
    added.branches_have_index = branch_type & BRANCH_INDEX;
    added.branches_have_counters = branch_type & BRANCH_COUNTERS;
    added.user_registers = field_u64(&attribute);
    const bool may_name_core = type == TYPE_HARDWARE || type == TYPE_CACHE;
    added.core_pmu = may_name_core ? (uint32_t)(config >> 32) : 0;
    guess_name(&added.name, type, may_name_core ? (uint32_t)config : config);
    while (ids.rest.length >= sizeof(uint64_t))
        id_map_set(&attributes->by_id, field_u64(&ids), attributes->list.count);
    array_push(&attributes->list, added);
    return true;
}

void attributes_free(struct attributes *attributes)
{
    for (uint32_t i = 0; i < attributes->list.count; i++)
        buffer_free(&attributes->list.items[i].name);
    free(attributes->list.items);
    id_map_free(&attributes->by_id);
}

void attribute_spell(const struct attribute *attribute, struct buffer *name)
{
    buffer_cut(name, 0);
    if (attribute->core_pmu && !text_holds(buffer_text(&attribute->name), "/"))
        buffer_printf(name, "cpu_%" PRIu32 "/%s/", attribute->core_pmu, buffer_string(&attribute->name));
    else
        buffer_add(name, buffer_text(&attribute->name));
}

/* The field that has `others` before it in a sample, or after it in a trailer. */
static uint64_t read_field(const struct attribute *attribute, struct fields body, bool is_sample,
                           uint64_t others)
{
    const size_t bytes = attribute_bytes(attribute, others);
    if (!is_sample && (!attribute->has_trailers || body.rest.length < bytes + sizeof(uint64_t)))
        return 0;
    field_bytes(&body, is_sample ? bytes : body.rest.length - bytes - sizeof(uint64_t));
    return field_u64(&body);
}

/* perf makes sure that all events keep their id in the same place. */
uint32_t attributes_of_record(const struct attributes *attributes, struct fields body, bool is_sample)
{
    if (attributes->list.count <= 1)
        return attributes->list.count ? 0 : NO_ID;
    const struct attribute *first = attributes->list.items;
    if (!(first->sample_type & (SAMPLE_ID | SAMPLE_IDENTIFIER)))
        return NO_ID;
    const uint64_t others =
        is_sample ? SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR : SAMPLE_STREAM_ID | SAMPLE_CPU;
    const uint64_t id =
        read_field(first, body, is_sample, first->sample_type & SAMPLE_IDENTIFIER ? 0 : others);
    /* What perf writes on the kernel's behalf has no id, and the layout of the first event. */
    return id ? id_map_get(&attributes->by_id, id) : 0;
}

uint64_t attribute_record_time(const struct attribute *attribute, struct fields body, bool is_sample)
{
    const uint64_t others = is_sample ? SAMPLE_IP | SAMPLE_TID : SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU;
    return attribute->sample_type & SAMPLE_TIME
               ? read_field(attribute, body, is_sample, others | SAMPLE_IDENTIFIER)
               : 0;
}
