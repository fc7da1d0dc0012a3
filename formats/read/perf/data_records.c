/* Follows what a recording says of its processes: their names, forks and mappings. */
#include "formats/read/perf/data.h"

#include "core/base/scan.h"

/* Bits of `misc`, whose meaning depends on the type of record. */
enum {
    MISC_MMAP_DATA = 1 << 13,
    MISC_COMM_EXEC = 1 << 13,
    MISC_FORK_EXEC = 1 << 13, /* not a fork, but a process that was there when the recording began */
    MISC_MMAP_BUILD_ID = 1 << 14,
    MISC_LOST_BY_FILTER = 1 << 15,
};

static struct task_id read_task(struct fields *body)
{
    const uint32_t pid = field_u32(body);
    return (struct task_id){pid, field_u32(body)};
}

static struct text read_name(struct fields *body)
{
    return field_string(body, body->rest.length);
}

static bool is_anonymous(struct text path)
{
    static const char *const prefixes[] = {"//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
                                           "/memfd:", "[heap]",    "[stack",         "[anon"};
    return text_starts_with_any(path, prefixes, COUNT_OF(prefixes)) || path.length == 0;
}

static bool map_kernel(struct recording *recording, struct mapping mapping, enum module_kind kind,
                       struct text path, const struct module_identity *identity)
{
    mapping.position = mapping.start;
    mapping.module = symbolizer_module(recording->symbolizer, kind, path, identity);
    return address_space_map(&recording->kernel, mapping);
}

/* The kernel's own path ends in the name of a symbol, whose address stands where an offset would. */
static bool map_kernel_file(struct recording *recording, struct mapping mapping, struct text path,
                            struct module_identity identity)
{
    const bool is_core = scan_literal(&path, KERNEL_MODULE_NAME);
    identity.start = is_core ? mapping.position : mapping.start;
    if (!is_core)
        return map_kernel(recording, mapping, MODULE_KERNEL_MODULE, path, &identity);
    symbolizer_kernel_anchor(recording->symbolizer, path);
    return map_kernel(recording, mapping, MODULE_KERNEL, text_of(KERNEL_MODULE_NAME), &identity);
}

static bool map_user(struct recording *recording, uint32_t pid, struct mapping mapping, struct text path,
                     struct module_identity identity)
{
    if (is_anonymous(path)) {
        mapping.position = mapping.start;
        mapping.module = symbolizer_module(recording->symbolizer, MODULE_JIT, text_of("[jit]"),
                                           &(struct module_identity){.pid = pid});
    } else {
        identity.code_end = mapping_position(&mapping, mapping.end);
        identity.mapping = mapping_code(&mapping);
        identity.mapped_by = pid;
        mapping.module = symbolizer_module(recording->symbolizer, MODULE_FILE, path, &identity);
    }
    if (text_is(path, "[vdso]"))
        tasks_finish_loading(&recording->tasks, pid);
    return tasks_map(&recording->tasks, pid, mapping) &&
           recording->tasks.mapping_count <= recording->mapping_limit;
}

static struct module_identity read_identity(struct perf_record *record)
{
    struct fields *body = &record->body;
    struct module_identity identity = {0};
    if (record->misc & MISC_MMAP_BUILD_ID) {
        const size_t size = (size_t)field_number(body, 1);
        field_bytes(body, 3);
        identity.build_id = build_id_of(text_head(field_bytes(body, BUILD_ID_BYTES), size));
    } else {
        field_u64(body); /* device */
        identity.inode = field_u64(body);
        field_u64(body); /* generation */
    }
    field_u64(body); /* protection and flags */
    return identity;
}

static void read_mapping(struct recording *recording, struct perf_record *record)
{
    const struct task_id task = read_task(&record->body);
    struct mapping mapping = {.start = field_u64(&record->body)};
    const uint64_t length = field_u64(&record->body);
    mapping.end = mapping.start + MIN_OF(length, UINT64_MAX - mapping.start);
    mapping.position = field_u64(&record->body);
    const struct module_identity identity =
        record->type == RECORD_MMAP2 ? read_identity(record) : (struct module_identity){0};
    const struct text path = read_name(&record->body);
    const unsigned mode = record->misc & MODE_MASK;
    if (record->misc & MISC_MMAP_DATA || !is_host_mode(mode))
        return;
    const bool fits = mode == MODE_KERNEL ? map_kernel_file(recording, mapping, path, identity)
                                          : map_user(recording, task.pid, mapping, path, identity);
    if (!fits)
        recording_fail(recording, record, "passes the limit on the number of mappings");
}

/* Code that the kernel makes at run time, such as a BPF program. */
static void read_kernel_symbol(struct recording *recording, struct perf_record *record)
{
    enum { UNREGISTERED = 1 };
    struct mapping mapping = {.start = field_u64(&record->body)};
    mapping.end = mapping.start + field_u32(&record->body);
    field_u16(&record->body); /* kind */
    const bool is_gone = field_u16(&record->body) & UNREGISTERED;
    const enum module_kind kind = is_gone ? MODULE_KERNEL_OTHER : MODULE_KERNEL_SYMBOL;
    const struct text name = is_gone ? text_of("[kernel]") : read_name(&record->body);
    if (!map_kernel(recording, mapping, kind, name, &(struct module_identity){0}))
        recording_fail(recording, record, "passes the limit on the number of mappings");
}

