/* The part of the builder that takes times. */
#include "core/model/builder_parts.h"

#include <assert.h>

uint32_t builder_track(struct builder *builder, enum timebase base, struct track *track)
{
    struct times *times = &builder->profile->times;
    assert(times->tracks.count == 0 || times->base == base);
    times->base = base;
    array_push(&times->tracks, *track);
    *track = (struct track){0};
    return times->tracks.count - 1;
}

void builder_use_track(struct builder *builder, uint32_t metric, struct track_use use)
{
    assert(use.track < builder->profile->times.tracks.count);
    array_push(&builder->profile->metrics.items[metric].tracks, use);
}

void builder_share_events(struct builder *builder, struct range samples)
{
    if (range_length(samples) > 1)
        array_push(&builder->profile->times.sharers, samples);
}

void builder_duration(struct builder *builder, double duration)
{
    builder->profile->duration = duration > 0 && isfinite(duration) ? duration : UNKNOWN;
}

void builder_recorded_span(struct builder *builder, struct span span)
{
    builder->profile->times.recorded = span;
}

void builder_describe_waits(struct builder *builder, double busy, const char *advice)
{
    builder->profile->busy = busy;
    builder->profile->waits_advice = builder_string(builder, text_of(advice));
}
