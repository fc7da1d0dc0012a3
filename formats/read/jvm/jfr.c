/* Java Flight Recorder, from the JDK or async-profiler. A file is chunks, each with types and pools of its
 * own. An event can come before the stack that it refers to, so the wanted ones wait for the end of their
 * chunk. */
#include <inttypes.h>

#include "core/model/measures.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/series.h"
#include "formats/read/jvm/jfr_pools.h"

#define MAGIC "FLR"

enum { HEADER_BYTES = 68, LONGEST_INTEGER = 9, METADATA_ID = 0, CHECKPOINT_ID = 1 };

enum measure { RUNNING, CPU_TIME, WALL, ALLOCATED, ALLOCATED_BY_BUFFER, WAITED, IN_NATIVE_CODE, MEASURES };

static const struct event_kind {
    const char *name;
    enum measure measure;
    enum jfr_role weight; /* JFR_ROLES if each weighs 1 */
    enum jfr_state state; /* unless the event says */
} event_kinds[] = {
    {"jdk.ExecutionSample", RUNNING, JFR_ROLES},
    {"jdk.CPUTimeSample", CPU_TIME, JFR_PERIOD},
    {"profiler.WallClockSample", WALL, JFR_SAMPLES},
    {"jdk.ObjectAllocationSample", ALLOCATED, JFR_WEIGHT},
    {"jdk.ObjectAllocationInNewTLAB", ALLOCATED_BY_BUFFER, JFR_TLAB_SIZE},
    {"jdk.ObjectAllocationOutsideTLAB", ALLOCATED_BY_BUFFER, JFR_SIZE},
    {"jdk.JavaMonitorEnter", WAITED, JFR_DURATION, JFR_BLOCKED},
    {"jdk.ThreadPark", WAITED, JFR_DURATION},
    {"jdk.NativeMethodSample", IN_NATIVE_CODE, JFR_ROLES},
    {"jdk.CPUTimeSamplesLost", MEASURES, JFR_LOST},
};

struct event {
    double time, weight;
    struct jfr_key stack, thread, state;
    const struct event_kind *kind;
};

struct chunk {
    uint64_t begin, size, metadata; /* the first is in the input, and the others from there */
    double start, duration;         /* in nanoseconds from the start of the first chunk */
    uint64_t start_ticks;
    double tick;
    struct jfr_pools pools;
    ARRAY(struct event) events;
};

struct jfr {
    struct reader *reader;
    /* The chunks of one run mostly have the same types, which are then read once. */
    struct buffer metadata;
    struct jfr_types types;
    ARRAY(const struct event_kind *) kinds; /* for each type, or NULL */

    uint32_t chunks;
    uint64_t epoch; /* the start of the first */
    double duration;
    struct series series[MEASURES];
    double truncated, lost;
    bool has_sleepers;
};

static enum claim jfr_sniff(struct text head)
{
    return text_starts_with(head, (struct text){MAGIC, sizeof MAGIC}) ? CLAIM_CERTAIN : CLAIM_NONE;
}

static bool fail_cut(struct jfr *jfr)
{
    return reader_fail(jfr->reader, "the file is cut off within a chunk");
}

static bool read_header(struct jfr *jfr, struct chunk *chunk)
{
    struct input *input = &jfr->reader->input;
    struct fields header = {text_head(input_peek(input, HEADER_BYTES), HEADER_BYTES), true};
    if (!jfr_sniff(header.rest))
        return reader_fail(jfr->reader, "no header of a JFR chunk");
    if (header.rest.length < HEADER_BYTES)
        return fail_cut(jfr);
    field_bytes(&header, sizeof MAGIC);
    const unsigned version = field_u16(&header);
    if (version != 1 && version != 2)
        return reader_fail(jfr->reader, "JFR's version %u is not read; those from JDK 11 and 8u262 on are",
                           version);
    field_u16(&header);
    chunk->begin = input->offset;
    chunk->size = field_u64(&header);
    field_u64(&header); /* the last checkpoint */
    chunk->metadata = field_u64(&header);
    const uint64_t start = field_u64(&header);
    jfr->epoch = jfr->chunks ? jfr->epoch : start;
    chunk->start = (double)(int64_t)(start - jfr->epoch);
    chunk->duration = (double)field_u64(&header);
    chunk->start_ticks = field_u64(&header);
    chunk->tick = 1e9 / (double)field_u64(&header);
    if (chunk->metadata < HEADER_BYTES || chunk->metadata >= chunk->size || chunk->size > UINT32_MAX ||
        !(chunk->tick < 1e6))
        return reader_fail(jfr->reader, "a chunk's header is unfinished or corrupt. For a recording that "
                                        "goes on, run: jcmd PID JFR.dump");
    return true;
}

