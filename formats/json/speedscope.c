/* speedscope's own JSON, sampled and evented, as py-spy, rbspy and many others write it. Keys come in any
 * order, so frames are used before they are defined, and weights wait for their profile's unit. */
#include <inttypes.h>

#include "core/util/id_map.h"
#include "formats/format.h"
#include "formats/json/walk.h"
#include "formats/metrics.h"

enum place {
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

/* A stack that events have opened, and how long it has been the whole of what was open. */
struct context {
    uint32_t parent;
    uint32_t sample; /* NO_ID until it needs one */
    double weight;
};

struct event {
    char type;
    double at;
    uint32_t frame;
};

/* One entry of "profiles", which is usually a thread. */
struct part {
    uint32_t labels;
    struct buffer name, unit;
    double end;

    id_list samples;
    ARRAY(double) weights;

    ARRAY(struct context) contexts; /* the first is the empty stack */
    struct id_map children;         /* by context and frame */
    uint32_t context;
    struct event event;
    double last_at;
};

struct speedscope {
    struct reader *reader;
    struct builder *builder;
    struct id_map frames; /* by index */
    uint32_t defined, highest_used;
    struct buffer name, file; /* of the frame being defined */
    uint32_t line;
    struct part part;
    double even_weight; /* that every sample so far has had, or UNKNOWN */
    uint64_t sample_count;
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

/* ---- Frames ---- */

static uint32_t frame_at(struct speedscope *speedscope, uint32_t index)
{
    uint32_t frame = id_map_get(&speedscope->frames, index);
    if (frame == NO_ID) {
        frame = builder_reserve_frame(speedscope->builder);
        id_map_set(&speedscope->frames, index, frame);
        speedscope->highest_used = MAX_OF(speedscope->highest_used, index);
    }
    return frame;
}

/* py-spy has a frame for each line that it saw running, so the line is no part of the function. */
static void define_frame(struct speedscope *speedscope)
{
    struct frame_spec spec = {{buffer_text(&speedscope->name), .file = buffer_text(&speedscope->file)},
                              .line = speedscope->line};
    if (spec.function.name.length == 0 && !(spec.function.file.length && spec.line))
        spec.function.name = spec.function.file.length ? spec.function.file : text_of("(anonymous)");
    builder_define_frame(speedscope->builder, frame_at(speedscope, speedscope->defined++), &spec, 1);
    buffer_cut(&speedscope->name, 0);
    buffer_cut(&speedscope->file, 0);
    speedscope->line = 0;
}

/* ---- Events ---- */

static struct context *sampled_context(struct speedscope *speedscope)
{
    struct part *part = &speedscope->part;
    struct context *context = &part->contexts.items[part->context];
    if (context->sample == NO_ID)
        context->sample =
            builder_sample(speedscope->builder, &speedscope->reader->stack, ROOT_FIRST, part->labels);
    return context;
}

static void open_frame(struct speedscope *speedscope, uint32_t frame)
{
    struct part *part = &speedscope->part;
    uint32_t child = id_map_get(&part->children, id_pair(part->context, frame));
    if (child == NO_ID) {
        child = part->contexts.count;
        array_push(&part->contexts, (struct context){part->context, NO_ID});
        id_map_set(&part->children, id_pair(part->context, frame), child);
    }
    part->context = child;
    reader_push(speedscope->reader, frame);
}

static bool apply_event(struct speedscope *speedscope)
{
    struct reader *reader = speedscope->reader;
    struct part *part = &speedscope->part;
    const struct event event = part->event;
    if ((event.type != 'O' && event.type != 'C') || !is_known(event.at) || event.frame == NO_ID)
        return reader_fail(reader, "an event lacks its frame, its time, or a type of O or C");
    if (event.at < part->last_at)
        return reader_fail(reader, "the event at %.15g comes after a later one", event.at);
    if (event.at > part->last_at)
        sampled_context(speedscope)->weight += event.at - part->last_at;
    part->last_at = event.at;
    const uint32_t frame = frame_at(speedscope, event.frame);
    if (event.type == 'O') {
        open_frame(speedscope, frame);
    } else if (reader->stack.count && array_last(&reader->stack) == frame) {
        part->context = sampled_context(speedscope)->parent;
        reader->stack.count--;
    } else {
        return reader_fail(reader,
                           "the event at %.15g closes frame %" PRIu32 ", which is not the last one open",
                           event.at, event.frame);
    }
    return reader_ok(reader);
}

/* Puts the contexts with the samples and their weights. */
static void end_events(struct speedscope *speedscope)
{
    struct part *part = &speedscope->part;
    if (speedscope->reader->stack.count) {
        sampled_context(speedscope)->weight += part->end > part->last_at ? part->end - part->last_at : 0;
        builder_note(speedscope->builder,
                     "Some frames are never closed. They count until their profile ends.");
        speedscope->reader->stack.count = 0;
    }
    for (uint32_t i = 0; i < part->contexts.count; i++) {
        if (part->contexts.items[i].sample != NO_ID) {
            array_push(&part->samples, part->contexts.items[i].sample);
            array_push(&part->weights, part->contexts.items[i].weight);
            speedscope->even_weight = UNKNOWN;
            speedscope->sample_count++;
        }
    }
}

/* ---- Profiles ---- */

static void free_part(struct part *part)
{
    buffer_free(&part->name);
    buffer_free(&part->unit);
    free(part->samples.items);
    free(part->weights.items);
    free(part->contexts.items);
    id_map_free(&part->children);
}

static void begin_part(struct speedscope *speedscope)
{
    struct part *part = &speedscope->part;
    free_part(part);
    *part = (struct part){.labels = builder_reserve_labels(speedscope->builder), .last_at = UNKNOWN};
    array_push(&part->contexts, (struct context){NO_ID, NO_ID});
}

/* Profiles in different units cannot be added, so each unit is a metric. */
static uint32_t metric_in(struct builder *builder, struct text unit)
{
    struct metric_spec spec = {unit, unit, METRIC_OTHER,
                               "The file's weights. It does not say what they count."};
    if (text_is(unit, "nanoseconds"))
        spec = (struct metric_spec){
            text_of("time"), unit, METRIC_OTHER,
            "Time, summed over threads. The file does not say whether waiting is in it."};
    else if (text_is(unit, "bytes"))
        spec =
            (struct metric_spec){text_of("space"), unit, METRIC_MEMORY,
                                 "Bytes. The file does not say whether they were allocated or are in use."};
    else if (text_is(unit, "count"))
        spec.name = text_of("samples");
    return builder_metric(builder, spec);
}

static bool end_part(struct speedscope *speedscope)
{
    struct part *part = &speedscope->part;
    if (part->samples.count != part->weights.count)
        return reader_fail(speedscope->reader, "a profile has %" PRIu32 " samples but %" PRIu32 " weights",
                           part->samples.count, part->weights.count);
    end_events(speedscope);
    const struct label_spec label = {text_of("thread"), buffer_text(&part->name)};
    builder_define_labels(speedscope->builder, part->labels, &label, label.value.length > 0);
    double scale;
    const uint32_t metric =
        metric_in(speedscope->builder, unit_standardise(buffer_text(&part->unit), &scale));
    for (uint32_t i = 0; i < part->samples.count; i++) {
        const double weight = part->weights.items[i];
        builder_add_value(speedscope->builder, part->samples.items[i], metric,
                          scale > 1 ? round(weight * scale) : weight);
    }
    return reader_ok(speedscope->reader);
}

static bool take_weight(struct speedscope *speedscope, double weight)
{
    if (speedscope->sample_count++ == 0)
        speedscope->even_weight = weight;
    else if (speedscope->even_weight != weight)
        speedscope->even_weight = UNKNOWN;
    array_push(&speedscope->part.weights, weight);
    return weight >= 0 || reader_fail(speedscope->reader, "a sample has a negative weight");
}

static bool take(void *context, unsigned place, const struct json_value *value)
{
    struct speedscope *speedscope = context;
    struct part *part = &speedscope->part;
    uint32_t index;
    switch (place) {
    case STACK_FRAME:
        if (!json_natural(speedscope->reader, value, &index))
            return false;
        index = frame_at(speedscope, index);
        reader_push(speedscope->reader, index);
        break;
    case STACK:
        return speedscope->reader->stack.count == 0 ||
               reader_fail(speedscope->reader, "a profile has both events and samples");
    case WEIGHT:
        return take_weight(speedscope, value->number);
    case EVENT:
        part->event = (struct event){.at = UNKNOWN, .frame = NO_ID};
        break;
    case EVENT_TYPE:
        if (value->string.length == 1)
            part->event.type = value->string.start[0];
        break;
    case EVENT_AT:
        part->event.at = value->number;
        break;
    case EVENT_FRAME:
        return json_natural(speedscope->reader, value, &part->event.frame);
    case FRAME_NAME:
    case FRAME_FILE:
        buffer_set(place == FRAME_NAME ? &speedscope->name : &speedscope->file, value->string);
        break;
    case FRAME_LINE:
        speedscope->line = json_position(value->number);
        break;
    case PROFILE:
        begin_part(speedscope);
        break;
    case PROFILE_NAME:
    case UNIT:
        buffer_set(place == UNIT ? &part->unit : &part->name, value->string);
        break;
    case END_VALUE:
        part->end = value->number;
        break;
    default:
        break;
    }
    return true;
}

static bool close_place(void *context, unsigned place)
{
    struct speedscope *speedscope = context;
    if (place == STACK) {
        const uint32_t sample = reader_sample(speedscope->reader, ROOT_FIRST, speedscope->part.labels);
        array_push(&speedscope->part.samples, sample);
    } else if (place == FRAME) {
        define_frame(speedscope);
    }
    return place == EVENT ? apply_event(speedscope) : place != PROFILE || end_part(speedscope);
}

static bool finish(const struct speedscope *speedscope)
{
    if (speedscope->frames.count > speedscope->defined)
        return error_set(speedscope->reader->error,
                         "frame %" PRIu32 " is used, but the file defines only %" PRIu32 " frames",
                         speedscope->highest_used, speedscope->defined);
    /* Uneven weights can mean that the writer joined samples, and then their number is lost. */
    if (is_known(speedscope->even_weight) && builder_profile(speedscope->builder)->metrics.count == 1)
        builder_metric_samples(speedscope->builder, 0, (double)speedscope->sample_count);
    return true;
}

static bool speedscope_read(struct reader *reader)
{
    static const struct json_schema schema = {rules, COUNT_OF(rules), take, close_place};
    struct speedscope speedscope = {reader, reader->builder, .even_weight = UNKNOWN};
    const bool ok = json_walk(reader, &schema, &speedscope) && finish(&speedscope);
    free_part(&speedscope.part);
    id_map_free(&speedscope.frames);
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
