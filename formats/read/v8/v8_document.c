#include "formats/read/v8/v8_document.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/base/sort.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/prefix_tree.h"
#include "formats/read/common/shape.h"

enum { MAIN, COUNT, FIGURES }; /* time or bytes, and samples */

struct weight {
    double of[FIGURES];
};

struct v8 {
    struct reader *reader;
    struct v8_document *document;
    uint32_t labels;
    struct weight *weights;    /* for each node, and then for samples that have none */
    struct prefix_tree stacks; /* numbered as the nodes are */
    uint32_t metrics[FIGURES]; /* NO_ID for a figure that the file lacks */
    struct track track;        /* by node, until the nodes have their samples */
    uint32_t *first_samples;   /* for each of `weights` */
    struct buffer name, path;
};

/* ---- Weights ---- */

static struct weight *weight_of_sample(const struct v8 *v8, uint32_t sample)
{
    return &v8->weights[MIN_OF(v8->document->samples.items[sample], v8->document->nodes.count)];
}

/* Returns how many there are. The nodes' hit counts disagree with the list of samples, which is the truth. */
static double count_samples(const struct v8 *v8)
{
    const struct v8_document *document = v8->document;
    double count = document->samples.count;
    for (uint32_t i = 0; i < document->samples.count; i++)
        weight_of_sample(v8, i)->of[COUNT]++;
    for (uint32_t i = 0; i < document->nodes.count && document->samples.count == 0; i++)
        count += v8->weights[i].of[COUNT] = document->nodes.items[i].hits;
    if (v8->weights[document->nodes.count].of[COUNT] > 0)
        builder_note(v8->reader->builder,
                     "%.0f of the samples name no node in the file, and so have no stack.",
                     v8->weights[document->nodes.count].of[COUNT]);
    return count;
}

/* Samples can be listed out of order. */
static void sort_samples(struct v8_document *document)
{
    const uint32_t count = document->samples.count;
    double *times = document->times.items;
    uint32_t sorted = 1;
    while (sorted < count && times[sorted - 1] <= times[sorted])
        sorted++;
    if (sorted == count)
        return;
    struct keyed *order = alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){key_ascending(times[i]), i};
    sort_keyed(order, count);
    double *new_times = alloc(document->times.capacity, sizeof *new_times);
    uint32_t *new_samples = alloc(document->samples.capacity, sizeof *new_samples);
    for (uint32_t i = 0; i < count; i++) {
        new_times[i] = times[order[i].id];
        new_samples[i] = document->samples.items[order[i].id];
    }
    free(order);
    free(document->times.items);
    free(document->samples.items);
    document->times.items = new_times;
    document->samples.items = new_samples;
}

/* A sample lasts until the next, so start-up, which comes before the first, is left out. */
static void time_samples(struct v8 *v8)
{
    struct v8_document *document = v8->document;
    const uint32_t last = document->samples.count - 1;
    double end = document->end_is_coarse ? UNKNOWN : document->end;
    if (document->times.count > document->samples.count)
        end = document->times.items[last + 1];
    sort_samples(document);
    const double *times = document->times.items;
    if (!(end >= times[last]) || !is_known(document->start))
        end = times[last] + (times[last] - times[0]) / MAX_OF(last, 1);
    array_reserve(&v8->track.events, last + 1);
    for (uint32_t i = 0; i <= last; i++) {
        const double length = round(((i < last ? times[i + 1] : end) - times[i]) * 1e3);
        struct weight *weight = weight_of_sample(v8, i);
        weight->of[MAIN] += length;
        track_add(&v8->track, round(times[i] * 1e3), length, (uint32_t)(weight - v8->weights));
    }
}

/* Returns false if the file gives no way to tell. */
static bool find_times(struct v8 *v8, double samples)
{
    const struct v8_document *document = v8->document;
    const uint32_t count = document->samples.count;
    if (count > 0 && (document->times.count == count || document->times.count == count + 1)) {
        time_samples(v8);
        return true;
    }
    const double interval = (document->end - document->start) * 1e3 / samples;
    if (samples == 0 || !(interval > 0))
        return false;
    for (uint32_t i = 0; i <= document->nodes.count; i++)
        v8->weights[i].of[MAIN] = round(v8->weights[i].of[COUNT] * interval);
    builder_note(v8->reader->builder,
                 "The file does not give each sample's time, so times are estimates: the "
                 "length of the run, shared out equally.");
    return true;
}

