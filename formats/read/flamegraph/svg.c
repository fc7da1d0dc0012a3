/* A flame graph in SVG, as flamegraph.pl and inferno draw it. Boxes are not nested, so each one's caller is
 * found by its place. */
#include <inttypes.h>

#include "core/base/sort.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/prefix_tree.h"
#include "formats/read/flamegraph/folded_frame.h"
#include "formats/read/flamegraph/svg_boxes.h"

/* flamegraph.pl rounds places to a tenth of a pixel, so two that are nearer than this are one. */
static const double SAME_PLACE = 0.05;

/* py-spy leaves out boxes under 0.1% of the whole. Counts are whole, so the thinnest can have twice that. */
static const double WIDEST_LIMIT = 0.002;

struct graph {
    struct reader *reader;
    struct svg_boxes boxes;
    struct keyed *order;     /* by distance from the root's row, which is the key, and then from the left */
    struct prefix_tree tree; /* in that order */
    double *selves;          /* likewise, as are */
    uint32_t *labels;
    uint32_t *frames; /* for each name */
    struct buffer threads;
    bool has_lost_slivers;
};

static enum claim svg_sniff(struct text line, struct text previous)
{
    (void)previous;
    enum { NEAR_BYTES = 4096 };
    const size_t start = text_find(text_head(line, NEAR_BYTES), "<svg");
    return start != TEXT_NOT_FOUND && (start == 0 || line.start[0] == '<' || line.start[start - 1] == ' ')
               ? CLAIM_CERTAIN
               : CLAIM_NONE;
}

static const struct svg_box *box_at(const struct graph *graph, uint32_t position)
{
    return &graph->boxes.list.items[graph->order[position].id];
}

/* It is alone at the top or at the bottom. A function may be called "all" too. */
static const struct svg_box *find_root(const struct svg_boxes *boxes)
{
    double top = INFINITY, bottom = -INFINITY;
    for (uint32_t i = 0; i < boxes->list.count; i++) {
        top = fmin(top, boxes->list.items[i].y);
        bottom = fmax(bottom, boxes->list.items[i].y);
    }
    const uint32_t all = dictionary_find(&boxes->names, text_of("all"));
    const struct svg_box *root = NULL;
    for (uint32_t i = 0; i < boxes->list.count; i++) {
        const struct svg_box *box = &boxes->list.items[i];
        if (box->name == all && (box->y == top || box->y == bottom) && (!root || box->count > root->count))
            root = box;
    }
    return root;
}

/* Of boxes that start at one place, all but the last are slivers. */
static void sort_boxes(struct graph *graph, const struct svg_box *root)
{
    const uint32_t count = graph->boxes.list.count;
    graph->order = alloc(count, sizeof *graph->order);
    for (uint32_t i = 0; i < count; i++)
        graph->order[i] = (struct keyed){graph->boxes.list.items[i].width != 0, i};
    sort_keyed(graph->order, count);
    for (uint32_t i = 0; i < count; i++)
        graph->order[i].key = key_ascending(box_at(graph, i)->x);
    sort_keyed(graph->order, count);
    for (uint32_t i = 0; i < count; i++)
        graph->order[i].key = key_ascending(fabs(box_at(graph, i)->y - root->y));
    sort_keyed(graph->order, count);
}

/* Whether the box is a sliver that the one before its caller could hold as well, or whose caller was left
 * out. */
static bool is_in_doubt(const struct graph *graph, struct range row, uint32_t caller,
                        const struct svg_box *box)
{
    if (box->width != 0)
        return false;
    const struct svg_box *other = caller > row.begin ? box_at(graph, caller - 1) : NULL;
    return graph->selves[caller] < box->count || (other && other->x + other->width > box->x - SAME_PLACE);
}

/* py-spy's processes and threads are the first rows, and come in that order. */
static uint32_t labels_at(struct graph *graph, uint32_t position)
{
    struct buffer *text = &graph->threads;
    buffer_cut(text, 0);
    for (int i = 0; i < 2 && position > 0; i++, position = graph->tree.nodes.items[position].parent) {
        buffer_splice(text, 0, 0, text_of(";"));
        buffer_splice(text, 0, 0, dictionary_key(&graph->boxes.names, box_at(graph, position)->name));
    }
    struct text stack = buffer_text(text);
    struct thread_spec thread;
    folded_scan_thread(&stack, &thread);
    return builder_thread(graph->reader->builder, thread);
}

static void add_box(struct graph *graph, uint32_t position, uint32_t caller)
{
    const struct svg_box *box = box_at(graph, position);
    const struct text name = dictionary_key(&graph->boxes.names, box->name);
    const bool is_thread = graph->tree.nodes.items[caller].frame == NO_ID && folded_is_label(name);
    /* A box without a name is no frame, as in the folded stacks that it was drawn from. */
    if (!is_thread && name.length > 0 && graph->frames[box->name] == NO_ID)
        graph->frames[box->name] = builder_frame(graph->reader->builder, folded_frame(name));
    prefix_tree_add(&graph->tree, caller, is_thread ? NO_ID : graph->frames[box->name]);
    graph->labels[position] = is_thread ? labels_at(graph, position) : graph->labels[caller];
    graph->selves[position] = box->count;
    graph->selves[caller] -= box->count;
}

/* Its cost stays with the box that holds it, as if it had been too thin to draw. */
static void leave_out(struct graph *graph, uint32_t position, uint32_t caller)
{
    prefix_tree_add(&graph->tree, caller, NO_ID);
    graph->selves[position] = 0;
    graph->has_lost_slivers = true;
}

