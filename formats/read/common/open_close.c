/* The first pass finds when each frame ends, and so the order that the events should have had. The second
 * plays them in that order. With O for an open and C for a close:
 *
 *     given     0: O b, O a     5: O c, C b     9: C a, C c
 *     played    0: O a, O b     5: C b, O c     9: C c, C a
 */
#include "formats/read/common/open_close.h"

#include <assert.h>
#include <inttypes.h>

#include "core/base/id_map.h"

/* A frame that is or was open. */
struct open_frame {
    uint32_t event;
    uint32_t namesake; /* the depth in `open` of the one before it of the same frame, plus one; or 0 */
};

struct pairing {
    struct frame_event *events;
    struct reader *reader;
    bool is_in_order;
    ARRAY(struct open_frame) open; /* one that has closed stays until those after it have */
    struct id_map latest;          /* by frame: like `namesake` */
    event_list put_off[2];         /* opens, and closes that have to wait for them */
};

static bool is_closed(const struct pairing *pairing, struct open_frame span)
{
    return pairing->events[span.event].end != INFINITY;
}

static uint32_t latest_of(const struct pairing *pairing, uint32_t frame)
{
    const uint32_t depth = id_map_get(&pairing->latest, frame);
    return depth == NO_ID ? 0 : depth;
}

static void open_span(struct pairing *pairing, uint32_t number)
{
    struct frame_event *event = &pairing->events[number];
    event->end = INFINITY;
    array_push(&pairing->open, (struct open_frame){number, latest_of(pairing, event->frame)});
    id_map_set(&pairing->latest, event->frame, pairing->open.count);
}

/* Returns false if that frame is not open. */
static bool close_span(struct pairing *pairing, const struct frame_event *event)
{
    const uint32_t depth = latest_of(pairing, event->frame);
    if (depth == 0)
        return false;
    assert(depth <= pairing->open.count);
    const struct open_frame span = pairing->open.items[depth - 1];
    pairing->events[span.event].end = event->at;
    id_map_set(&pairing->latest, event->frame, span.namesake);
    while (pairing->open.count && is_closed(pairing, array_last(&pairing->open)))
        pairing->open.count--;
    return true;
}

/* Whether each close is of the last frame open. Only the whole profile can tell: by itself, the open of a
 * frame just before the close of its namesake looks like a call that takes no time. */
static bool is_in_order(const event_list *events)
{
    id_list frames = {0};
    bool in_order = true;
    for (uint32_t i = 0; i < events->count && in_order; i++) {
        if (events->items[i].opens)
            array_push(&frames, events->items[i].frame);
        else
            in_order = frames.count && frames.items[--frames.count] == events->items[i].frame;
    }
    free(frames.items);
    return in_order;
}

/* Closes what was open before the instant, and moves the rest of it after that, opens first. Returns where
 * that rest begins. */
static uint32_t close_older_first(struct pairing *pairing, struct range instant)
{
    uint32_t done = instant.begin;
    pairing->put_off[0].count = pairing->put_off[1].count = 0;
    for (uint32_t i = instant.begin; i < instant.end; i++) {
        const struct frame_event event = pairing->events[i];
        if (!event.opens && close_span(pairing, &event))
            pairing->events[done++] = event;
        else
            array_push(&pairing->put_off[!event.opens], event);
    }
    uint32_t at = done;
    for (size_t kind = 0; kind < COUNT_OF(pairing->put_off); kind++)
        for (uint32_t i = 0; i < pairing->put_off[kind].count; i++)
            pairing->events[at++] = pairing->put_off[kind].items[i];
    return done;
}

static bool fail_close(struct reader *reader, const struct frame_event *event)
{
    return reader_fail(reader, "the event at %.15g closes frame %" PRIu32 ", which is not the last one open",
                       event->at, event->frame);
}