static void add_observations(struct builder *builder, uint32_t metric, double samples)
{
    builder_metric_samples(builder, metric,
                           known_or(builder_profile(builder)->metrics.items[metric].samples.on[AFTER], 0) +
                               samples);
}

static void weigh_cpu(struct v8 *v8)
{
    struct builder *builder = v8->reader->builder;
    const double samples = count_samples(v8);
    if (find_times(v8, samples)) {
        const struct metric_spec time = {
            text_of("time"), UNIT_NANOSECONDS, METRIC_WALL,
            "Time by the clock on one thread, from each sample to the next. Waiting for events is (idle)."};
        v8->metrics[MAIN] = builder_metric(builder, time);
        add_observations(builder, v8->metrics[MAIN], samples);
    }
    struct metric_spec count = metric_named(text_of("samples"), UNIT_PLAIN);
    count.kind = METRIC_WALL;
    v8->metrics[COUNT] = builder_metric(builder, count);
    add_observations(builder, v8->metrics[COUNT], samples);
}

static void weigh_heap(struct v8 *v8)
{
    struct builder *builder = v8->reader->builder;
    for (uint32_t i = 0; i < v8->document->nodes.count; i++)
        v8->weights[i].of[MAIN] = v8->document->nodes.items[i].bytes;
    const struct metric_spec space = {
        text_of("inuse_space"), UNIT_BYTES, METRIC_MEMORY,
        "Bytes of the JavaScript heap not yet collected when the profile ended, "
        "by where they were allocated. V8 scales them up from samples."};
    v8->metrics[MAIN] = builder_metric(builder, space);
    if (v8->document->allocations)
        builder_metric_samples(builder, v8->metrics[MAIN], (double)v8->document->allocations);
}

/* ---- Stacks ---- */

/* A file: URL becomes a path, which the source pane can open. */
static struct text path_of(struct text url, struct buffer *path)
{
    if (!scan_literal(&url, "file://"))
        return url;
    buffer_cut(path, 0);
    for (struct text plain; scan_until(&url, "%", &plain);) {
        uint64_t byte;
        const bool is_escape = url.length >= 2 && parse_hex(text_head(url, 2), &byte);
        buffer_add(path, plain);
        buffer_repeat(path, (char)(is_escape ? byte : '%'), 1);
        url = text_from(url, is_escape ? 2 : 0);
    }
    buffer_add(path, url);
    return buffer_text(path);
}

/* NO_ID for the root, which is no function. `line` is the one being run, or 0. */
static uint32_t frame_of(struct v8 *v8, const struct v8_node *node, uint32_t line)
{
    const struct dictionary *strings = &v8->document->strings;
    struct function_spec function = {.name = dictionary_key(strings, node->name),
                                     .file = path_of(dictionary_key(strings, node->url), &v8->path),
                                     .tag = json_position_tag(node->line, node->column),
                                     .line = node->line};
    if (node->parent == NO_ID && text_is(function.name, "(root)"))
        return NO_ID;
    if (function.name.length == 0) {
        buffer_set(&v8->name, function.file.length ? function.file : text_of("(anonymous)"));
        if (node->line)
            buffer_printf(&v8->name, ":%" PRIu32, node->line);
        if (node->line && node->column)
            buffer_printf(&v8->name, ":%" PRIu32, node->column);
        function.name = buffer_text(&v8->name);
    }
    return builder_frame(v8->reader->builder, (struct frame_spec){function, .line = line});
}

static void add_sample(struct v8 *v8, struct weight weight)
{
    struct builder *builder = v8->reader->builder;
    const uint32_t sample = builder_sample(builder, &v8->reader->stack, LEAF_FIRST, v8->labels);
    for (int i = 0; i < FIGURES; i++)
        if (v8->metrics[i] != NO_ID)
            builder_add_value(builder, sample, v8->metrics[i], weight.of[i]);
}

