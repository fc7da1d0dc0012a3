/* Chrome's trace events. Where a trace has samples they are the profile, and otherwise its spans are. */
#include "core/base/scan.h"
#include "core/model/threads.h"
#include "formats/read/common/json_walk.h"
#include "formats/read/v8/trace_spans.h"
#include "formats/read/v8/v8_reading.h"

enum trace_place {
    EVENTS = V8_PLACES,
    EVENT,
    PHASE,
    EVENT_NAME,
    PID,
    TID,
    PROFILE_ID,
    TIME,
    LENGTH,
    ARGS,
    GIVEN_NAME,
    DETAIL,
    AVERAGE,
    DATA,
    CPU_PROFILE
};

static const struct json_rule rules[] = {
    {JSON_DOCUMENT, "traceEvents", JSON_ARRAY, EVENTS},
    {EVENTS, NULL, JSON_OBJECT, EVENT},
    {EVENT, "ph", JSON_STRING, PHASE},
    {EVENT, "ts", JSON_NUMBER, TIME},
    {EVENT, "ts", JSON_STRING, TIME},
    {EVENT, "pid", JSON_NUMBER, PID},
    {EVENT, "pid", JSON_STRING, PID},
    {EVENT, "tid", JSON_NUMBER, TID},
    {EVENT, "tid", JSON_STRING, TID},
    {EVENT, "name", JSON_STRING, EVENT_NAME},
    {EVENT, "dur", JSON_NUMBER, LENGTH},
    {EVENT, "dur", JSON_STRING, LENGTH},
    {EVENT, "args", JSON_OBJECT, ARGS},
    {EVENT, "id", JSON_NUMBER, PROFILE_ID},
    {EVENT, "id", JSON_STRING, PROFILE_ID},
    {ARGS, "name", JSON_STRING, GIVEN_NAME},
    {ARGS, "detail", JSON_STRING, DETAIL},
    {ARGS, "path", JSON_STRING, DETAIL},
    {ARGS, "avg ms", JSON_NUMBER, AVERAGE},
    {ARGS, "data", JSON_OBJECT, DATA},
    {DATA, "cpuProfile", JSON_OBJECT, CPU_PROFILE},
    {DATA, "timeDeltas", JSON_ARRAY, DELTAS},
    {DATA, "startTime", JSON_NUMBER, START},
    {DATA, "endTime", JSON_NUMBER, END},
    {CPU_PROFILE, "nodes", JSON_ARRAY, NODES},
    {CPU_PROFILE, "samples", JSON_ARRAY, SAMPLES},
    {CPU_PROFILE, "timeDeltas", JSON_ARRAY, DELTAS},
    {CPU_PROFILE, "startTime", JSON_NUMBER, START},
    {CPU_PROFILE, "endTime", JSON_NUMBER, END},
    V8_RULES,
};

/* An id is a number or a string, and this keeps either without spelling it. Strings are among the trace's. */
struct trace_id {
    double number;
    uint64_t string;
};

/* Its texts are numbers among the trace's strings, of which 0 is the empty one. */
struct event {
    char phase;
    uint32_t name, given_name, detail;
    struct trace_id process, thread, profile;
    double time, length;
    bool is_summary;
};

struct sampled_thread {
    struct v8_reading reading;
    uint32_t thread;
};

struct trace {
    struct reader *reader;
    struct event event;
    struct v8_reading part; /* of this event; without a document until it needs one */
    struct dictionary strings;
    struct dictionary threads, processes; /* by their ids; the values are their names */
    struct id_map kinds;                  /* by name and detail */
    struct trace_spans spans;
    struct dictionary profile_ids; /* numbered as `profiles` is */
    ARRAY(struct sampled_thread) profiles;
};

static enum claim trace_sniff(struct text line, struct text previous)
{
    (void)previous;
    if (json_sniffable(line).length == 0)
        return CLAIM_NONE;
    return json_has_key(line, "traceEvents") || json_has_key(line, "ph") ? CLAIM_CERTAIN : CLAIM_NONE;
}

static uint32_t number_of_pair(struct dictionary *pairs, struct trace_id first, struct trace_id second)
{
    const struct trace_id key[] = {first, second};
    return dictionary_add(pairs, (struct text){(const char *)key, sizeof key});
}

