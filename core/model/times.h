/* When the cost of each sample arose. A sample stays one distinct stack with its labels, and the events that
 * add up to its value lie beside it, in tracks. Several metrics can draw on one track. */
#ifndef NCPROF_CORE_MODEL_TIMES_H
#define NCPROF_CORE_MODEL_TIMES_H

#include <math.h>

#include "core/base/alloc.h"
#include "core/base/parallel.h"

enum timebase {
    BY_CLOCK, /* in nanoseconds from the first event */
    BY_DUMP,  /* the number of a dump of threads, from 0 */
};

/* It holds its beginning and not its end. */
struct span {
    double begin, end;
};

#define ALL_TIME ((struct span){-INFINITY, INFINITY})

static inline bool span_holds(struct span span, double time)
{
    return time >= span.begin && time < span.end;
}

/* There can be many millions, so it has no padding. */
struct timed_event {
    double at, weight;
    uint32_t sample;
} __attribute__((packed, aligned(4)));

/* Events in any order. A zeroed one is empty. */
struct track {
    ARRAY(struct timed_event) events;
    bool lasts; /* each event goes on for as long as it weighs, and counts in a range for the part inside */
    bool is_rough; /* events have been joined, so what falls in a range is an estimate */
    /* What each TRACK_BLOCK events lie within, so that a walk can pass over them. */
    ARRAY(struct span) blocks;
};

enum { TRACK_BLOCK = 512 };

/* An event adds `scale` times its weight to the metric, and `each` where it begins. */
struct track_use {
    uint32_t track;
    double scale, each;
};

typedef ARRAY(struct track_use) track_uses;

struct times {
    enum timebase base;
    ARRAY(struct track) tracks;
    struct span recorded; /* by the clock of the file; of no length if unknown */
    double end;           /* of the last event; for dumps, their number */
    /* Runs of samples that differ only in the leaf's line, which the file does not give by time. The first
     * has the events of them all. */
    ARRAY(struct range) sharers;
};

static inline void track_add(struct track *track, double at, double weight, uint32_t sample)
{
    array_push(&track->events, (struct timed_event){at, weight, sample});
}

struct track track_copy(const struct track *track);
void track_free(struct track *track);
void times_free(struct times *times);

/* Moves the first event to 0, and finds the blocks and the end. */
void times_finish(struct times *times);

/* Whether some of the events are samples of a moment, as opposed to intervals. */
bool times_are_sampled(const struct times *times, const track_uses *uses);

/* The part of an event that lies in a walk's span. */
struct timed_piece {
    struct span span; /* of no length, unless its track lasts */
    double weight;
    uint32_t sample;
};

/* Goes through a metric's events. Set the first three, and zero the rest. */
struct event_walk {
    const struct times *times;
    const track_uses *uses;
    struct span within;

    uint32_t next_use, next_block;
    const struct timed_event *event, *block_end;
    struct track_use use;
    bool lasts;
};

/* Moves to the next block that reaches into the span. Returns false if there is none. */
bool event_walk_turn(struct event_walk *walk);

static inline bool event_walk_next(struct event_walk *walk, struct timed_piece *piece)
{
    while (walk->event != walk->block_end || event_walk_turn(walk)) {
        const struct timed_event event = *walk->event++;
        struct span span = {event.at, event.at};
        double weight = event.weight;
        if (walk->lasts && weight > 0) {
            span.begin = MAX_OF(event.at, walk->within.begin);
            span.end = MIN_OF(event.at + weight, walk->within.end);
            weight = span.end - span.begin;
            if (weight <= 0)
                continue;
        } else if (!span_holds(walk->within, event.at)) {
            continue;
        }
        const double once = span.begin == event.at ? walk->use.each : 0;
        *piece = (struct timed_piece){span, weight * walk->use.scale + once, event.sample};
        return true;
    }
    return false;
}

#endif