/* Shares the weight out among the node's lines by their ticks, in whole numbers with the same sum. */
static bool add_lines(struct v8 *v8, const struct v8_node *node, struct weight weight)
{
    const struct v8_position *positions = v8->document->positions.items;
    double ticks = 0, passed = 0;
    for (uint32_t i = node->positions.begin; i < node->positions.end; i++)
        ticks += positions[i].ticks;
    struct weight given = {0}, share;
    for (uint32_t i = node->positions.begin; i < node->positions.end && ticks > 0; i++) {
        passed += positions[i].ticks;
        for (int figure = 0; figure < FIGURES; figure++) {
            share.of[figure] = round(weight.of[figure] * (passed / ticks)) - given.of[figure];
            given.of[figure] += share.of[figure];
        }
        v8->reader->stack.items[0] = frame_of(v8, node, positions[i].line);
        add_sample(v8, share);
    }
    return ticks > 0;
}

static bool add_node(struct v8 *v8, uint32_t number)
{
    struct reader *reader = v8->reader;
    const struct v8_node *node = &v8->document->nodes.items[number];
    const struct weight weight = v8->weights[number];
    if (node->has_children && weight.of[MAIN] == 0 && weight.of[COUNT] == 0)
        return true;
    if (!prefix_tree_stack(&v8->stacks, number, &reader->stack))
        return error_set(reader->error, "the nodes are no tree: one is its own ancestor");
    if (reader->stack.count == 0 || !add_lines(v8, node, weight))
        add_sample(v8, weight);
    reader->stack.count = 0;
    return reader_ok(reader);
}

static uint32_t sample_count(const struct v8 *v8)
{
    return profile_sample_count(builder_profile(v8->reader->builder));
}

static void add_times(struct v8 *v8)
{
    struct builder *builder = v8->reader->builder;
    if (v8->track.events.count == 0)
        return;
    for (uint32_t i = 0; i < v8->track.events.count; i++)
        v8->track.events.items[i].sample = v8->first_samples[v8->track.events.items[i].sample];
    const uint32_t track = builder_track(builder, BY_CLOCK, &v8->track);
    builder_use_track(builder, v8->metrics[MAIN], (struct track_use){track, .scale = 1});
    builder_use_track(builder, v8->metrics[COUNT], (struct track_use){track, .each = 1});
}

static bool build(struct v8 *v8)
{
    const uint32_t count = v8->document->nodes.count;
    if (count == 0 || (count == 1 && v8->document->is_heap && v8->document->nodes.items[0].bytes == 0))
        return error_set(v8->reader->error, "the profile has no samples%s",
                         count ? ": V8 keeps only those of objects that are still alive" : "");
    v8->weights = alloc_zeroed((size_t)count + 1, sizeof *v8->weights);
    array_reserve(&v8->stacks.nodes, count);
    builder_expect_distinct_samples(v8->reader->builder);
    if (v8->document->is_heap)
        weigh_heap(v8);
    else
        weigh_cpu(v8);
    for (uint32_t i = 0; i < count; i++) {
        const struct v8_node *node = &v8->document->nodes.items[i];
        prefix_tree_add(&v8->stacks, node->parent, frame_of(v8, node, 0));
    }
    v8->first_samples = alloc_ids((size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        v8->first_samples[i] = sample_count(v8);
        if (!add_node(v8, i))
            return false;
        if (v8->track.events.count)
            builder_share_events(v8->reader->builder, (struct range){v8->first_samples[i], sample_count(v8)});
    }
    v8->first_samples[count] = sample_count(v8);
    if (v8->weights[count].of[COUNT] > 0)
        add_sample(v8, v8->weights[count]);
    add_times(v8);
    return true;
}

bool v8_document_build(struct v8_document *document, struct reader *reader, uint32_t labels)
{
    struct v8 v8 = {reader, document, labels, .metrics = {NO_ID, NO_ID}};
    const bool ok = build(&v8);
    free(v8.weights);
    free(v8.first_samples);
    track_free(&v8.track);
    prefix_tree_free(&v8.stacks);
    buffer_free(&v8.name);
    buffer_free(&v8.path);
    return ok;
}