static bool pair_instant(struct pairing *pairing, struct range instant)
{
    if (!pairing->is_in_order)
        instant.begin = close_older_first(pairing, instant);
    for (uint32_t i = instant.begin; i < instant.end; i++) {
        if (pairing->events[i].opens)
            open_span(pairing, i);
        else if (!close_span(pairing, &pairing->events[i]))
            return fail_close(pairing->reader, &pairing->events[i]);
    }
    return true;
}

static bool find_ends(event_list *events, struct reader *reader)
{
    struct pairing pairing = {events->items, reader, is_in_order(events)};
    bool ok = true;
    for (struct range instant = {0}; ok && instant.begin < events->count; instant.begin = instant.end) {
        while (instant.end < events->count &&
               events->items[instant.end].at == events->items[instant.begin].at)
            instant.end++;
        ok = pair_instant(&pairing, instant);
    }
    free(pairing.open.items);
    id_map_free(&pairing.latest);
    free(pairing.put_off[0].items);
    free(pairing.put_off[1].items);
    return ok;
}

/* A frame that is open, as the events are played. */
struct level {
    double end;
    uint32_t stack, frame;
};

struct playing {
    struct open_stacks *stacks;
    ARRAY(struct level) levels;
    ARRAY(struct level) opening; /* at this instant; `stack` is their order in the file */
};

static double *innermost_weight(const struct playing *playing)
{
    return &playing->stacks->weights.items[array_last(&playing->levels).stack];
}

static void stay(const struct playing *playing, double from, double until)
{
    add_figure(innermost_weight(playing), until - from);
    playing->stacks->track.lasts = true;
    track_add(&playing->stacks->track, from, until - from, array_last(&playing->levels).stack);
}

static int by_end(const void *left, const void *right)
{
    const struct level *a = left, *b = right;
    return a->end != b->end ? ORDER_OF(b->end, a->end) : ORDER_OF(a->stack, b->stack);
}

/* Of frames that open together, the one that lasts longer holds the other. */
static void open_together(struct playing *playing)
{
    sort_items(playing->opening.items, playing->opening.count, sizeof(struct level), by_end);
    for (uint32_t i = 0; i < playing->opening.count; i++) {
        struct level level = playing->opening.items[i];
        level.stack =
            prefix_tree_child(&playing->stacks->tree, array_last(&playing->levels).stack, level.frame);
        if (level.stack == playing->stacks->weights.count)
            array_push(&playing->stacks->weights, UNKNOWN);
        array_push(&playing->levels, level);
    }
    playing->opening.count = 0;
}

static bool play(struct playing *playing, const event_list *events, struct reader *reader)
{
    for (const struct frame_event *event = events->items; event < events->items + events->count; event++) {
        const bool is_later = event > events->items && event->at > event[-1].at;
        if (is_later || !event->opens)
            open_together(playing);
        if (is_later)
            stay(playing, event[-1].at, event->at);
        if (event->opens) {
            array_push(&playing->opening, (struct level){event->end, playing->opening.count, event->frame});
        } else if (array_last(&playing->levels).end == event->at) {
            add_figure(innermost_weight(playing), 0);
            playing->levels.count--;
        } else {
            return fail_close(reader, event);
        }
    }
    open_together(playing);
    return true;
}

bool events_nest(event_list *events, double end, struct open_stacks *stacks, struct reader *reader)
{
    if (events->count == 0)
        return true;
    struct playing playing = {stacks};
    prefix_tree_add(&stacks->tree, NO_ID, NO_ID);
    array_push(&stacks->weights, UNKNOWN);
    array_push(&playing.levels, (struct level){INFINITY, 0, NO_ID});
    const bool ok = find_ends(events, reader) && play(&playing, events, reader);
    if (ok && playing.levels.count > 1) {
        stay(&playing, array_last(events).at, fmax(end, array_last(events).at));
        builder_note(reader->builder, "Some frames are never closed. They count until their profile ends.");
    }
    free(playing.levels.items);
    free(playing.opening.items);
    return ok;
}

void open_stacks_free(struct open_stacks *stacks)
{
    prefix_tree_free(&stacks->tree);
    free(stacks->weights.items);
    track_free(&stacks->track);
}