/* The event that is so far ahead in the input, from its type on. */
static bool peek_event(struct jfr *jfr, const struct chunk *chunk, size_t ahead, struct fields *event,
                       size_t *size)
{
    struct input *input = &jfr->reader->input;
    *event = (struct fields){text_from(input_peek(input, ahead + LONGEST_INTEGER), ahead)};
    const size_t available = event->rest.length;
    const uint64_t stated = jfr_integer(event), room = chunk->begin + chunk->size - input->offset - ahead;
    const size_t size_bytes = available - event->rest.length;
    if (event->is_short)
        return fail_cut(jfr);
    if (stated <= size_bytes || stated > room)
        return reader_fail(jfr->reader, "an event has the size %" PRIu64 ": the file is corrupt", stated);
    *size = (size_t)stated;
    const struct text whole = text_head(text_from(input_peek(input, ahead + *size), ahead), *size);
    event->rest = text_from(whole, size_bytes);
    return whole.length == *size || fail_cut(jfr);
}

static const struct event_kind *kind_named(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(event_kinds); i++)
        if (text_is(name, event_kinds[i].name))
            return &event_kinds[i];
    return NULL;
}

static bool read_types(struct jfr *jfr, const struct chunk *chunk)
{
    enum { INTEGERS_BEFORE_TYPES = 3 };
    struct fields event;
    size_t size;
    if (!peek_event(jfr, chunk, (size_t)chunk->metadata, &event, &size))
        return false;
    const bool is_metadata = jfr_integer(&event) == METADATA_ID;
    for (int i = 0; i < INTEGERS_BEFORE_TYPES; i++)
        jfr_integer(&event);
    if (is_metadata && jfr->chunks > 0 && text_same(event.rest, buffer_text(&jfr->metadata)))
        return true;
    buffer_set(&jfr->metadata, event.rest);
    jfr_types_free(&jfr->types);
    if (!is_metadata || !jfr_types_read(&jfr->types, &event))
        return error_set(jfr->reader->error, "byte %" PRIu64 ": the chunk's metadata is corrupt",
                         chunk->begin + chunk->metadata);
    jfr->kinds.count = 0;
    for (uint32_t type = 0; type < jfr->types.list.count; type++)
        array_push(&jfr->kinds, kind_named(jfr->types.list.items[type].name));
    return true;
}

static void take_event(struct jfr *jfr, struct chunk *chunk, uint32_t type, struct fields *fields)
{
    const struct event_kind *kind = jfr->kinds.items[type];
    struct jfr_object object;
    jfr_object_read(&jfr->types, type, fields, &object);
    double weight =
        kind->weight == JFR_ROLES ? 1 : fmax((double)(int64_t)jfr_number(&object, kind->weight), 0);
    if (kind->weight == JFR_PERIOD || kind->weight == JFR_DURATION)
        weight = round(weight * chunk->tick);
    const double time =
        chunk->start +
        round((double)(int64_t)(jfr_number(&object, JFR_START) - chunk->start_ticks) * chunk->tick);
    if (kind->measure == MEASURES)
        jfr->lost += weight;
    else
        array_push(&chunk->events,
                   (struct event){time, weight, jfr_key_of(&object, JFR_STACK),
                                  jfr_key_of(&object, JFR_THREAD), jfr_key_of(&object, JFR_STATE), kind});
}

