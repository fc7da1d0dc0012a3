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

struct perf_events perf_events_new(struct reader *reader)
{
    return (struct perf_events){reader, reader->builder, .waits.builder = reader->builder, .switches = NO_ID};
}

struct perf_events perf_events_copy(const struct perf_events *events, struct builder *builder)
{
    struct perf_events copy = *events;
    copy.builder = builder;
    copy.waits = waits_copy(&events->waits, builder);
    copy.names = (struct dictionary){0};
    array_unshare(&copy.unsampled.gaps);
    array_unshare(&copy.list);
    for (uint32_t i = 0; i < copy.list.count; i++) {
        dictionary_add(&copy.names, dictionary_key(&events->names, i));
        copy.list.items[i].series = series_copy(&events->list.items[i].series);
    }
    return copy;
}

void perf_events_free(struct perf_events *events)
{
    for (uint32_t event = 0; event < events->list.count; event++)
        series_free(&events->list.items[event].series);
    free(events->list.items);
    dictionary_free(&events->names);
    waits_free(&events->waits);
    free(events->unsampled.gaps.items);
    series_free(&events->missing);
}

enum event_role perf_event_role(struct text name)
{
    const struct text plain = event_name_parse(name).plain;
    if (text_is(plain, "cpu-clock") || text_is(plain, "task-clock"))
        return EVENT_CLOCK;
    if (text_is(plain, "cycles") || text_is(plain, "cpu-cycles") || text_is(plain, "cpu_cycles"))
        return EVENT_CYCLES;
    if (text_is(plain, "sched:sched_switch") || text_is(plain, "context-switches") || text_is(plain, "cs"))
        return EVENT_SWITCH;
    return text_is(plain, "offcpu-time") ? EVENT_WAIT : EVENT_OTHER;
}

uint32_t perf_events_find(struct perf_events *events, struct text name, bool has_periods)
{
    const uint32_t event = dictionary_add(&events->names, name);
    if (event == events->list.count)
        array_push(&events->list, (struct perf_event){has_periods, perf_event_role(name)});
    return event;
}

/* Two events can both fire at one switch, and then the first is followed. */
static void follow_thread(struct perf_events *events, const struct perf_event *event, struct perf_count count)
{
    if (event->role == EVENT_SWITCH && events->switches == NO_ID)
        events->switches = count.event;
    if (count.event == events->switches) {
        events->skips_switches |= count.period != 1;
        waits_begin(&events->waits, count.moment, count.sample);
    } else if (event->role == EVENT_CLOCK || event->role == EVENT_CYCLES) {
        events->waits.has_running_samples = true;
        /* A clock's samples say by themselves how long the threads ran. */
        if (event->role == EVENT_CYCLES || events->switches != NO_ID)
            waits_see(&events->waits, count.moment, event->interval);
    }
}

void perf_events_count(struct perf_events *events, struct perf_count count)
{
    /* The waits that perf's BPF program adds up are written at the end, with times from here on. */
    static const double made_up_times = 0x1p64 - 0x1p33;
    struct perf_event *event = &events->list.items[count.event];
    if (event->series.sum.samples == 0 && ++events->sampled > LIMIT_METRICS) {
        reader_fail(events->reader, "more than the limit of %d metrics", LIMIT_METRICS);
        return;
    }
    if (!event->has_periods)
        count.period = 1;
    if (count.moment.time >= made_up_times)
        count.moment.time = UNKNOWN;
    event->series.track.lasts = event->role == EVENT_WAIT && event->has_periods;
    series_add(&event->series, count.sample, count.period,
               count.moment.time - (event->series.track.lasts ? count.period : 0));
    follow_thread(events, event, count);
    if (reader_is_live(events->reader)) {
        series_thin(&event->series, LIMIT_LIVE_TIMES);
        series_thin(&events->waits.off, LIMIT_LIVE_TIMES);
    }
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
static uint32_t add_metric(struct perf_events *events, struct metric_spec spec, const uint32_t *parts,
                           uint32_t count, enum measure measure)
{
    struct term *terms = alloc(count + 1, sizeof *terms);
    for (uint32_t i = 0; i < count; i++)
        terms[i] =
            (struct term){&events->list.items[parts[i]].series, measure == BY_WEIGHT, measure == BY_SAMPLES};
    if (parts[0] == 0 && measure == BY_WEIGHT && events->missing.sum.weight > 0)
        terms[count++] = (struct term){&events->missing, 1};
    const uint32_t metric = series_add_metric(events->builder, spec, terms, count);
    free(terms);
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
    const struct profile *profile = builder_profile(events->builder);
    while (profile_find_metric(profile, buffer_text(name)) != NO_ID)
        buffer_printf(name, "#%u", (unsigned)(whole - wholes->items) + 1);
}

static void define_wholes(struct perf_events *events, const whole_list *wholes)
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
            builder_default_metric(events->builder, metric);
        has_default |= spec.kind == METRIC_CPU;
    }
    buffer_free(&name);
}