/* A box's caller is the last box of the row before that starts no further right. */
static bool nest_boxes(struct graph *graph)
{
    const uint32_t count = graph->boxes.list.count;
    prefix_tree_add(&graph->tree, NO_ID, NO_ID);
    graph->selves[0] = box_at(graph, 0)->count;
    struct range callers = {0, 0};
    for (uint32_t i = 1, at = 0; i < count; i++) {
        if (graph->order[i].key != graph->order[i - 1].key) {
            callers = (struct range){callers.end, i};
            at = callers.begin;
        }
        if (callers.end == 0)
            return error_set(graph->reader->error,
                             "a box lies beside the root, so the picture is no flame graph");
        while (at + 1 < callers.end && box_at(graph, at + 1)->x <= box_at(graph, i)->x)
            at++;
        if (is_in_doubt(graph, callers, at, box_at(graph, i)))
            leave_out(graph, i, at);
        else
            add_box(graph, i, at);
    }
    return true;
}

static uint32_t add_metric(const struct graph *graph, double *scale)
{
    const struct text word = buffer_text(&graph->boxes.unit);
    struct metric_spec spec = {word, unit_standardise(word, scale), METRIC_OTHER,
                               "The count in each box's title. The picture does not say how it was taken."};
    if (spec.unit == UNIT_BYTES || spec.unit == UNIT_NANOSECONDS)
        spec.name = text_of(spec.unit == UNIT_BYTES ? "space" : "time");
    else
        spec.unit = UNIT_PLAIN;
    if (spec.name.length == 0)
        spec.name = text_of("samples");
    spec.kind = spec.unit == UNIT_BYTES ? METRIC_MEMORY : METRIC_OTHER;
    return builder_metric(graph->reader->builder, spec);
}

/* A picture does not say where it stops drawing. Unless it shows single samples, or its thinnest box is wider
 * than any program's limit, thinner ones may have been left out. */
static bool may_lack_boxes(const struct graph *graph)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < graph->boxes.list.count; i++)
        least = fmin(least, box_at(graph, i)->count);
    return least > 1 && least < WIDEST_LIMIT * box_at(graph, 0)->count;
}

/* How much more the boxes hold than their callers have room for. */
static double excess(const struct graph *graph)
{
    double sum = 0;
    for (uint32_t i = 0; i < graph->boxes.list.count; i++)
        sum += fmax(-graph->selves[i], 0);
    return sum;
}

/* Counts that had fractions are rounded, each by itself. Nothing else makes boxes outgrow their callers in a
 * whole picture. */
static bool check_fit(const struct graph *graph)
{
    if (excess(graph) <= graph->boxes.list.count)
        return true;
    return error_set(graph->reader->error,
                     "boxes add up to more than the box that holds them, so some have been "
                     "moved or lost; get the picture as it was drawn");
}

static const char *why_estimated(const struct graph *graph)
{
    if (graph->has_lost_slivers)
        return "Some boxes are too thin to tell which box holds them, and their cost shows as a caller's "
               "own.";
    if (may_lack_boxes(graph))
        return "The picture may lack boxes that were too thin to draw, whose cost then shows as their "
               "callers' own.";
    return excess(graph) > 0 ? "The picture's counts are rounded, and do not add up." : NULL;
}

static bool add_samples(struct graph *graph)
{
    struct reader *reader = graph->reader;
    double scale;
    const uint32_t metric = add_metric(graph, &scale);
    for (uint32_t i = 0; i < graph->boxes.list.count && reader_ok(reader); i++) {
        if (graph->selves[i] <= 0)
            continue;
        prefix_tree_stack(&graph->tree, i, &reader->stack);
        builder_add_value(reader->builder, reader_sample(reader, LEAF_FIRST, graph->labels[i]), metric,
                          graph->selves[i] * scale);
    }
    const char *why = why_estimated(graph);
    if (why) {
        builder_metric_is_estimate(reader->builder, metric);
        builder_note_as(reader->builder, NOTE_ASIDE,
                        "%s So its figures are marked ~. The folded stacks that it was drawn from are exact.",
                        why);
    }
    if (graph->boxes.is_differential)
        builder_note(reader->builder,
                     "The picture compares two profiles. Only the one that gives the widths is shown.");
    return reader_ok(reader);
}

static bool build(struct graph *graph)
{
    const struct svg_box *root = find_root(&graph->boxes);
    if (!root)
        return error_set(graph->reader->error,
                         "the picture is no flame graph: it has no box called all. If it is pprof's graph, "
                         "open the profile that it was drawn from");
    if (graph->boxes.uncounted_line)
        return error_set(graph->reader->error,
                         "line %" PRIu64 ": a box's title gives no count, as when it is set with --nameattr; "
                         "open the folded stacks that the picture was drawn from",
                         graph->boxes.uncounted_line);
    sort_boxes(graph, root);
    graph->selves = alloc(graph->boxes.list.count, sizeof *graph->selves);
    graph->labels = alloc_zeroed(graph->boxes.list.count, sizeof *graph->labels);
    graph->frames = alloc_ids(graph->boxes.names.entries.count);
    return nest_boxes(graph) && check_fit(graph) && add_samples(graph);
}

static bool svg_read(struct reader *reader)
{
    struct graph graph = {reader};
    const bool ok = svg_boxes_read(&graph.boxes, reader) && build(&graph);
    svg_boxes_free(&graph.boxes);
    prefix_tree_free(&graph.tree);
    free(graph.order);
    free(graph.selves);
    free(graph.labels);
    free(graph.frames);
    buffer_free(&graph.threads);
    return ok;
}

const struct format svg_format = {
    .name = "svg",
    .summary = "flame graphs (py-spy, rbspy, cargo flamegraph)",
    .caveat = "If the picture was drawn in reverse, so are the callers here.",
    .sniff_line = svg_sniff,
    .read = svg_read,
};
