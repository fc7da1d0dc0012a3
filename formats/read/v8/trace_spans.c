#include "formats/read/v8/trace_spans.h"

#include <inttypes.h>

#include "core/base/sort.h"
#include "core/model/measures.h"
#include "formats/read/common/prefix_tree.h"
#include "formats/read/common/series.h"

/* Writers round each time by itself, so a span can seem to outlast its caller by this much. */
static const double ROUNDING = 2000;

struct open_span {
    double end;
    uint32_t node;
};

struct node_facts {
    uint32_t sample;   /* NO_ID until it has time of its own */
    uint32_t detailed; /* the kind of the innermost span that has a detail, or NO_ID */
};

struct nesting {
    struct reader *reader;
    const struct trace_spans *spans;
    uint32_t *frames;        /* for each kind */
    struct prefix_tree tree; /* of kinds, with a root for each thread */
    ARRAY(struct node_facts) facts;
    ARRAY(struct open_span) open;
    uint32_t labels;
    double now;
    struct series series;
    uint64_t overlaps;
};

static void sort_by_thread_and_time(const struct trace_spans *spans, struct keyed *order, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        order[i].key = key_ascending(spans->list.items[order[i].id].begin);
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = spans->list.items[order[i].id].thread;
    sort_keyed(order, count);
}

/* Gives each opening event its end. One that is never closed lasts until the trace ends. */
static void pair_events(struct trace_spans *spans, struct builder *builder)
{
    struct trace_span *list = spans->list.items;
    keyed_list order = {0};
    double last = -INFINITY;
    for (uint32_t i = 0; i < spans->list.count; i++) {
        last = fmax(last, known_or(list[i].end, list[i].begin));
        if (!is_known(list[i].end))
            array_push(&order, (struct keyed){.id = i});
    }
    sort_by_thread_and_time(spans, order.items, order.count);
    id_list open = {0};
    uint32_t unclosed = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        struct trace_span *event = &list[order.items[i].id];
        if (open.count && list[open.items[0]].thread != event->thread)
            open.count = 0;
        if (event->kind != NO_ID) {
            event->end = last;
            array_push(&open, order.items[i].id);
            unclosed++;
        } else if (open.count) {
            list[open.items[--open.count]].end = event->begin;
            unclosed--;
        }
    }
    if (unclosed)
        builder_note(builder, "Spans that are never closed count until the trace ends: %" PRIu32 ".",
                     unclosed);
    free(open.items);
    free(order.items);
}

static uint32_t make_sample(struct nesting *nesting, uint32_t node)
{
    struct reader *reader = nesting->reader;
    const struct span_kind *kinds = nesting->spans->kinds.items;
    const uint32_t detailed = nesting->facts.items[node].detailed;
    uint32_t labels = nesting->labels;
    if (detailed != NO_ID) {
        labels = builder_reserve_labels(reader->builder);
        builder_define_labels_as(reader->builder, labels, nesting->labels,
                                 (struct label_spec){text_of("detail"), kinds[detailed].detail});
    }
    prefix_tree_stack(&nesting->tree, node, &reader->stack);
    for (uint32_t i = 0; i < reader->stack.count; i++)
        reader->stack.items[i] = nesting->frames[reader->stack.items[i]];
    return reader_sample(reader, LEAF_FIRST, labels);
}

/* Gives the innermost open span the time up to then. */
static void advance(struct nesting *nesting, double until)
{
    const uint32_t node = array_last(&nesting->open).node;
    struct node_facts *facts = &nesting->facts.items[node];
    if (nesting->open.count > 1 && facts->sample == NO_ID)
        facts->sample = make_sample(nesting, node);
    if (nesting->open.count > 1 && until > nesting->now)
        series_add(&nesting->series, facts->sample, until - nesting->now, nesting->now);
    nesting->now = until;
}

static void close_until(struct nesting *nesting, double time)
{
    for (; nesting->open.count > 1 && array_last(&nesting->open).end <= time; nesting->open.count--)
        advance(nesting, array_last(&nesting->open).end);
}

static void start_thread(struct nesting *nesting, uint32_t labels)
{
    nesting->labels = labels;
    nesting->open.count = 0;
    array_push(&nesting->open, (struct open_span){INFINITY, nesting->tree.nodes.count});
    prefix_tree_add(&nesting->tree, NO_ID, NO_ID);
    array_push(&nesting->facts, (struct node_facts){NO_ID, NO_ID});
}

static void open_span(struct nesting *nesting, const struct trace_span *span)
{
    close_until(nesting, span->begin);
    advance(nesting, span->begin);
    const struct open_span caller = array_last(&nesting->open);
    const uint32_t node = prefix_tree_child(&nesting->tree, caller.node, span->kind);
    const uint32_t inherited = nesting->facts.items[caller.node].detailed;
    if (node == nesting->facts.count)
        array_push(&nesting->facts,
                   (struct node_facts){NO_ID, nesting->spans->kinds.items[span->kind].detail.length
                                                  ? span->kind
                                                  : inherited});
    nesting->overlaps += span->end > caller.end + ROUNDING;
    array_push(&nesting->open, (struct open_span){fmin(span->end, caller.end), node});
}

static void nest(struct nesting *nesting, const struct keyed *order, uint32_t count, const uint32_t *labels)
{
    for (uint32_t i = 0; i < count && reader_ok(nesting->reader); i++) {
        const struct trace_span *span = &nesting->spans->list.items[order[i].id];
        if (i == 0 || order[i].key != order[i - 1].key) {
            close_until(nesting, INFINITY);
            start_thread(nesting, labels[span->thread]);
        }
        open_span(nesting, span);
    }
    if (reader_ok(nesting->reader))
        close_until(nesting, INFINITY);
}

static uint32_t *make_frames(const struct trace_spans *spans, struct builder *builder)
{
    uint32_t *frames = alloc_ids(spans->kinds.count);
    for (uint32_t i = 0; i < spans->kinds.count; i++)
        frames[i] = builder_frame(builder, (struct frame_spec){{spans->kinds.items[i].name}});
    return frames;
}

bool trace_spans_build(struct trace_spans *spans, const uint32_t *labels, struct reader *reader)
{
    const struct metric_spec time = {text_of("time"), UNIT_NANOSECONDS, METRIC_WALL,
                                     "Time by the clock within spans, summed over threads.",
                                     MEASURES_WALL_TIME};
    pair_events(spans, reader->builder);
    keyed_list order = {0};
    for (uint32_t i = 0; i < spans->list.count; i++)
        if (spans->list.items[i].kind != NO_ID)
            array_push(&order, (struct keyed){key_descending(spans->list.items[i].end), i});
    sort_keyed(order.items, order.count);
    sort_by_thread_and_time(spans, order.items, order.count);

    struct nesting nesting = {reader, spans, make_frames(spans, reader->builder), .series.track.lasts = true};
    nest(&nesting, order.items, order.count, labels);
    free(order.items);
    builder_metric_samples(reader->builder,
                           series_add_metric(reader->builder, time, &(struct term){&nesting.series, 1}, 1),
                           UNKNOWN);
    if (nesting.overlaps)
        builder_note(
            reader->builder,
            "Spans that begin within another and end after it were cut off where that one ends: %" PRIu64 ".",
            nesting.overlaps);
    series_free(&nesting.series);
    prefix_tree_free(&nesting.tree);
    free(nesting.frames);
    free(nesting.facts.items);
    free(nesting.open.items);
    return reader_ok(reader);
}