static bool read_events(struct jfr *jfr, struct chunk *chunk)
{
    struct input *input = &jfr->reader->input;
    input_consume(input, HEADER_BYTES);
    for (size_t size = 0; input->offset < chunk->begin + chunk->size; input_consume(input, size)) {
        struct fields event;
        if (!peek_event(jfr, chunk, 0, &event, &size))
            return false;
        const uint64_t id = jfr_integer(&event);
        const uint32_t type = id > CHECKPOINT_ID ? id_map_get(&jfr->types.by_id, id) : NO_ID;
        if (id == CHECKPOINT_ID && !jfr_pools_add(&chunk->pools, &event))
            return reader_fail(jfr->reader, "a checkpoint is corrupt");
        if (type != NO_ID && jfr->kinds.items[type])
            take_event(jfr, chunk, type, &event);
        if (event.is_short)
            return reader_fail(jfr->reader, "an event is too short for its fields: the file is corrupt");
    }
    return true;
}

/* What has been made for a stack on a thread, in this chunk. */
struct made_samples {
    struct id_map stacks, threads; /* each gives a key a small number */
    struct id_map samples;         /* by those: twice the sample, and 1 more if its stack was cut off */
    id_list labels;                /* for each of `threads` */
};

static void count_event(struct jfr *jfr, struct chunk *chunk, struct made_samples *made,
                        const struct event *event)
{
    const bool is_sleeping = jfr_is_sleeping(&chunk->pools, event->state);
    const enum jfr_state state = is_sleeping ? JFR_SLEEPING : event->kind->state;
    const uint32_t thread = id_map_number(&made->threads, event->thread.key * JFR_STATES + state);
    if (thread >= made->labels.count)
        array_push(&made->labels, jfr_thread_labels(&chunk->pools, event->thread, state));
    const uint64_t key = id_pair(thread, id_map_number(&made->stacks, event->stack.key));
    uint32_t sample = id_map_get(&made->samples, key);
    if (sample == NO_ID) {
        const bool is_truncated = jfr_push_stack(&chunk->pools, event->stack);
        sample = reader_sample(jfr->reader, LEAF_FIRST, made->labels.items[thread]) * 2 + is_truncated;
        id_map_set(&made->samples, key, sample);
    }
    series_add(&jfr->series[event->kind->measure], sample / 2, event->weight, event->time);
    jfr->truncated += sample % 2;
    jfr->has_sleepers |= is_sleeping && event->kind->measure == RUNNING;
}

static bool read_chunk(struct jfr *jfr)
{
    struct chunk chunk = {.pools = {jfr->reader, &jfr->types}};
    struct made_samples made = {0};
    const bool is_whole = read_header(jfr, &chunk) && read_types(jfr, &chunk) && read_events(jfr, &chunk);
    for (uint32_t i = 0; is_whole && i < chunk.events.count && reader_ok(jfr->reader); i++)
        count_event(jfr, &chunk, &made, &chunk.events.items[i]);
    jfr->chunks += is_whole;
    jfr->duration += is_whole ? chunk.duration : 0;
    id_map_free(&made.stacks);
    id_map_free(&made.threads);
    id_map_free(&made.samples);
    free(made.labels.items);
    free(chunk.events.items);
    jfr_pools_free(&chunk.pools);
    return is_whole;
}

/* A chunk that is cut off or corrupt spoils none before it. */
static bool read_chunks(struct jfr *jfr)
{
    struct reader *reader = jfr->reader;
    uint64_t start = 0;
    bool is_whole;
    do {
        start = reader->input.offset;
        is_whole = read_chunk(jfr);
    } while (is_whole && reader_ok(reader) && jfr_sniff(input_peek(&reader->input, sizeof MAGIC)));
    if (is_whole || jfr->chunks == 0 || reader->input.has_failed || reader->error->kind != ERROR_FAULT)
        return reader_ok(reader);
    builder_note(reader->builder, "Everything from byte %" PRIu64 " on was left out: %s.", start,
                 reader->error->message);
    *reader->error = (struct error){0};
    input_skip(&reader->input, UINT64_MAX);
    return reader_ok(reader);
}

