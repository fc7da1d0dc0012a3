/* Reads what perf adds about a recording: the names of its events and the builds of its code. */
#include "formats/read/perf/data.h"

static struct text read_string(struct fields *fields)
{
    const uint32_t size = field_u32(fields);
    return field_string(fields, size);
}

static void name_event(struct recording *recording, uint32_t attribute, struct text name)
{
    if (attribute < recording->attributes.list.count && name.length)
        buffer_set(&recording->attributes.list.items[attribute].name, name);
}

static void read_event_names(struct recording *recording, struct fields *fields)
{
    const uint32_t count = field_u32(fields), attribute_size = field_u32(fields);
    for (uint32_t i = 0; i < count && !fields->is_short; i++) {
        field_bytes(fields, attribute_size);
        const uint64_t id_count = field_u32(fields);
        const struct text name = read_string(fields);
        struct fields ids = recording_fields(recording, field_bytes(fields, id_count * sizeof(uint64_t)));
        name_event(recording, id_count ? id_map_get(&recording->attributes.by_id, field_u64(&ids)) : i, name);
    }
}

void recording_read_event_update(struct recording *recording, struct perf_record *record)
{
    const uint64_t kind = field_u64(&record->body), id = field_u64(&record->body);
    if (kind == UPDATE_NAME)
        name_event(recording, id_map_get(&recording->attributes.by_id, id),
                   field_string(&record->body, record->body.rest.length));
}

void recording_read_build_id(struct recording *recording, struct perf_record *record)
{
    enum { MISC_HAS_SIZE = 1 << 15 };
    struct fields *body = &record->body;
    field_u32(body); /* which machine */
    struct text id = field_bytes(body, BUILD_ID_BYTES);
    const size_t size = (size_t)field_number(body, 1);
    field_bytes(body, 3);
    struct text path = field_string(body, body->rest.length);
    if (record->misc & MISC_HAS_SIZE)
        id = text_head(id, size);
    const unsigned mode = record->misc & MODE_MASK;
    /* If perf found the kernel's own file, that is the path which it lists. */
    if (mode == MODE_KERNEL && text_starts(text_base_name(path), "vmlinu"))
        path = text_of(KERNEL_MODULE_NAME);
    if (is_host_mode(mode))
        symbolizer_expect_build(recording->symbolizer, path, build_id_of(id));
}

static void read_build_ids(struct recording *recording, struct fields *fields)
{
    while (fields->rest.length && !fields->is_short) {
        struct perf_record record = recording_parse_record(recording, fields->rest, 0);
        recording_read_build_id(recording, &record);
        field_bytes(fields, record.size);
        fields->is_short |= record.body.is_short || record.size < RECORD_HEADER_BYTES;
    }
}

static void read_machine(struct recording *recording, struct text machine)
{
    recording->states_processor = true;
    if (text_is(machine, "x86_64"))
        recording->processor = PROCESSOR_X86_64;
    else if (text_is(machine, "aarch64") || text_is(machine, "arm64"))
        recording->processor = PROCESSOR_ARM64;
    else if (text_starts(machine, "i") && text_ends(machine, "86"))
        recording->processor = PROCESSOR_I386;
}

/* A file that is cut off has only the registers that perf chose to tell by. */
enum processor recording_processor(const struct recording *recording, const struct attribute *attribute)
{
    const uint64_t of_x86_64 = 0xff0fff, of_arm64 = 0x1ffffffff, vector_length = UINT64_C(1) << 46;
    if (recording->states_processor || recording->is_big_endian)
        return recording->processor;
    if (attribute->user_registers == of_x86_64)
        return PROCESSOR_X86_64;
    return (attribute->user_registers & ~vector_length) == of_arm64 ? PROCESSOR_ARM64 : PROCESSOR_OTHER;
}

void recording_read_feature(struct recording *recording, uint64_t feature, struct fields *fields)
{
    if (feature == FEATURE_BUILD_IDS)
        read_build_ids(recording, fields);
    else if (feature == FEATURE_RELEASE)
        symbolizer_kernel_release(recording->symbolizer, read_string(fields));
    else if (feature == FEATURE_MACHINE)
        read_machine(recording, read_string(fields));
    else if (feature == FEATURE_EVENT_NAMES)
        read_event_names(recording, fields);
    else if (feature == FEATURE_DIRECTORY && field_u64(fields) > 0)
        error_set(recording->reader->error, "the samples are in the other files of this folder (perf record "
                                            "--threads); use perf script -i FOLDER | ncprof");
}