static void read_fork(struct recording *recording, struct perf_record *record)
{
    const struct task_id pids = read_task(&record->body), tids = read_task(&record->body);
    tasks_fork(&recording->tasks, (struct task_id){pids.pid, tids.pid}, (struct task_id){pids.tid, tids.tid},
               !(record->misc & MISC_FORK_EXEC));
}

static void read_comm(struct recording *recording, struct perf_record *record)
{
    const struct task_id task = read_task(&record->body);
    tasks_rename(&recording->tasks, task, read_name(&record->body), record->misc & MISC_COMM_EXEC);
}

/* ncprof's recorder tells the time by losing no samples, which perf passes over. */
static void read_heartbeat(struct recording *recording, const struct perf_record *record)
{
    if (record->attribute == NO_ID)
        return;
    const double time = (double)attribute_record_time(&recording->attributes.list.items[record->attribute],
                                                      record->body, false);
    struct span *run = &recording->events.own_run;
    if (!perf_events_are_own(&recording->events)) {
        recording->first_threads = recording->tasks.threads.count;
        recording->reader->caveat =
            "Threads are sampled as they run, so a small figure is rough, and there are no call counts.";
    }
    *run = (struct span){run->begin > 0 ? run->begin : time, time};
}

static void read_count(struct recording *recording, struct perf_record *record)
{
    struct perf_events *events = &recording->events;
    if (!perf_events_are_own(events) || record->attribute != 0)
        return;
    const double time = (double)attribute_record_time(recording->attributes.list.items, record->body, false);
    read_task(&record->body);
    unsampled_read(&events->unsampled, fmin(time, events->own_run.end), (double)field_u64(&record->body),
                   events->list.items[0].series.sum.weight);
}

static bool is_of_own_switches(const struct recording *recording, const struct perf_record *record)
{
    return record->attribute != NO_ID && record->attribute == recording->events.switches &&
           perf_events_are_own(&recording->events);
}

static void read_loss(struct recording *recording, struct perf_record *record)
{
    if (record->type == RECORD_LOST)
        field_u64(&record->body); /* the event's id */
    uint64_t *sum = record->type == RECORD_LOST ? &recording->lost_records : &recording->lost_samples;
    if (is_of_own_switches(recording, record))
        sum = &recording->lost_switches;
    const uint64_t lost = field_u64(&record->body);
    if (record->type == RECORD_LOST_SAMPLES && lost == 0)
        read_heartbeat(recording, record);
    if (!(record->misc & MISC_LOST_BY_FILTER))
        *sum += MIN_OF(lost, UINT64_MAX - *sum);
}

static void read_throttle(struct recording *recording, struct perf_record *record)
{
    if (is_of_own_switches(recording, record))
        recording->events.gave_up_switches = true;
    else
        recording->throttles++;
}

static void read_feature(struct recording *recording, struct perf_record *record)
{
    const uint64_t feature = field_u64(&record->body);
    recording_read_feature(recording, feature, &record->body);
}

static void read_misplaced(struct recording *recording, struct perf_record *record)
{
    recording_fail(recording, record, "is in a place where ncprof cannot use it; try perf script | ncprof");
}

static void (*const readers[])(struct recording *, struct perf_record *) = {
    [RECORD_MMAP] = read_mapping,
    [RECORD_LOST] = read_loss,
    [RECORD_COMM] = read_comm,
    [RECORD_EXIT] = recording_read_exit,
    [RECORD_THROTTLE] = read_throttle,
    [RECORD_FORK] = read_fork,
    [RECORD_READ] = read_count,
    [RECORD_SAMPLE] = recording_read_sample,
    [RECORD_MMAP2] = read_mapping,
    [RECORD_LOST_SAMPLES] = read_loss,
    [RECORD_SWITCH] = recording_read_switch,
    [RECORD_SWITCH_CPU_WIDE] = recording_read_switch,
    [RECORD_KSYMBOL] = read_kernel_symbol,
    [RECORD_DEFERRED_CHAIN] = recording_read_deferred_chain,
    [RECORD_BUILD_ID] = recording_read_build_id,
    [RECORD_AUXTRACE] = read_misplaced,
    [RECORD_EVENT_UPDATE] = recording_read_event_update,
    [RECORD_FEATURE] = read_feature,
    [RECORD_COMPRESSED] = read_misplaced,
    [RECORD_COMPRESSED2] = read_misplaced,
};

bool recording_read_record(struct recording *recording, struct perf_record *record)
{
    if (record->type < COUNT_OF(readers) && readers[record->type])
        readers[record->type](recording, record);
    if (record->body.is_short)
        return recording_fail(recording, record, "is too short for its fields: the file is corrupt");
    return reader_ok(recording->reader);
}