static void add_metric(struct jfr *jfr, enum measure measure, struct metric_spec spec, bool counts_events)
{
    if (jfr->series[measure].sum.samples > 0)
        series_add_metric(jfr->reader->builder, spec,
                          &(struct term){&jfr->series[measure], !counts_events, counts_events}, 1);
}

static bool add_metrics(struct jfr *jfr)
{
    const struct metric_spec running = {text_of("samples"), UNIT_PLAIN, METRIC_CPU,
                                        "Samples of threads that were running. Waiting is not in them."};
    struct metric_spec by_clock = {running.name, UNIT_PLAIN, METRIC_WALL,
                                   "Samples by the clock, whether running or waiting."};
    add_metric(jfr, RUNNING, jfr->has_sleepers ? by_clock : running, false);
    add_metric(jfr, CPU_TIME, metric_named(text_of("cpu"), UNIT_NANOSECONDS), false);
    by_clock.name = text_of("wall_samples");
    add_metric(jfr, WALL, by_clock, false);
    struct metric_spec allocated = metric_named(text_of("alloc_space"), UNIT_BYTES);
    allocated.about = "Bytes allocated during the recording, freed or not, scaled up from samples.";
    add_metric(jfr, jfr->series[ALLOCATED].sum.samples > 0 ? ALLOCATED : ALLOCATED_BY_BUFFER, allocated,
               false);
    add_metric(jfr, WAITED,
               (struct metric_spec){text_of("delay"), UNIT_NANOSECONDS, METRIC_DELAY,
                                    "Time that threads waited for a monitor or were parked, as an idle pool "
                                    "is too. Short waits are not recorded.",
                                    MEASURES_WAITERS},
               false);
    add_metric(jfr, WAITED,
               (struct metric_spec){text_of("contentions"), UNIT_PLAIN, METRIC_DELAY,
                                    "How many such waits there were.", MEASURES_WAITERS},
               true);
    add_metric(jfr, IN_NATIVE_CODE,
               (struct metric_spec){
                   text_of("native_samples"), UNIT_PLAIN, METRIC_WALL,
                   "Samples of threads in native methods, whether running or blocked in a system call."},
               false);
    return builder_profile(jfr->reader->builder)->metrics.count > 0 ||
           error_set(jfr->reader->error, "the recording has no samples, allocations or waits. Record with: "
                                         "-XX:StartFlightRecording=settings=profile");
}

static void add_notes(const struct jfr *jfr)
{
    struct builder *builder = jfr->reader->builder;
    double events = 0;
    for (int i = 0; i < MEASURES; i++)
        events += jfr->series[i].sum.samples;
    builder_note_short_stacks(
        builder, (struct lost_callers){jfr->truncated / events, "lack their outer frames",
                                       "Record with -XX:FlightRecorderOptions=stackdepth=2048."});
    if (jfr->lost > 0)
        builder_note(builder, "The JVM lost %.0f samples of CPU time, so the metric cpu is too low.",
                     jfr->lost);
}

static bool jfr_read(struct reader *reader)
{
    struct jfr jfr = {reader, .series[WAITED].track.lasts = true};
    const bool ok = read_chunks(&jfr) && add_metrics(&jfr);
    add_notes(&jfr);
    builder_duration(reader->builder, jfr.duration);
    for (int i = 0; i < MEASURES; i++)
        series_free(&jfr.series[i]);
    buffer_free(&jfr.metadata);
    jfr_types_free(&jfr.types);
    free((void *)jfr.kinds.items);
    return ok;
}

const struct format jfr_format = {
    .name = "jfr",
    .summary = "Java Flight Recorder (the JDK, async-profiler)",
    .caveat = "The JDK samples only threads that run Java code, so it does not see the collector, the "
              "compiler or native code; async-profiler does. "
              "Overloads of a method are one function.",
    .sniff_bytes = jfr_sniff,
    .read = jfr_read,
};
