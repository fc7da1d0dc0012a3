/* Ruby's stackprof, as its own dump and as JSON. It has stacks if it was recorded with raw: true, and
 * otherwise arcs. */
#include "core/model/bound.h"
#include "formats/read/common/json_walk.h"
#include "formats/read/common/series.h"
#include "formats/read/ruby/document.h"
#include "formats/read/ruby/marshal.h"

#define CAVEAT                                                                                           \
    "stackprof sees the thread that holds Ruby's lock, and nothing inside C functions. A block has its " \
    "method's name."

static struct metric_spec metric_of(const struct stackprof *document)
{
    const struct text mode = dictionary_key(&document->strings, document->mode), name = text_of("samples");
    if (text_is(mode, "cpu"))
        return (struct metric_spec){name, UNIT_PLAIN, METRIC_CPU,
                                    "Samples of processor time. Waiting is not in them."};
    if (text_is(mode, "wall"))
        return (struct metric_spec){name, UNIT_PLAIN, METRIC_WALL,
                                    "Samples by the clock, whether running or waiting."};
    if (text_is(mode, "object"))
        return (struct metric_spec){name, UNIT_PLAIN, METRIC_MEMORY,
                                    "Samples of the objects allocated, freed or not.",
                                    "all objects allocated"};
    return (struct metric_spec){name, UNIT_PLAIN, METRIC_OTHER, "Samples that the program asked for."};
}

static struct function_spec function_of(const struct stackprof *document, uint32_t number)
{
    const struct ruby_frame *frame = &document->frames.items[number];
    return (struct function_spec){dictionary_key(&document->strings, frame->name),
                                  .file = dictionary_key(&document->strings, frame->file), .tag = frame->line,
                                  .line = frame->line};
}

static uint32_t number_of(const struct stackprof *document, uint64_t id)
{
    const uint32_t number = id_map_get(&document->numbers, id);
    if (number == NO_ID)
        error_set(document->reader->error, "frame %llu is used, and is not among the frames",
                  (unsigned long long)id);
    return number;
}

/* ---- With stacks: each is a depth, that many ids from the root down, and a count ---- */

static void push_stack(const struct stackprof *document, struct id_map *frames, struct range ids)
{
    const bool has_lines = document->raw_lines.count == document->raw.count;
    for (uint32_t i = ids.begin; i < ids.end; i++) {
        const uint32_t number = number_of(document, (uint64_t)document->raw.items[i]);
        const uint32_t line = has_lines ? json_position(document->raw_lines.items[i]) : 0;
        if (number == NO_ID)
            return;
        uint32_t frame = id_map_get(frames, id_pair(line, number));
        if (frame == NO_ID) {
            frame = builder_frame(document->reader->builder,
                                  (struct frame_spec){function_of(document, number), .line = line});
            id_map_set(frames, id_pair(line, number), frame);
        }
        reader_push(document->reader, frame);
    }
}

struct timing {
    uint32_t next; /* of the deltas */
    double now;
};

static void count_stack(const struct stackprof *document, struct series *series, struct timing *timing,
                        double count)
{
    const uint32_t sample = reader_sample(document->reader, ROOT_FIRST, NO_LABELS);
    if (count > document->deltas.count - timing->next) {
        series_add(series, sample, count, UNKNOWN);
        return;
    }
    for (const uint32_t end = timing->next + (uint32_t)count; timing->next < end; timing->next++) {
        timing->now += document->deltas.items[timing->next] * 1e3;
        series_add(series, sample, 1, timing->now);
    }
}

static bool build_stacks(const struct stackprof *document)
{
    struct reader *reader = document->reader;
    const number_list *raw = &document->raw;
    struct id_map frames = {0};
    struct series series = {0};
    struct timing timing = {0};
    for (uint32_t at = 0; at < raw->count && reader_ok(reader);) {
        if (raw->items[at] + 2 > raw->count - at) {
            error_set(reader->error, "the list \"raw\" stops in the middle of a stack");
            break;
        }
        const struct range ids = {at + 1, at + 1 + (uint32_t)raw->items[at]};
        push_stack(document, &frames, ids);
        count_stack(document, &series, &timing, raw->items[ids.end]);
        at = ids.end + 1;
    }
    const uint32_t metric =
        series_add_metric(reader->builder, metric_of(document), &(struct term){&series, 1}, 1);
    builder_metric_samples(reader->builder, metric, series.sum.weight);
    series_free(&series);
    id_map_free(&frames);
    return reader_ok(reader);
}

/* ---- With arcs ---- */

