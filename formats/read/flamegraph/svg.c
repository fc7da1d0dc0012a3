/* A flame graph in SVG, as flamegraph.pl and inferno draw it. Boxes are not nested, so each one's caller is
 * found by its place. */
#include "core/base/sort.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/prefix_tree.h"
#include "formats/read/flamegraph/folded_frame.h"
#include "formats/read/flamegraph/svg_boxes.h"

/* flamegraph.pl rounds places to a tenth of a pixel, so thin boxes can share one. */
static const double ROUNDING = 0.11;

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

static void sort_boxes(struct graph *graph, const struct svg_box *root)
{
    const uint32_t count = graph->boxes.list.count;
    graph->order = alloc(count, sizeof *graph->order);
    for (uint32_t i = 0; i < count; i++)
        graph->order[i] = (struct keyed){key_ascending(graph->boxes.list.items[i].x), i};
    sort_keyed(graph->order, count);
    for (uint32_t i = 0; i < count; i++)
        graph->order[i].key = key_ascending(fabs(box_at(graph, i)->y - root->y));
    sort_keyed(graph->order, count);
}

/* The last box of the row that starts no further right and has room. `at` only moves right along the row. */
static uint32_t find_caller(const struct graph *graph, struct range row, uint32_t *at,
                            const struct svg_box *box)
{
    enum { MOST_TRIES = 64 };
    while (*at + 1 < row.end && box_at(graph, *at + 1)->x <= box->x)
        ++*at;
    for (uint32_t caller = *at; caller + MOST_TRIES > *at; caller--) {
        if (graph->selves[caller] >= box->count)
            return caller;
        if (caller == row.begin || box_at(graph, caller)->x < box->x - ROUNDING)
            break;
    }
    return *at;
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
    if (!is_thread && graph->frames[box->name] == NO_ID)
        graph->frames[box->name] = builder_frame(graph->reader->builder, folded_frame(name));
    prefix_tree_add(&graph->tree, caller, is_thread ? NO_ID : graph->frames[box->name]);
    graph->labels[position] = is_thread ? labels_at(graph, position) : graph->labels[caller];
    graph->selves[position] = box->count;
    graph->selves[caller] -= box->count;
}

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
        add_box(graph, i, find_caller(graph, callers, &at, box_at(graph, i)));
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

/* Counts that had fractions are rounded, each by itself. */
static bool add_samples(struct graph *graph)
{
    struct reader *reader = graph->reader;
    double scale, excess = 0;
    const uint32_t metric = add_metric(graph, &scale);
    for (uint32_t i = 0; i < graph->boxes.list.count && reader_ok(reader); i++) {
        excess += fmax(-graph->selves[i], 0);
        if (graph->selves[i] <= 0)
            continue;
        prefix_tree_stack(&graph->tree, i, &reader->stack);
        builder_add_value(reader->builder, reader_sample(reader, LEAF_FIRST, graph->labels[i]), metric,
                          graph->selves[i] * scale);
    }
    if (excess > box_at(graph, 0)->count / 1000)
        builder_note(
            reader->builder,
            "Some boxes add up to more than the box that holds them, so some callers and totals are wrong.");
    if (may_lack_boxes(graph)) {
        builder_metric_is_estimate(reader->builder, metric);
        builder_note_as(
            reader->builder, NOTE_ASIDE,
            "The picture may lack boxes that were too thin to draw, whose cost then shows as their callers' "
            "own. So its figures are marked ~. The folded stacks that it was drawn from are exact.");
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
    sort_boxes(graph, root);
    graph->selves = alloc(graph->boxes.list.count, sizeof *graph->selves);
    graph->labels = alloc_zeroed(graph->boxes.list.count, sizeof *graph->labels);
    graph->frames = alloc_ids(graph->boxes.names.entries.count);
    return nest_boxes(graph) && add_samples(graph);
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
