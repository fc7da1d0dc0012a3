/* speedscope's own JSON, sampled and evented, as py-spy, rbspy and many others write it. Keys come in any
 * order, so frames are used before they are defined, and weights wait for their profile's unit. The stacks of
 * events wait for the end of the file, since they may hold frames that are no functions. */
#include <inttypes.h>

#include "core/base/id_map.h"
#include "core/base/ids.h"
#include "core/model/threads.h"
#include "formats/read/common/json_walk.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/open_close.h"
#include "formats/read/common/reader.h"
#include "formats/read/speedscope/stacks.h"

enum speedscope_place {
    SHARED = JSON_DOCUMENT + 1,
    FRAMES,
    FRAME,
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    PROFILES,
    PROFILE,
    PROFILE_NAME,
    UNIT,
    START_VALUE,
    END_VALUE,
    STACKS,
    STACK,
    STACK_FRAME,
    WEIGHTS,
    WEIGHT,
    EVENTS,
    EVENT,
    EVENT_TYPE,
    EVENT_AT,
    EVENT_FRAME,
};

static const struct json_rule rules[] = {
    {JSON_DOCUMENT, "shared", JSON_OBJECT, SHARED},
    {JSON_DOCUMENT, "profiles", JSON_ARRAY, PROFILES},
    {SHARED, "frames", JSON_ARRAY, FRAMES},
    {FRAMES, NULL, JSON_OBJECT, FRAME},
    {FRAME, "name", JSON_STRING, FRAME_NAME},
    {FRAME, "file", JSON_STRING, FRAME_FILE},
    {FRAME, "line", JSON_NUMBER, FRAME_LINE},
    {PROFILES, NULL, JSON_OBJECT, PROFILE},
    {PROFILE, "name", JSON_STRING, PROFILE_NAME},
    {PROFILE, "unit", JSON_STRING, UNIT},
    {PROFILE, "startValue", JSON_NUMBER, START_VALUE},
    {PROFILE, "startValue", JSON_STRING, START_VALUE},
    {PROFILE, "endValue", JSON_NUMBER, END_VALUE},
    {PROFILE, "endValue", JSON_STRING, END_VALUE},
    {PROFILE, "samples", JSON_ARRAY, STACKS},
    {PROFILE, "weights", JSON_ARRAY, WEIGHTS},
    {PROFILE, "events", JSON_ARRAY, EVENTS},
    {STACKS, NULL, JSON_ARRAY, STACK},
    {STACK, NULL, JSON_NUMBER, STACK_FRAME},
    {WEIGHTS, NULL, JSON_NUMBER, WEIGHT},
    {EVENTS, NULL, JSON_OBJECT, EVENT},
    {EVENT, "type", JSON_STRING, EVENT_TYPE},
    {EVENT, "at", JSON_NUMBER, EVENT_AT},
    {EVENT, "frame", JSON_NUMBER, EVENT_FRAME},
};

/* One entry of "profiles", which is usually a thread. */
struct speedscope_part {
    struct buffer name;
    uint32_t metric;
    double scale;
    struct open_stacks stacks;
};

/* What is needed only while that entry is read. */
struct part_reading {
    struct buffer unit;
    double start, end;
    id_list samples;
    ARRAY(double) weights;
    event_list events;
    bool has_type; /* the last event */
};

struct speedscope {
    struct reader *reader;
    struct builder *builder;
    struct speedscope_stacks stacks;
    struct buffer name, file; /* of the frame being defined */
    uint32_t line;
    ARRAY(struct speedscope_part) parts;
    struct part_reading reading;
    double even_weight; /* that every sample so far has had, or UNKNOWN */
    uint64_t sample_count;
    bool lacks_times; /* some part has samples, or events that are not by the clock */
    struct span run;  /* in nanoseconds */
};

static enum claim speedscope_sniff(struct text line, struct text previous)
{
    (void)previous;
    line = json_sniffable(line);
    if (line.length == 0)
        return CLAIM_NONE;
    if (text_holds(line, "\"$schema\"") && text_holds(line, "speedscope"))
        return CLAIM_CERTAIN;
    const bool has_type = text_holds(line, "\"sampled\"") || text_holds(line, "\"evented\"");
    return (has_type && text_holds(line, "\"type\"")) || text_holds(line, "\"startValue\"") ||
                   text_holds(line, "\"endValue\"") ||
                   (text_holds(line, "\"shared\"") && text_holds(line, "\"frames\""))
               ? CLAIM_LIKELY
               : CLAIM_NONE;
}

static double in_unit(const struct speedscope_part *part, double figure)
{
    return part->scale > 1 ? round(figure * part->scale) : figure;
}

static void add_weight(struct builder *builder, const struct speedscope_part *part, uint32_t sample,
                       double weight)
{
    builder_add_value(builder, sample, part->metric, in_unit(part, weight));
}

