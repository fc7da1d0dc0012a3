#include "core/model/finish.h"

#include "core/model/capability.h"
#include "core/model/measures.h"

/* No real run comes near this, and below it no sum or product of figures overflows. */
static const double LARGEST_FIGURE = 1e30;

static bool is_sane(struct cost cost)
{
    return cost_weight(cost) < LARGEST_FIGURE;
}

static bool total_samples(const struct profile *profile, struct metric *metric)
{
    while (metric->values.count < profile_sample_count(profile))
        array_push(&metric->values, 0);
    double magnitude = 0;
    for (int side = 0; side < SIDES; side++) {
        double sum = 0;
        for (uint32_t i = profile->sides[side].begin; i < profile->sides[side].end; i++) {
            sum += metric->values.items[i];
            magnitude += fabs(metric->values.items[i]);
        }
        metric->total.on[side] = known_or(metric->total.on[side], sum);
    }
    return magnitude < LARGEST_FIGURE;
}

static bool total_selves(const struct profile *profile, struct metric *metric)
{
    const cost_column *selves = &metric->columns[FUNCTION_SELF];
    for (int side = 0; side < SIDES; side++) {
        double sum = UNKNOWN;
        for (uint32_t i = 0; i < selves->count; i++)
            if (is_known(selves->items[i].on[side]) &&
                !(profile_function(profile, i)->flags & FUNCTION_CYCLE))
                add_figure(&sum, selves->items[i].on[side]);
        metric->total.on[side] = known_or(metric->total.on[side], sum);
    }
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        for (uint32_t i = 0; i < metric->columns[figure].count; i++)
            if (!is_sane(metric->columns[figure].items[i]))
                return false;
    return true;
}

static bool total_metrics(struct profile *profile, struct error *error)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        struct metric *metric = &profile->metrics.items[i];
        const bool sane =
            profile->body == BODY_STACKS ? total_samples(profile, metric) : total_selves(profile, metric);
        if (!sane || !is_sane(metric->total))
            return error_set(error, "the figures of %s are too large to be real", metric->name);
    }
    return true;
}

static bool is_all_zero(const struct metric *metric)
{
    for (uint32_t i = 0; i < metric->values.count; i++)
        if (metric->values.items[i] != 0)
            return false;
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        for (uint32_t i = 0; i < metric->columns[figure].count; i++)
            if (cost_weight(metric->columns[figure].items[i]) != 0)
                return false;
    return true;
}

/* Looks backwards first, since files list a count before the time or size that goes with it. */
static uint32_t metric_to_open_on(const struct profile *profile)
{
    if (profile->states_default)
        return profile->preferred_metric;
    for (uint32_t i = profile->preferred_metric + 1; i-- > 0;)
        if (!is_all_zero(&profile->metrics.items[i]))
            return i;
    for (uint32_t i = profile->preferred_metric + 1; i < profile->metrics.count; i++)
        if (!is_all_zero(&profile->metrics.items[i]))
            return i;
    return profile->preferred_metric;
}

/* A format that does not tell functions apart by file may still say where their frames are. */
static void inherit_from_frames(struct profile *profile)
{
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        struct function *function = &profile->functions.items[frame->function];
        function->flags |= frame->flags & FRAME_INLINED ? FUNCTION_INLINED : FUNCTION_CALLED;
        if (!*function->file && *frame->file) {
            function->file = frame->file;
            function->file_is_guessed = true;
        }
    }
}

static bool finish_times(struct profile *profile, struct error *error)
{
    times_finish(&profile->times);
    if (profile->times.base == BY_CLOCK && profile->times.tracks.count)
        profile->duration = known_or(profile->duration, profile->times.end);
    /* pprof adds up those of the two runs. */
    if (profile_has(profile, HAS_TWO_SIDES))
        profile->duration = UNKNOWN;
    return profile->times.end < LARGEST_FIGURE || error_set(error, "the times are too far apart to be real");
}

bool finish_profile(struct profile *profile, struct error *error)
{
    const uint32_t samples = profile_sample_count(profile);
    if (profile->metrics.count == 0 || (profile->body == BODY_ARCS && profile->functions.count == 0))
        return error_set(error, "the profile has no samples");
    if (!profile_has(profile, HAS_TWO_SIDES))
        profile->sides[AFTER].end = samples;
    profile->sides[BEFORE] = (struct range){profile->sides[AFTER].end, samples};
    if (!total_metrics(profile, error) || !finish_times(profile, error))
        return false;
    profile->default_metric = metric_to_open_on(profile);
    measures_infer(profile);
    inherit_from_frames(profile);
    return true;
}