static uint32_t thread_of_event(struct trace *trace)
{
    return number_of_pair(&trace->threads, trace->event.process, trace->event.thread);
}

static uint32_t *process_name(struct trace *trace, struct trace_id process)
{
    return dictionary_value(&trace->processes, (struct text){(const char *)&process, sizeof process});
}

static uint32_t kind_of_event(struct trace *trace)
{
    const struct event *event = &trace->event;
    uint32_t kind = id_map_get(&trace->kinds, id_pair(event->name, event->detail));
    if (kind != NO_ID)
        return kind;
    const struct text name =
        event->name ? dictionary_key(&trace->strings, event->name) : text_of("(unnamed)");
    array_push(&trace->spans.kinds, (struct span_kind){name, dictionary_key(&trace->strings, event->detail)});
    kind = trace->spans.kinds.count - 1;
    id_map_set(&trace->kinds, id_pair(event->name, event->detail), kind);
    return kind;
}

/* Chrome writes a span that had not ended as one of no stated length. */
static void add_span(struct trace *trace)
{
    static const double latest = 1e20;
    const struct event *event = &trace->event;
    const double begin = round(event->time * 1e3),
                 length = event->phase == 'X' ? round(event->length * 1e3) : UNKNOWN;
    if (fabs(begin) < latest && (event->phase != 'X' || (length >= 0 && length < latest)))
        array_push(&trace->spans.list,
                   (struct trace_span){begin, begin + length, thread_of_event(trace),
                                       event->phase == 'E' ? NO_ID : kind_of_event(trace)});
}

/* The event that starts a profile is of the thread that is sampled, and the later ones are of the profiler's.
 */
static void add_part(struct trace *trace, bool is_first)
{
    const struct event *event = &trace->event;
    const uint32_t profile = number_of_pair(&trace->profile_ids, event->process,
                                            event->phase == 'P' ? event->profile : event->thread);
    if (profile == trace->profiles.count)
        array_push(&trace->profiles,
                   (struct sampled_thread){v8_reading_new(trace->reader), thread_of_event(trace)});
    if (is_first)
        trace->profiles.items[profile].thread = thread_of_event(trace);
    v8_reading_add(&trace->profiles.items[profile].reading, &trace->part);
}

static void end_event(struct trace *trace)
{
    const struct event *event = &trace->event;
    const struct text name = dictionary_key(&trace->strings, event->name);
    if (trace->part.document && (event->phase == 'P' || text_is(name, "CpuProfile"))) {
        add_part(trace, text_is(name, "Profile"));
    } else if (event->phase == 'M' && text_is(name, "thread_name")) {
        const uint32_t thread = thread_of_event(trace);
        trace->threads.entries.items[thread].value = event->given_name;
    } else if (event->phase == 'M' && text_is(name, "process_name")) {
        *process_name(trace, event->process) = event->given_name;
    } else if ((event->phase == 'X' || event->phase == 'B' || event->phase == 'E') &&
               !(event->is_summary && text_starts(name, "Total "))) {
        add_span(trace);
    }
}

static void drop_part(struct trace *trace)
{
    if (trace->part.document)
        v8_reading_free(&trace->part);
    trace->part.document = NULL;
}

static double figure_of(const struct json_value *value)
{
    double figure = value->number;
    return value->type == JSON_NUMBER || parse_decimal(value->string, 0, &figure) ? figure : UNKNOWN;
}

static uint32_t string_of(struct trace *trace, const struct json_value *value)
{
    return value->string.length ? dictionary_add(&trace->strings, value->string) : 0;
}

static bool take(void *context, unsigned place, const struct json_value *value)
{
    struct trace *trace = context;
    struct event *event = &trace->event;
    if (place != JSON_DOCUMENT && place < V8_PLACES) {
        if (!trace->part.document)
            trace->part = v8_reading_new(trace->reader);
        return v8_reading_take(&trace->part, place, value);
    }
    if (place == EVENT)
        *event = (struct event){.time = UNKNOWN, .length = UNKNOWN};
    else if (place == PHASE && value->string.length == 1)
        event->phase = value->string.start[0];
    else if (place == TIME || place == LENGTH)
        *(place == TIME ? &event->time : &event->length) = figure_of(value);
    else if (place == PID || place == TID)
        *(place == PID ? &event->process : &event->thread) =
            (struct trace_id){value->number, string_of(trace, value)};
    else if (place == PROFILE_ID)
        event->profile = (struct trace_id){value->number, string_of(trace, value)};
    else if (place == EVENT_NAME || place == GIVEN_NAME)
        *(place == EVENT_NAME ? &event->name : &event->given_name) = string_of(trace, value);
    else if (place == DETAIL)
        event->detail = string_of(trace, value);
    event->is_summary |= place == AVERAGE;
    return true;
}