/* `samples` has the builder's for each of the part's stacks. */
static void add_times(struct builder *builder, struct speedscope_part *part, const uint32_t *samples)
{
    struct track *track = &part->stacks.track;
    for (uint32_t i = 0; i < track->events.count; i++) {
        const struct timed_event event = track->events.items[i];
        const double at = in_unit(part, event.at);
        track->events.items[i] =
            (struct timed_event){at, in_unit(part, event.at + event.weight) - at, samples[event.sample]};
    }
    if (track->events.count)
        builder_use_track(builder, part->metric,
                          (struct track_use){builder_track(builder, BY_CLOCK, track), 1});
}

static bool add_open_stacks(struct speedscope *speedscope, uint32_t number)
{
    struct speedscope_part *part = &speedscope->parts.items[number];
    const double *weights = part->stacks.weights.items;
    uint32_t *samples = alloc_ids(part->stacks.weights.count);
    for (uint32_t i = 0; i < part->stacks.weights.count && reader_ok(speedscope->reader); i++) {
        if (!is_known(weights[i]))
            continue;
        prefix_tree_stack(&part->stacks.tree, i, &speedscope->stacks.stack);
        ids_reverse(speedscope->stacks.stack.items, speedscope->stacks.stack.count);
        samples[i] = stacks_take(&speedscope->stacks, number);
        add_weight(speedscope->builder, part, samples[i], weights[i]);
        speedscope->even_weight = UNKNOWN;
    }
    if (!speedscope->lacks_times && reader_ok(speedscope->reader))
        add_times(speedscope->builder, part, samples);
    free(samples);
    return reader_ok(speedscope->reader);
}

static void free_reading(struct part_reading *reading)
{
    buffer_free(&reading->unit);
    free(reading->samples.items);
    free(reading->weights.items);
    free(reading->events.items);
    *reading = (struct part_reading){0};
}

/* Profiles in different units cannot be added, so each unit is a metric. */
static uint32_t metric_in(struct builder *builder, enum unit unit, struct text word)
{
    struct metric_spec spec = {word, unit, METRIC_OTHER,
                               "The file's weights. It does not say what they count.", .unit_word = word};
    if (unit == UNIT_NANOSECONDS)
        spec = (struct metric_spec){
            text_of("time"), unit, METRIC_OTHER,
            "Time, summed over threads. The file does not say whether waiting is in it."};
    else if (unit == UNIT_BYTES)
        spec =
            (struct metric_spec){text_of("space"), unit, METRIC_MEMORY,
                                 "Bytes. The file does not say whether they were allocated or are in use."};
    else if (unit == UNIT_PLAIN)
        spec.name = text_of("samples");
    return builder_metric(builder, spec);
}

/* The weights of samples add up to less than the clock: py-spy leaves out those of a thread that is idle. */
static void extend_run(struct speedscope *speedscope, const struct speedscope_part *part, enum unit unit)
{
    const struct part_reading *reading = &speedscope->reading;
    speedscope->lacks_times |= reading->samples.count || (reading->events.count && unit != UNIT_NANOSECONDS);
    if (reading->events.count == 0)
        return;
    speedscope->run.begin =
        fmin(speedscope->run.begin, in_unit(part, fmin(reading->start, reading->events.items[0].at)));
    speedscope->run.end =
        fmax(speedscope->run.end, in_unit(part, fmax(reading->end, array_last(&reading->events).at)));
}

static bool end_part(struct speedscope *speedscope)
{
    struct speedscope_part *part = &array_last(&speedscope->parts);
    struct part_reading *reading = &speedscope->reading;
    if (reading->samples.count && reading->events.count)
        return reader_fail(speedscope->reader, "a profile has both events and samples");
    if (reading->samples.count != reading->weights.count)
        return reader_fail(speedscope->reader, "a profile has %" PRIu32 " samples but %" PRIu32 " weights",
                           reading->samples.count, reading->weights.count);
    if (!events_nest(&reading->events, reading->end, &part->stacks, speedscope->reader))
        return false;
    const enum unit unit = unit_standardise(buffer_text(&reading->unit), &part->scale);
    part->metric = metric_in(speedscope->builder, unit, buffer_text(&reading->unit));
    extend_run(speedscope, part, unit);
    for (uint32_t i = 0; i < reading->samples.count; i++)
        add_weight(speedscope->builder, part, reading->samples.items[i], reading->weights.items[i]);
    free_reading(reading);
    return reader_ok(speedscope->reader);
}

static bool end_event(struct speedscope *speedscope)
{
    const event_list *events = &speedscope->reading.events;
    const struct frame_event *event = &array_last(events);
    if (!speedscope->reading.has_type || !is_known(event->at) || event->frame == NO_ID)
        return reader_fail(speedscope->reader, "an event lacks its frame, its time, or a type of O or C");
    if (events->count > 1 && event->at < event[-1].at)
        return reader_fail(speedscope->reader, "the event at %.15g comes after a later one", event->at);
    return true;
}

