/* The metrics of waiting, from perf's context switches or its --off-cpu. */
#include "formats/read/perf/events.h"

#include "core/model/measures.h"
#include "formats/read/perf/event_name.h"

/* An overstatement of less than this share does not make the figures estimates. */
static const double NEGLIGIBLE = 0.01;

#define HOW_TO_RECORD "As root, ncprof --pid=PID or ncprof --run COMMAND records where it waits."

typedef ARRAY(struct term) term_list;

static bool has_samples_as(const struct perf_event *event, enum event_role role)
{
    return event->role == role && event->has_periods && event->series.sum.weight > 0;
}

/* NULL if there is none. */
static struct series *first_series(const struct perf_events *events, enum event_role role)
{
    for (uint32_t i = 0; i < events->list.count; i++)
        if (has_samples_as(&events->list.items[i], role) ||
            (events->list.items[i].role == role && perf_events_are_own(events)))
            return &events->list.items[i].series;
    return NULL;
}

/* The time on a processor. Cycles share out what the threads are known to have run. */
static void add_running_terms(struct perf_events *events, term_list *terms, struct series *unsampled)
{
    double cycles = 0;
    for (uint32_t i = 0; i < events->list.count; i++)
        cycles += has_samples_as(&events->list.items[i], EVENT_CYCLES)
                      ? events->list.items[i].series.sum.weight
                      : 0;
    if (first_series(events, EVENT_CLOCK)) {
        array_push(terms, (struct term){first_series(events, EVENT_CLOCK), 1});
        if (events->missing.sum.weight > 0)
            array_push(terms, (struct term){&events->missing, 1});
    } else if (cycles > 0 && events->waits.running > 0) {
        for (uint32_t i = 0; i < events->list.count; i++)
            if (has_samples_as(&events->list.items[i], EVENT_CYCLES))
                array_push(terms,
                           (struct term){&events->list.items[i].series, events->waits.running / cycles});
    } else if (events->switches != NO_ID && !events->waits.has_running_samples) {
        waits_add_running(&events->waits, unsampled);
        array_push(terms, (struct term){unsampled, 1});
    }
}

static void add_metrics(struct perf_events *events, struct series *off)
{
    struct builder *builder = events->builder;
    const struct metric_spec off_cpu = {text_of(METRIC_NAME_OFF_CPU), UNIT_NANOSECONDS, METRIC_DELAY,
                                        "Time that threads spent off the processor, blocked or queued, by "
                                        "where they left it. Summed over threads."};
    const struct metric_spec wall = {text_of("wall"), UNIT_NANOSECONDS, METRIC_WALL,
                                     "Time by the clock, running or waiting, summed over threads."};
    const bool is_overstated =
        off == &events->waits.off && events->waits.overstated > NEGLIGIBLE * off->sum.weight;
    term_list terms = {0};
    struct series unsampled = {0};
    array_push(&terms, (struct term){off, 1});
    const uint32_t first = series_add_metric(builder, off_cpu, terms.items, 1);
    add_running_terms(events, &terms, &unsampled);
    if (terms.count > 1)
        series_add_metric(builder, wall, terms.items, terms.count);
    for (uint32_t i = first; is_overstated && i < builder_profile(builder)->metrics.count; i++)
        builder_metric_is_estimate(builder, i);
    if (is_overstated)
        builder_note_as(
            builder, NOTE_ASIDE,
            "The recording does not say when some waits ended, so off-cpu and wall count each until "
            "its thread is next seen, and are too high. Record with --switch-events.");
    series_free(&unsampled);
    free(terms.items);
}

bool perf_events_are_of_user_code(const struct perf_events *events)
{
    for (uint32_t i = 0; i < events->list.count; i++) {
        const struct event_name name = event_name_parse(dictionary_key(&events->names, i));
        const enum event_role role = events->list.items[i].role;
        if (role == EVENT_CLOCK || role == EVENT_CYCLES)
            return (text_holds(name.modifiers[0], "u") || text_holds(name.modifiers[1], "u")) &&
                   !text_holds(name.modifiers[0], "k") && !text_holds(name.modifiers[1], "k");
    }
    return false;
}

static const char *advice_on_waits(const struct perf_events *events)
{
    if (events->gave_up_switches)
        return "--waits records where it waits.";
    if (perf_events_are_of_user_code(events) && events->unsampled.counted == 0)
        return "Work in the kernel was not sampled, and counts as idle here. " HOW_TO_RECORD;
    return HOW_TO_RECORD;
}

void perf_events_add_waits(struct perf_events *events)
{
    struct builder *builder = events->builder;
    struct waits *waits = &events->waits;
    waits->latest = fmax(waits->latest, events->own_run.end);
    waits_finish(waits);
    const bool has_all_switches = !events->skips_switches && !events->gave_up_switches;
    struct series *off = first_series(events, EVENT_WAIT);
    if (!off && has_all_switches &&
        (waits->off.sum.weight > 0 || (perf_events_are_own(events) && first_series(events, EVENT_SWITCH))))
        off = &waits->off;
    if (off && profile_find_metric(builder_profile(builder), text_of(METRIC_NAME_OFF_CPU)) == NO_ID)
        add_metrics(events, off);
    else if (events->gave_up_switches)
        builder_note_as(
            builder, NOTE_ASIDE,
            "The threads switch so often that to record their waits would slow them, so that was given "
            "up. --waits records them at any cost.");
    else if (events->skips_switches)
        builder_note_as(builder, NOTE_ASIDE,
                        "Only some context switches were sampled, so the waits cannot be added up. Write "
                        "/period=1/ after the name of that event.");
    double busy = waits->running > 0 && has_all_switches ? waits->running : UNKNOWN;
    if (events->unsampled.counted > 0 && first_series(events, EVENT_CLOCK))
        busy = events->unsampled.counted;
    builder_describe_waits(builder, busy, advice_on_waits(events));
}
