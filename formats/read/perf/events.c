#include "formats/read/perf/events.h"

#include "core/base/limits.h"
#include "formats/read/common/metrics.h"
#include "formats/read/perf/event_name.h"

/* An event as the user asked for it: one of perf's, or one for each kind of core. */
struct whole {
    id_list parts;
    struct event_name name; /* of the first part */
    struct buffer common;   /* what all the parts count; empty for an event of every core */
    bool has_periods;
};

typedef ARRAY(struct whole) whole_list;

uint32_t perf_events_find(struct perf_events *events, struct text name, bool has_periods)
{
    const uint32_t event = dictionary_add(&events->names, name);
    if (event == events->list.count)
        array_push(&events->list, (struct perf_event){has_periods});
    return event;
}

void perf_events_count(struct perf_events *events, uint32_t event, uint32_t sample, double period)
{
    struct perf_event *counted = &events->list.items[event];
    if (counted->samples == 0 && ++events->sampled > LIMIT_METRICS) {
        reader_fail(events->reader, "more than the limit of %d metrics", LIMIT_METRICS);
        return;
    }
    counted->samples++;
    while (counted->tallies.count <= sample)
        array_push(&counted->tallies, (struct perf_tally){0});
    counted->tallies.items[sample].weight += counted->has_periods ? period : 1;
    counted->tallies.items[sample].samples++;
}

static struct text full_name(const struct perf_events *events, uint32_t event)
{
    return dictionary_key(&events->names, event);
}

/* On one kind of core, two events that count the same thing count it twice. */
static bool is_missing_part(const struct perf_events *events, const struct whole *whole,
                            const struct whole *part)
{
    if (part->common.length == 0 || !text_same(buffer_text(&whole->common), buffer_text(&part->common)) ||
        whole->has_periods != part->has_periods)
        return false;
    for (uint32_t i = 0; i < whole->parts.count; i++)
        if (text_same(event_name_parse(full_name(events, whole->parts.items[i])).core, part->name.core))
            return false;
    return true;
}

static void add_part(const struct perf_events *events, whole_list *wholes, uint32_t event)
{
    struct whole part = {.name = event_name_parse(full_name(events, event)),
                         .has_periods = events->list.items[event].has_periods};
    /* perf adds this event to hear of forks and mappings. It measures nothing. */
    if (text_is(part.name.plain, "dummy"))
        return;
    if (part.name.core.length)
        event_name_on_any_core(&part.name, &part.common);
    uint32_t at = 0;
    while (at < wholes->count && !is_missing_part(events, &wholes->items[at], &part))
        at++;
    if (at == wholes->count)
        array_push(wholes, part);
    else
        buffer_free(&part.common);
    array_push(&wholes->items[at].parts, event);
}

static struct metric_spec describe(struct text name, bool has_periods)
{
    const bool is_off_cpu = text_is(name, "offcpu-time");
    const bool is_time = is_off_cpu || text_is(name, "cpu-clock") || text_is(name, "task-clock");
    struct metric_spec spec = metric_named(name, is_time && has_periods ? UNIT_NANOSECONDS : UNIT_PLAIN);
    if (is_off_cpu) {
        spec.kind = METRIC_DELAY;
        spec.about = "Time that threads spent off the processor, summed over threads. Running is not in it.";
    } else if ((text_ends(name, "-cycles") || text_is(name, "cpu_cycles")) && !spec.about) {
        spec.kind = METRIC_CPU;
        spec.about = metric_named(text_of("cycles"), spec.unit).about;
    }
    if (!has_periods)
        spec.about = "Samples of this event. The file gives no periods, so each weighs 1.";
    else if (!spec.about)
        spec.about = "How often this event happened: the sum of the periods of its samples.";
    return spec;
}

enum measure { BY_WEIGHT, BY_SAMPLES };