/* An edge counts every level of a recursion, so it is held to the totals at its ends. */
static void add_edges(const struct stackprof *document, const uint32_t *functions, uint32_t metric)
{
    struct builder *builder = document->reader->builder;
    for (uint32_t i = 0; i < document->edges.count; i++) {
        const struct ruby_edge *edge = &document->edges.items[i];
        const uint32_t callee = number_of(document, edge->callee);
        if (callee == NO_ID)
            return;
        const double most =
            fmin(document->frames.items[edge->caller].total, document->frames.items[callee].total);
        add_figure(builder_figure(builder, ARC_TOTAL,
                                  builder_arc(builder, functions[edge->caller], functions[callee]), metric),
                   fmin(edge->count, most));
    }
    const struct profile *profile = builder_profile(builder);
    struct components components = components_find(profile->functions.count, profile->arcs.items,
                                                   profile->arcs.count, &(struct task){0});
    flag_recursions(builder, &components);
    components_free(&components);
}

static bool build_arcs(const struct stackprof *document)
{
    struct builder *builder = document->reader->builder;
    builder_use_arcs(builder);
    const uint32_t metric = builder_metric(builder, metric_of(document));
    uint32_t *functions = alloc_ids(document->frames.count);
    for (uint32_t i = 0; i < document->frames.count; i++) {
        const struct ruby_frame *frame = &document->frames.items[i];
        functions[i] = builder_function(builder, function_of(document, i));
        add_figure(builder_figure(builder, FUNCTION_SELF, functions[i], metric), frame->self);
        add_figure(builder_figure(builder, FUNCTION_TOTAL, functions[i], metric),
                   fmax(frame->total, frame->self));
    }
    add_edges(document, functions, metric);
    for (uint32_t i = 0; i < document->lines.count; i++) {
        const struct ruby_line *given = &document->lines.items[i];
        const uint32_t line = builder_line(builder, functions[given->frame],
                                           function_of(document, given->frame).file, given->line);
        add_figure(builder_figure(builder, LINE_SELF, line, metric), given->self);
        add_figure(builder_figure(builder, LINE_TOTAL, line, metric), given->total);
    }
    free(functions);
    bound_totals(builder, metric, document->samples);
    builder_metric_samples(builder, metric, document->samples);
    builder_note_as(builder, NOTE_ASIDE,
                    "The file has callers and callees, but no stacks. Record with raw: true for those.");
    return reader_ok(document->reader);
}

static bool read_with(struct reader *reader,
                      bool (*walk)(struct reader *, const struct json_schema *, void *))
{
    struct stackprof document = {reader};
    const bool ok = walk(reader, &stackprof_schema, &document) &&
                    (document.frames.count || error_set(reader->error, "the profile has no samples")) &&
                    (document.raw.count ? build_stacks(&document) : build_arcs(&document));
    /* By objects, every allocation between two samples counts as missed. */
    if (ok && document.missed > document.samples / 20 && metric_of(&document).kind != METRIC_MEMORY)
        builder_note(reader->builder,
                     "stackprof took %.0f samples and missed %.0f, which it does while Ruby is in one long "
                     "call. Such calls are too low here.",
                     document.samples, document.missed);
    stackprof_free(&document);
    return ok;
}

static bool dump_read(struct reader *reader)
{
    return read_with(reader, ruby_marshal_walk);
}

static bool json_read(struct reader *reader)
{
    return read_with(reader, json_walk);
}

static enum claim dump_sniff(struct text head)
{
    enum { NEAR_BYTES = 128 };
    return text_starts(head, RUBY_MARSHAL_MARK "{") && text_holds(text_head(head, NEAR_BYTES), "mode")
               ? CLAIM_CERTAIN
               : CLAIM_NONE;
}

static enum claim json_sniff(struct text line, struct text previous)
{
    (void)previous;
    if (json_sniffable(line).length == 0)
        return CLAIM_NONE;
    const bool is_sorted =
        json_has_key(line, "frames") && text_holds(json_sniffable(line), "\"total_samples\"");
    return json_has_key(line, "gc_samples") || is_sorted ? CLAIM_CERTAIN : CLAIM_NONE;
}

const struct format stackprof_format = {
    .name = "stackprof",
    .summary = "Ruby's stackprof, as it dumps it",
    .caveat = CAVEAT,
    .sniff_bytes = dump_sniff,
    .read = dump_read,
};

const struct format stackprof_json_format = {
    .name = "stackprof-json",
    .summary = "the same as JSON",
    .caveat = CAVEAT,
    .sniff_line = json_sniff,
    .read = json_read,
};