static bool close_place(void *context, unsigned place)
{
    struct trace *trace = context;
    if (place == EVENT) {
        end_event(trace);
        drop_part(trace);
    }
    return place != NODE || v8_reading_close(&trace->part, place);
}

static struct text spell_id(const struct trace *trace, struct trace_id id, struct buffer *room)
{
    json_spell(room, &(struct json_value){id.number, dictionary_key(&trace->strings, (uint32_t)id.string),
                                          .type = id.string ? JSON_STRING : JSON_NUMBER});
    return buffer_text(room);
}

static uint32_t labels_of_thread(struct trace *trace, uint32_t number)
{
    struct trace_id ids[2];
    memcpy(ids, dictionary_key(&trace->threads, number).start, sizeof ids);
    const uint32_t process = *process_name(trace, ids[0]),
                   thread = trace->threads.entries.items[number].value;
    struct buffer pid = {0}, tid = {0};
    const uint32_t labels =
        builder_thread(trace->reader->builder,
                       (struct thread_spec){
                           .process = process != NO_ID && process ? dictionary_key(&trace->strings, process)
                                                                  : spell_id(trace, ids[0], &pid),
                           .id = spell_id(trace, ids[1], &tid),
                           .name = dictionary_key(&trace->strings, thread != NO_ID ? thread : 0),
                       });
    buffer_free(&pid);
    buffer_free(&tid);
    return labels;
}

static bool build_spans(struct trace *trace)
{
    if (trace->spans.kinds.count == 0)
        return error_set(trace->reader->error,
                         "the trace has neither samples nor spans, only events that take no time");
    uint32_t *labels = alloc_ids(trace->threads.entries.count);
    for (uint32_t i = 0; i < trace->threads.entries.count; i++)
        labels[i] = labels_of_thread(trace, i);
    const bool ok = trace_spans_build(&trace->spans, labels, trace->reader);
    free(labels);
    return ok;
}

static bool build(struct trace *trace)
{
    bool has_samples = false;
    for (uint32_t i = 0; i < trace->profiles.count; i++) {
        struct sampled_thread *profile = &trace->profiles.items[i];
        if (profile->reading.document->samples.count == 0)
            continue;
        has_samples = true;
        profile->reading.document->is_heap = false;
        if (!v8_reading_finish(&profile->reading) ||
            !v8_document_build(profile->reading.document, trace->reader,
                               labels_of_thread(trace, profile->thread)))
            return false;
    }
    if (has_samples && trace->spans.list.count)
        builder_note_as(trace->reader->builder, NOTE_ASIDE,
                        "The trace's samples are shown. Its spans cover the same time, and are left out.");
    if (has_samples)
        trace->reader->caveat = V8_CAVEAT;
    return has_samples || build_spans(trace);
}

static bool trace_read(struct reader *reader)
{
    static const struct json_schema schema = {rules, COUNT_OF(rules), take, close_place, EVENTS, true};
    struct trace trace = {reader};
    dictionary_add(&trace.strings, text_of(""));
    const bool ok = json_walk(reader, &schema, &trace) && build(&trace);
    drop_part(&trace);
    for (uint32_t i = 0; i < trace.profiles.count; i++)
        v8_reading_free(&trace.profiles.items[i].reading);
    free(trace.profiles.items);
    dictionary_free(&trace.profile_ids);
    free(trace.spans.list.items);
    free(trace.spans.kinds.items);
    id_map_free(&trace.kinds);
    dictionary_free(&trace.processes);
    dictionary_free(&trace.threads);
    dictionary_free(&trace.strings);
    return ok;
}

const struct format trace_event_format = {
    .name = "trace-event",
    .summary = "trace events (Chrome, Node, clang, tsc, PyTorch)",
    .caveat = "A trace has only the spans that its writer chose to mark, often without the short ones. Time "
              "outside every span is not counted.",
    .sniff_line = trace_sniff,
    .read = trace_read,
};
