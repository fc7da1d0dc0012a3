#include "core/model/measures.h"

#include <strings.h>

/* Go's protobuf does not say whether it is a mutex or a block profile. But the runtime records the first
 * where a lock is released and the second where a goroutine stops, so each stack ends in one of these. */
static const struct {
    const char *prefix, *suffix, *measures;
} delay_leaves[] = {
    {"sync.", "Unlock", MEASURES_LOCK_HOLDERS},
    {"internal/sync.", "Unlock", MEASURES_LOCK_HOLDERS},
    {"runtime.unlock", "", MEASURES_LOCK_HOLDERS},
    {"runtime._LostContendedRuntimeLock", "", MEASURES_LOCK_HOLDERS},
    {"sync.", "Lock", MEASURES_WAITERS},
    {"internal/sync.", "Lock", MEASURES_WAITERS},
    {"sync.", ".Wait", MEASURES_WAITERS},
    {"runtime.chansend", "", MEASURES_WAITERS},
    {"runtime.chanrecv", "", MEASURES_WAITERS},
    {"runtime.selectgo", "", MEASURES_WAITERS},
};

static const char *delay_shown_by(const struct profile *profile, struct stack stack)
{
    if (stack.depth == 0)
        return "";
    const struct frame *leaf = &profile->frames.items[stack.frames[stack.depth - 1]];
    const struct text name = text_of(profile_function(profile, leaf->function)->name);
    for (size_t i = 0; i < COUNT_OF(delay_leaves); i++)
        if (text_starts(name, delay_leaves[i].prefix) && text_ends(name, delay_leaves[i].suffix))
            return delay_leaves[i].measures;
    return "";
}

static bool differ(const char *a, const char *b)
{
    return *a && *b && strcmp(a, b) != 0;
}

static const char *infer_delay(const struct profile *profile, const struct metric *metric)
{
    const char *found = "";
    for (uint32_t i = 0; i < metric->values.count; i++) {
        const char *shown =
            metric->values.items[i] != 0 ? delay_shown_by(profile, profile_stack(profile, i)) : "";
        if (differ(found, shown))
            return "";
        if (*shown)
            found = shown;
    }
    return found;
}

static bool is_time(const struct metric *metric)
{
    return metric->unit == UNIT_NANOSECONDS;
}

static const char *infer_measure(const struct profile *profile, const struct metric *metric)
{
    if (metric->kind == METRIC_CPU && is_time(metric))
        return MEASURES_CPU_TIME;
    if (metric->kind == METRIC_WALL && is_time(metric))
        return MEASURES_WALL_TIME;
    if (metric->kind == METRIC_DELAY)
        return infer_delay(profile, metric);
    return "";
}

static uint32_t find_sampled_metric(const struct profile *profile, uint32_t count)
{
    if (profile->preferred_metric != count)
        return profile->preferred_metric;
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (is_time(&profile->metrics.items[i]))
            return i;
    return NO_ID;
}

/* Periods that differ by less are the same, but for rounding. */
static const double EVEN_TOLERANCE = 1.001;

/* The mean periods of two runs at one rate differ with the load, and with the speed of the processor. */
static const double UNEVEN_TOLERANCE = 1.5;

static bool is_within(double a, double b, double tolerance)
{
    return a <= b * tolerance && b <= a * tolerance;
}

static struct sampling infer_sampling(const struct profile *profile)
{
    const struct sampling unknown = {NO_ID, NO_ID, UNKNOWN};
    struct sampling sampling = {profile_find_metric(profile, text_of("samples")), .is_even = true};
    if (sampling.count == NO_ID || profile->metrics.items[sampling.count].unit != UNIT_PLAIN)
        return unknown;
    sampling.sampled = find_sampled_metric(profile, sampling.count);
    if (sampling.sampled == NO_ID)
        return unknown;
    const struct metric *count = &profile->metrics.items[sampling.count];
    const struct metric *sampled = &profile->metrics.items[sampling.sampled];
    if (!(count->total.on[AFTER] > 0 && sampled->total.on[AFTER] > 0))
        return unknown;
    sampling.period = sampled->total.on[AFTER] / count->total.on[AFTER];
    for (uint32_t i = 0; i < count->values.count && sampling.is_even; i++)
        sampling.is_even =
            is_within(sampled->values.items[i], count->values.items[i] * sampling.period, EVEN_TOLERANCE);
    return sampling;
}

void measures_infer(struct profile *profile)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        struct metric *metric = &profile->metrics.items[i];
        if (!*metric->measures)
            metric->measures = infer_measure(profile, metric);
    }
    profile->sampling = infer_sampling(profile);
}

/* METRIC_OTHER is both what is unknown and what is known to be none of the rest. */
static bool has_known_kind(const struct metric *metric)
{
    return metric->kind != METRIC_OTHER || *metric->measures;
}

bool measures_conflict(const struct metric *a, const struct metric *b)
{
    const bool kinds_differ = has_known_kind(a) && has_known_kind(b) && a->kind != b->kind;
    return kinds_differ || differ(a->measures, b->measures) || strcasecmp(a->unit_word, b->unit_word) != 0;
}

bool measure_is_unstated(const struct metric *metric)
{
    if (*metric->measures)
        return false;
    if (strcmp(metric->name, "space") == 0)
        return true;
    return metric->kind == METRIC_OTHER &&
           (strcmp(metric->name, "samples") == 0 || strcmp(metric->name, "time") == 0 ||
            strcmp(metric->name, metric->unit_word) == 0);
}

bool measure_is_census(const struct metric *metric)
{
    return strcmp(metric->measures, MEASURES_THREADS) == 0 ||
           strcmp(metric->measures, MEASURES_GOROUTINES) == 0;
}

const char *measure_in_words(const struct metric *metric)
{
    static const char *const kinds[] = {
        [METRIC_OTHER] = "",
        [METRIC_CPU] = "running code",
        [METRIC_WALL] = "running and waiting alike",
        [METRIC_MEMORY] = "memory",
        [METRIC_DELAY] = "waiting",
    };
    return *metric->measures ? metric->measures : kinds[metric->kind];
}

bool sampling_differs(const struct profile *a, const struct profile *b)
{
    if (a->sampling.count == NO_ID || b->sampling.count == NO_ID)
        return false;
    if (measures_conflict(&a->metrics.items[a->sampling.sampled], &b->metrics.items[b->sampling.sampled]))
        return false;
    const double tolerance = a->sampling.is_even && b->sampling.is_even ? EVEN_TOLERANCE : UNEVEN_TOLERANCE;
    return !is_within(a->sampling.period, b->sampling.period, tolerance);
}
