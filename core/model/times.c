#include "core/model/times.h"

struct track track_copy(const struct track *track)
{
    struct track copy = {track->events, track->lasts, track->is_rough};
    array_unshare(&copy.events);
    return copy;
}

void track_free(struct track *track)
{
    free(track->events.items);
    free(track->blocks.items);
    *track = (struct track){0};
}

void times_free(struct times *times)
{
    for (uint32_t i = 0; i < times->tracks.count; i++)
        track_free(&times->tracks.items[i]);
    free(times->tracks.items);
    free(times->sharers.items);
    *times = (struct times){0};
}

static double first_time(const struct times *times)
{
    double first = INFINITY;
    for (uint32_t nth = 0; nth < times->tracks.count; nth++)
        for (uint32_t i = 0; i < times->tracks.items[nth].events.count; i++)
            first = MIN_OF(first, times->tracks.items[nth].events.items[i].at);
    return first;
}

/* Returns the end of its last event. */
static double finish_track(struct track *track, double zero)
{
    double last = 0;
    track->blocks.count = 0;
    for (uint32_t i = 0; i < track->events.count; i++) {
        struct timed_event *event = &track->events.items[i];
        event->at -= zero;
        const double end = event->at + (track->lasts ? event->weight : 0);
        if (i % TRACK_BLOCK == 0)
            array_push(&track->blocks, (struct span){event->at, end});
        struct span *block = &array_last(&track->blocks);
        block->begin = MIN_OF(block->begin, event->at);
        block->end = MAX_OF(block->end, end);
        last = MAX_OF(last, end);
    }
    return last;
}

void times_finish(struct times *times)
{
    const bool is_stated = times->recorded.end > times->recorded.begin;
    const double zero = fmin(first_time(times), is_stated ? times->recorded.begin : INFINITY);
    times->end = is_stated ? times->recorded.end - zero : 0;
    for (uint32_t i = 0; i < times->tracks.count; i++)
        times->end = fmax(times->end, finish_track(&times->tracks.items[i], zero));
    times->end += times->base == BY_DUMP;
}

bool times_are_sampled(const struct times *times, const track_uses *uses)
{
    for (uint32_t i = 0; i < uses->count; i++)
        if (!times->tracks.items[uses->items[i].track].lasts)
            return true;
    return false;
}

bool event_walk_turn(struct event_walk *walk)
{
    for (; walk->next_use < walk->uses->count; walk->next_use++, walk->next_block = 0) {
        walk->use = walk->uses->items[walk->next_use];
        const struct track *track = &walk->times->tracks.items[walk->use.track];
        while (walk->next_block < track->blocks.count) {
            const size_t first = (size_t)walk->next_block * TRACK_BLOCK;
            const struct span block = track->blocks.items[walk->next_block++];
            if (block.end < walk->within.begin || block.begin >= walk->within.end)
                continue;
            walk->event = track->events.items + first;
            walk->block_end = track->events.items + MIN_OF(first + TRACK_BLOCK, track->events.count);
            /* What is only counted falls where it begins, in a chart as in a range. */
            walk->lasts = track->lasts && walk->use.scale != 0;
            return true;
        }
    }
    return false;
}
