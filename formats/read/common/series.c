#include "formats/read/common/series.h"

void series_add(struct series *series, uint32_t sample, double weight, double time)
{
    while (series->tallies.count <= sample)
        array_push(&series->tallies, (struct series_tally){0});
    series->tallies.items[sample].weight += weight;
    series->tallies.items[sample].samples++;
    series->sum.weight += weight;
    series->sum.samples++;
    series->lacks_times |= !is_known(time);
    if (!series->lacks_times)
        track_add(&series->track, time, weight, sample);
}

struct series series_copy(const struct series *series)
{
    struct series copy = *series;
    array_unshare(&copy.tallies);
    copy.track = track_copy(&series->track);
    copy.thinned.weights = track_copy(&series->thinned.weights);
    copy.thinned.counts = track_copy(&series->thinned.counts);
    return copy;
}

void series_free(struct series *series)
{
    track_free(&series->thinned.weights);
    track_free(&series->thinned.counts);
    free(series->tallies.items);
    track_free(&series->track);
}

static void add_times(struct builder *builder, uint32_t metric, struct term term)
{
    struct series *series = term.series;
    struct track *const tracks[] = {&series->track, &series->thinned.weights, &series->thinned.counts};
    const double scales[] = {term.scale, term.scale, term.each};
    const uint32_t count = series->thinned.step > 0 ? COUNT_OF(tracks) : 1;
    if (!series->is_in_builder)
        series->first_track = builder_profile(builder)->times.tracks.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!series->is_in_builder)
            builder_track(builder, BY_CLOCK, tracks[i]);
        if (i == 0 || scales[i] != 0)
            builder_use_track(builder, metric,
                              (struct track_use){series->first_track + i, scales[i], i == 0 ? term.each : 0});
    }
    series->is_in_builder = true;
}

uint32_t series_add_metric(struct builder *builder, struct metric_spec spec, const struct term *terms,
                           uint32_t count)
{
    const uint32_t metric = builder_reserve_metric(builder);
    builder_define_metric(builder, metric, spec, 1);
    double samples = 0;
    bool has_times = true;
    for (const struct term *term = terms; term < terms + count; term++) {
        samples += term->series->sum.samples;
        has_times &= !term->series->lacks_times;
        for (uint32_t sample = 0; sample < term->series->tallies.count; sample++) {
            const struct series_tally tally = term->series->tallies.items[sample];
            builder_add_value(builder, sample, metric,
                              round(tally.weight * term->scale) + tally.samples * term->each);
        }
    }
    for (uint32_t i = 0; i < count && has_times; i++)
        add_times(builder, metric, terms[i]);
    builder_metric_samples(builder, metric, samples);
    return metric;
}