/* The sum of some events. */
static uint32_t add_metric(const struct perf_events *events, struct metric_spec spec, const uint32_t *parts,
                           uint32_t count, enum measure measure)
{
    struct builder *builder = events->reader->builder;
    const uint32_t metric = builder_reserve_metric(builder);
    builder_define_metric(builder, metric, spec, 1);
    double samples = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct perf_event *event = &events->list.items[parts[i]];
        samples += event->samples;
        for (uint32_t sample = 0; sample < event->tallies.count; sample++) {
            const struct perf_tally tally = event->tallies.items[sample];
            builder_add_value(builder, sample, metric, measure == BY_WEIGHT ? tally.weight : tally.samples);
        }
    }
    builder_metric_samples(builder, metric, samples);
    return metric;
}

/* Events that differ only in their modifiers, terms or PMU keep what tells them apart. */
static void name_whole(const struct perf_events *events, const whole_list *wholes, const struct whole *whole,
                       struct buffer *name)
{
    bool is_alone = !text_holds(whole->name.plain, "/") || whole->parts.count == 1;
    for (uint32_t i = 0; i < wholes->count; i++)
        is_alone &= &wholes->items[i] == whole || !text_same(wholes->items[i].name.plain, whole->name.plain);
    if (is_alone)
        buffer_set(name, whole->name.plain);
    else if (whole->parts.count == 1)
        buffer_set(name, full_name(events, whole->parts.items[0]));
    else
        buffer_set(name, buffer_text(&whole->common));
    const struct profile *profile = builder_profile(events->reader->builder);
    while (profile_find_metric(profile, buffer_text(name)) != NO_ID)
        buffer_printf(name, "#%u", (unsigned)(whole - wholes->items) + 1);
}

static void define_wholes(const struct perf_events *events, const whole_list *wholes)
{
    struct buffer name = {0};
    bool has_default = false;
    for (uint32_t i = 0; i < wholes->count; i++) {
        const struct whole *whole = &wholes->items[i];
        struct metric_spec spec = describe(whole->name.plain, whole->has_periods);
        name_whole(events, wholes, whole, &name);
        spec.name = buffer_text(&name);
        const uint32_t metric = add_metric(events, spec, whole->parts.items, whole->parts.count, BY_WEIGHT);
        if (i == 0 || (!has_default && spec.kind == METRIC_CPU))
            builder_default_metric(events->reader->builder, metric);
        has_default |= spec.kind == METRIC_CPU;
    }
    buffer_free(&name);
}

static void define_samples(const struct perf_events *events, const struct whole *whole)
{
    struct metric_spec spec = metric_named(text_of("samples"), UNIT_PLAIN);
    spec.kind = describe(whole->name.plain, true).kind;
    if (!text_same(whole->name.plain, spec.name))
        add_metric(events, spec, whole->parts.items, whole->parts.count, BY_SAMPLES);
}

static void define_parts(const struct perf_events *events, const struct whole *whole)
{
    struct metric_spec spec = describe(whole->name.plain, whole->has_periods);
    for (uint32_t i = 0; i < whole->parts.count; i++) {
        spec.name = full_name(events, whole->parts.items[i]);
        add_metric(events, spec, &whole->parts.items[i], 1, BY_WEIGHT);
    }
}

bool perf_events_finish(struct perf_events *events)
{
    whole_list wholes = {0};
    for (uint32_t event = 0; event < events->list.count; event++)
        if (events->list.items[event].samples > 0)
            add_part(events, &wholes, event);
    define_wholes(events, &wholes);
    if (wholes.count == 1)
        define_samples(events, wholes.items);
    for (uint32_t i = 0; i < wholes.count; i++) {
        if (wholes.items[i].parts.count > 1)
            define_parts(events, &wholes.items[i]);
        free(wholes.items[i].parts.items);
        buffer_free(&wholes.items[i].common);
    }
    free(wholes.items);
    for (uint32_t event = 0; event < events->list.count; event++)
        free(events->list.items[event].tallies.items);
    free(events->list.items);
    dictionary_free(&events->names);
    return wholes.count > 0;
}