static void end_frame(struct speedscope *speedscope)
{
    stacks_define_frame(&speedscope->stacks, buffer_text(&speedscope->name), buffer_text(&speedscope->file),
                        speedscope->line);
    buffer_cut(&speedscope->name, 0);
    buffer_cut(&speedscope->file, 0);
    speedscope->line = 0;
}

static bool take_weight(struct speedscope *speedscope, double weight)
{
    if (speedscope->sample_count++ == 0)
        speedscope->even_weight = weight;
    else if (speedscope->even_weight != weight)
        speedscope->even_weight = UNKNOWN;
    array_push(&speedscope->reading.weights, weight);
    return weight >= 0 || reader_fail(speedscope->reader, "a sample has a negative weight");
}

static bool take(void *context, unsigned place, const struct json_value *value)
{
    struct speedscope *speedscope = context;
    struct part_reading *reading = &speedscope->reading;
    switch (place) {
    case STACK_FRAME:
        array_push(&speedscope->stacks.stack, NO_ID);
        return json_natural(speedscope->reader, value, &array_last(&speedscope->stacks.stack));
    case WEIGHT:
        return take_weight(speedscope, value->number);
    case EVENT:
        array_push(&reading->events, (struct frame_event){.at = UNKNOWN, .frame = NO_ID});
        reading->has_type = false;
        break;
    case EVENT_TYPE:
        array_last(&reading->events).opens = text_is(value->string, "O");
        reading->has_type = text_is(value->string, "O") || text_is(value->string, "C");
        break;
    case EVENT_AT:
        array_last(&reading->events).at = value->number;
        break;
    case EVENT_FRAME:
        return json_natural(speedscope->reader, value, &array_last(&reading->events).frame);
    case FRAME_NAME:
    case FRAME_FILE:
        buffer_set(place == FRAME_NAME ? &speedscope->name : &speedscope->file, value->string);
        break;
    case FRAME_LINE:
        speedscope->line = json_position(value->number);
        break;
    case PROFILE:
        array_push(&speedscope->parts, (struct speedscope_part){0});
        reading->start = UNKNOWN;
        break;
    case PROFILE_NAME:
    case UNIT:
        buffer_set(place == UNIT ? &reading->unit : &array_last(&speedscope->parts).name, value->string);
        break;
    case START_VALUE:
    case END_VALUE:
        *(place == START_VALUE ? &reading->start : &reading->end) = value->number;
        break;
    default:
        break;
    }
    return true;
}

static bool close_place(void *context, unsigned place)
{
    struct speedscope *speedscope = context;
    if (place == EVENT)
        return end_event(speedscope);
    if (place == PROFILE)
        return end_part(speedscope);
    if (place == FRAME)
        end_frame(speedscope);
    if (place == STACK) {
        const uint32_t sample = stacks_take(&speedscope->stacks, speedscope->parts.count - 1);
        array_push(&speedscope->reading.samples, sample);
    }
    return true;
}

static bool name_threads(const struct speedscope *speedscope)
{
    struct text *names = alloc(speedscope->parts.count, sizeof *names);
    for (uint32_t i = 0; i < speedscope->parts.count; i++)
        names[i] = buffer_text(&speedscope->parts.items[i].name);
    const bool ok = stacks_finish(&speedscope->stacks, names);
    free(names);
    return ok;
}

static bool finish(struct speedscope *speedscope)
{
    for (uint32_t i = 0; i < speedscope->parts.count; i++)
        if (!add_open_stacks(speedscope, i))
            return false;
    if (!name_threads(speedscope))
        return false;
    if (!speedscope->lacks_times)
        builder_duration(speedscope->builder, speedscope->run.end - speedscope->run.begin);
    /* Uneven weights can mean that the writer joined samples, and then their number is lost. */
    if (is_known(speedscope->even_weight) && builder_profile(speedscope->builder)->metrics.count == 1)
        builder_metric_samples(speedscope->builder, 0, (double)speedscope->sample_count);
    return true;
}

static bool speedscope_read(struct reader *reader)
{
    static const struct json_schema schema = {rules, COUNT_OF(rules), take, close_place};
    struct speedscope speedscope = {
        reader, reader->builder, {reader}, .even_weight = UNKNOWN, .run = {INFINITY, -INFINITY}};
    const bool ok = json_walk(reader, &schema, &speedscope) && finish(&speedscope);
    for (uint32_t i = 0; i < speedscope.parts.count; i++) {
        buffer_free(&speedscope.parts.items[i].name);
        open_stacks_free(&speedscope.parts.items[i].stacks);
    }
    free(speedscope.parts.items);
    free_reading(&speedscope.reading);
    stacks_free(&speedscope.stacks);
    buffer_free(&speedscope.name);
    buffer_free(&speedscope.file);
    return ok;
}

const struct format speedscope_format = {
    .name = "speedscope",
    .summary = "speedscope JSON (py-spy, rbspy, dotnet-trace)",
    .caveat = "A speedscope file keeps no call counts, and does not say whether waiting was measured: py-spy "
              "leaves it out unless run with --idle.",
    .sniff_line = speedscope_sniff,
    .read = speedscope_read,
};