static void define_samples(struct perf_events *events, const struct whole *whole)
{
    struct metric_spec spec = metric_named(text_of("samples"), UNIT_PLAIN);
    spec.kind = describe(whole->name.plain, true).kind;
    if (!text_same(whole->name.plain, spec.name))
        add_metric(events, spec, whole->parts.items, whole->parts.count, BY_SAMPLES);
}

static void define_parts(struct perf_events *events, const struct whole *whole)
{
    struct metric_spec spec = describe(whole->name.plain, whole->has_periods);
    for (uint32_t i = 0; i < whole->parts.count; i++) {
        spec.name = full_name(events, whole->parts.items[i]);
        add_metric(events, spec, &whole->parts.items[i], 1, BY_WEIGHT);
    }
}

static bool is_measured(const struct perf_events *events, const struct perf_event *event)
{
    if (event->role == EVENT_SWITCH && events->gave_up_switches)
        return false;
    return event->series.sum.samples > 0 || perf_events_are_own(events);
}

static void note_thinning(const struct perf_events *events)
{
    double step = events->waits.off.thinned.step;
    for (uint32_t i = 0; i < events->list.count; i++)
        step = fmax(step, events->list.items[i].series.thinned.step);
    if (step > 0)
        builder_note_as(
            events->builder, NOTE_ASIDE,
            "To save memory, the times of the older samples are kept only to within %.0f s. That blurs the "
            "edges of a range there, and changes no total.",
            ceil(step / 1e9));
}

/* The clock counts time in the kernel even where it may not be sampled. That is no part of the metric. */
static void account_for_unsampled(struct perf_events *events)
{
    const double share = unsampled_share(&events->unsampled);
    if (share == 0)
        return;
    if (events->list.items[0].role == EVENT_CLOCK && perf_events_are_of_user_code(events)) {
        builder_note(events->builder,
                     "%.0f%% of the CPU time is not in the figures. It went to the kernel, or to threads "
                     "that ended before their next sample; a higher --frequency sees more of those.",
                     100 * share);
        return;
    }
    unsampled_fill(&events->unsampled, events->builder, &events->missing);
    builder_note(events->builder,
                 "%.0f%% of the CPU time is under " NOT_SAMPLED
                 ". Unless samples were lost, it went to threads that "
                 "ended before their next sample; a higher --frequency sees more of those.",
                 100 * share);
}

bool perf_events_finish(struct perf_events *events)
{
    account_for_unsampled(events);
    whole_list wholes = {0};
    for (uint32_t event = 0; event < events->list.count; event++)
        if (is_measured(events, &events->list.items[event]))
            add_part(events, &wholes, event);
    define_wholes(events, &wholes);
    if (perf_events_are_own(events)) {
        builder_stated_default_metric(events->builder, 0);
        builder_recorded_span(events->builder, events->own_run);
    }
    note_thinning(events);
    perf_events_add_waits(events);
    if (wholes.count == 1)
        define_samples(events, wholes.items);
    for (uint32_t i = 0; i < wholes.count; i++) {
        if (wholes.items[i].parts.count > 1)
            define_parts(events, &wholes.items[i]);
        free(wholes.items[i].parts.items);
        buffer_free(&wholes.items[i].common);
    }
    free(wholes.items);
    return wholes.count > 0;
}
