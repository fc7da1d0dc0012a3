#include "formats/perf/events.h"

#include "core/util/scan.h"
#include "formats/metrics.h"

static bool is_modifiers(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!text.start[i] || !strchr("ukhpPGHSDIWebRX", text.start[i]))
            return false;
    return true;
}

/* Slashes hold either an event's terms, or the event itself after the name of its PMU. */
static struct text without_terms(struct text name)
{
    struct text rest = name, before, terms;
    if (!scan_until(&rest, "/", &before) || !scan_until(&rest, "/", &terms))
        return name;
    const struct text first = text_head(terms, text_find_byte(terms, ','));
    if (text_starts(first, "event=") || text_starts(first, "config="))
        return text_head(name, name.length - rest.length);
    const bool is_term = first.length == 0 || text_holds(first, "=") || text_starts(first, "no-");
    return is_term ? before : first;
}

struct text perf_event_plain_name(struct text name)
{
    struct text rest = name, modifiers;
    if (scan_after_last(&rest, ":", &modifiers) && is_modifiers(modifiers))
        name = rest;
    return without_terms(name);
}

uint32_t perf_events_find(struct perf_events *events, struct text name, bool has_periods)
{
    const uint32_t event = dictionary_add(&events->names, name);
    if (event == events->list.count)
        array_push(&events->list, (struct perf_event){NO_ID, has_periods, 0});
    return event;
}

void perf_events_count(struct perf_events *events, uint32_t event, uint32_t sample, double period)
{
    struct perf_event *counted = &events->list.items[event];
    if (counted->metric == NO_ID)
        counted->metric = builder_reserve_metric(events->builder);
    counted->samples++;
    builder_add_value(events->builder, sample, counted->metric, counted->has_periods ? period : 1);
    while (events->hits.count <= sample)
        array_push(&events->hits, 0);
    events->hits.items[sample]++;
}

static struct text plain_name(const struct perf_events *events, uint32_t event)
{
    return perf_event_plain_name(dictionary_key(&events->names, event));
}

static struct metric_spec describe(struct text name, bool has_periods)
{
    const bool is_clock = text_is(name, "cpu-clock") || text_is(name, "task-clock");
    struct metric_spec spec = metric_named(name, text_of(is_clock && has_periods ? "nanoseconds" : "count"));
    if (text_ends(name, "-cycles") && !spec.about) {
        spec.kind = METRIC_CPU;
        spec.about = metric_named(text_of("cycles"), spec.unit).about;
    }
    if (!has_periods)
        spec.about = "Samples of this event. The file gives no periods, so each weighs 1.";
    else if (!spec.about)
        spec.about = "How often this event happened: the sum of the periods of its samples.";
    return spec;
}

/* Events that differ only in their modifiers, terms or PMU keep their full names. */
static void define_metrics(const struct perf_events *events, const id_list *sampled)
{
    bool has_default = false;
    for (uint32_t i = 0; i < sampled->count; i++) {
        const uint32_t id = sampled->items[i];
        const struct perf_event *event = &events->list.items[id];
        struct metric_spec spec = describe(plain_name(events, id), event->has_periods);
        for (uint32_t j = 0; j < sampled->count; j++)
            if (j != i && text_same(plain_name(events, sampled->items[j]), plain_name(events, id)))
                spec.name = dictionary_key(&events->names, id);
        builder_define_metric(events->builder, event->metric, spec, 1);
        builder_metric_samples(events->builder, event->metric, event->samples);
        if (i == 0 || (!has_default && spec.kind == METRIC_CPU))
            builder_default_metric(events->builder, event->metric);
        has_default |= spec.kind == METRIC_CPU;
    }
}

static void add_samples_metric(const struct perf_events *events, uint32_t event)
{
    struct metric_spec spec = metric_named(text_of("samples"), text_of("count"));
    if (text_same(plain_name(events, event), spec.name))
        return;
    spec.kind = describe(plain_name(events, event), true).kind;
    const uint32_t metric = builder_metric(events->builder, spec);
    builder_metric_samples(events->builder, metric, events->list.items[event].samples);
    for (uint32_t sample = 0; sample < events->hits.count; sample++)
        builder_add_value(events->builder, sample, metric, events->hits.items[sample]);
}

bool perf_events_finish(struct perf_events *events)
{
    id_list sampled = {0};
    for (uint32_t event = 0; event < events->list.count; event++)
        if (events->list.items[event].metric != NO_ID)
            array_push(&sampled, event);
    if (!builder_problem(events->builder))
        define_metrics(events, &sampled);
    if (sampled.count == 1)
        add_samples_metric(events, sampled.items[0]);
    free(sampled.items);
    dictionary_free(&events->names);
    free(events->list.items);
    free(events->hits.items);
    return sampled.count > 0;
}
