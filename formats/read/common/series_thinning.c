/* Keeps the times of an endless recording within bounds. */
#include "formats/read/common/series.h"

#include "core/base/id_map.h"
#include "core/base/random.h"

/* The thinned part of a run is cut into this many stretches or fewer. */
enum { MOST_STRETCHES = 256 };

struct joining {
    struct thinned thinned;
    struct id_map numbers; /* by sample and stretch */
    double zero;
    uint64_t state;
};

/* The time is that of one of those joined, picked by weight, so that a chart of them has no spikes. */
static void join(struct joining *all, struct timed_event event, double count)
{
    struct thinned *to = &all->thinned;
    const uint64_t key = id_pair(event.sample, (uint32_t)((event.at - all->zero) / to->step));
    uint32_t number = id_map_get(&all->numbers, key);
    if (number == NO_ID) {
        number = to->weights.events.count;
        id_map_set(&all->numbers, key, number);
        track_add(&to->weights, event.at, 0, event.sample);
        track_add(&to->counts, event.at, 0, event.sample);
    }
    struct timed_event *weights = &to->weights.events.items[number],
                       *counts = &to->counts.events.items[number];
    weights->weight += event.weight;
    counts->weight += count;
    if (random_share(&all->state) * weights->weight < event.weight)
        weights->at = counts->at = event.at;
}

static struct span extent_of(const struct track *track, uint32_t count, struct span extent)
{
    for (uint32_t i = 0; i < count; i++)
        extent = (struct span){fmin(extent.begin, track->events.items[i].at),
                               fmax(extent.end, track->events.items[i].at)};
    return extent;
}

/* A wait that is longer than a stretch stays as it is. */
static void thin_by(struct series *series, uint32_t older, struct span extent, double step)
{
    struct track *track = &series->track;
    struct thinned *thinned = &series->thinned;
    struct joining all = {{.step = step}, .zero = extent.begin};
    for (uint32_t i = 0; i < thinned->weights.events.count; i++)
        join(&all, thinned->weights.events.items[i], thinned->counts.events.items[i].weight);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < track->events.count; i++) {
        if (i < older && !(track->lasts && track->events.items[i].weight > step))
            join(&all, track->events.items[i], 1);
        else
            track->events.items[kept++] = track->events.items[i];
    }
    track->events.count = kept;
    track_free(&thinned->weights);
    track_free(&thinned->counts);
    *thinned = all.thinned;
    id_map_free(&all.numbers);
}

/* Where samples seldom repeat, it takes longer stretches to gain anything. In the end one is left for each
 * sample. */
void series_thin(struct series *series, uint32_t most)
{
    if (series->track.events.count <= most)
        return;
    const struct track *old = &series->thinned.weights;
    const uint32_t older = series->track.events.count / 2;
    const struct span extent = extent_of(
        &series->track, older, extent_of(old, old->events.count, (struct span){INFINITY, -INFINITY}));
    const double length = extent.end - extent.begin + 1;
    thin_by(series, older, extent, fmax(length / MOST_STRETCHES, series->thinned.step));
    while (series->thinned.step < length &&
           (old->events.count > most / 4 || series->track.events.count > most / 4 * 3))
        thin_by(series, series->track.events.count - MIN_OF(series->track.events.count, older), extent,
                4 * series->thinned.step);
}
