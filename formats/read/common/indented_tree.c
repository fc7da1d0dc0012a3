#include "formats/read/common/indented_tree.h"

#include <inttypes.h>

/* A shortfall of one last digit is only the rounding of the rows that are there. */
enum { ROUNDINGS_TO_IGNORE = 3 };

struct open_row {
    struct indented_row row;
    uint32_t depth; /* of the stack above it */
    bool has_children;
    double least[INDENTED_METRICS]; /* that its children's totals can stand for, before rounding */
    double held[INDENTED_METRICS];  /* by its children's samples */
};

static void add_sample(struct indented_tree *tree, const struct open_row *open, const double *values)
{
    struct builder *builder = tree->reader->builder;
    const uint32_t labels = open->row.labels != NO_LABELS ? open->row.labels : tree->labels;
    const uint32_t sample = builder_sample(builder, &tree->reader->stack, ROOT_FIRST, labels);
    for (uint32_t i = 0; i < tree->metric_count; i++)
        builder_add_value(builder, sample, tree->metrics[i].id, values[i]);
}

/* Returns whether any of the values is above zero. */
static bool hold(const struct indented_tree *tree, struct open_row *open, const double *values)
{
    bool any = false;
    for (uint32_t i = 0; i < tree->metric_count; i++) {
        open->held[i] += values[i];
        any |= values[i] > 0;
    }
    return any;
}

static void add_self(struct indented_tree *tree, struct open_row *open)
{
    double self[INDENTED_METRICS] = {0};
    for (uint32_t i = 0; i < tree->metric_count; i++) {
        const double rest = open->row.total[i] - open->held[i];
        self[i] = tree->unlisted ? open->row.self[i] : MAX_OF(rest, 0);
    }
    /* A leaf without cost still names a function and an arc. */
    if (hold(tree, open, self) || !open->has_children)
        add_sample(tree, open, self);
}

static void add_unlisted(struct indented_tree *tree, struct open_row *open)
{
    double rest[INDENTED_METRICS] = {0};
    for (uint32_t i = 0; i < tree->metric_count; i++)
        if (open->row.total[i] - open->held[i] > ROUNDINGS_TO_IGNORE * tree->metrics[i].rounding)
            rest[i] = open->row.total[i] - open->held[i];
    if (!hold(tree, open, rest))
        return;
    const struct frame_spec frame = {.function.name = text_of(tree->unlisted)};
    reader_push(tree->reader, builder_frame(tree->reader->builder, frame));
    add_sample(tree, open, rest);
}

static void close_row(struct indented_tree *tree)
{
    struct open_row *open = &tree->path.items[--tree->path.count];
    add_self(tree, open);
    if (tree->unlisted)
        add_unlisted(tree, open);
    tree->reader->stack.count = open->depth;
    hold(tree, &array_last(&tree->path), open->held);
}

static void open_top(struct indented_tree *tree)
{
    struct open_row top = {0};
    for (uint32_t i = 0; i < tree->metric_count; i++)
        top.row.total[i] = tree->metrics[i].whole;
    array_push(&tree->path, top);
    builder_expect_distinct_samples(tree->reader->builder);
}

/* Returns whether the parent's total has room for the row. */
static bool adopt(const struct indented_tree *tree, struct open_row *parent, const struct indented_row *row)
{
    bool fits = true;
    parent->has_children = true;
    for (uint32_t i = 0; i < tree->metric_count; i++) {
        const double rounding = tree->metrics[i].rounding;
        parent->least[i] += MAX_OF(row->total[i] - rounding, 0);
        fits &= !(parent->least[i] > parent->row.total[i] + 2 * rounding);
    }
    return fits;
}

void indented_add(struct indented_tree *tree, const struct indented_row *row)
{
    if (tree->path.count == 0)
        open_top(tree);
    while (tree->path.count > 1 && array_last(&tree->path).row.column >= row->column)
        close_row(tree);
    struct open_row *parent = &array_last(&tree->path);
    const bool is_root = tree->path.count == 1, fits = adopt(tree, parent, row);
    if (!fits && is_root)
        error_set(tree->reader->error,
                  "line %" PRIu64 ": the outermost rows add up to more than the whole, so the tree has lost "
                  "its indentation; get the file as the profiler wrote it",
                  row->line_number);
    else if (!fits && !tree->first_misfit)
        tree->first_misfit = row->line_number;
    tree->is_nested |= !is_root && row->column - parent->row.column >= tree->step;
    tree->rows++;
    array_push(&tree->path, (struct open_row){.row = *row, .depth = tree->reader->stack.count});
    if (row->frame != NO_ID)
        reader_push(tree->reader, row->frame);
}

void indented_end(struct indented_tree *tree)
{
    while (tree->path.count > 1)
        close_row(tree);
    for (uint32_t i = 0; i < tree->metric_count; i++)
        tree->held[i] = tree->path.count ? tree->path.items[0].held[i] : 0;
    tree->path.count = 0;
}

static void mark_misfit(const struct indented_tree *tree)
{
    for (uint32_t i = 0; i < tree->metric_count; i++)
        builder_metric_is_estimate(tree->reader->builder, tree->metrics[i].id);
    builder_note(tree->reader->builder,
                 "Rows add up to more than the row above them, first at line %" PRIu64
                 ". Lines or indentation have been lost, so the figures are marked ~.",
                 tree->first_misfit);
}

bool indented_finish(struct indented_tree *tree)
{
    indented_end(tree);
    free(tree->path.items);
    if (tree->rows > 1 && !tree->is_nested) {
        if (!is_known(tree->metrics[0].whole))
            error_set(tree->reader->error,
                      "no row is below another, so the tree has lost its indentation; get the file as the "
                      "profiler wrote it");
        builder_note(tree->reader->builder,
                     "No row is below another. If the tree has lost its indentation, the figures are wrong.");
    }
    if (tree->first_misfit)
        mark_misfit(tree);
    return reader_ok(tree->reader);
}

void indented_note_open_end(const struct indented_tree *tree)
{
    builder_note(tree->reader->builder,
                 "The text stops within the tree, at line %" PRIu64
                 ". If rows were cut off, their cost shows as their callers' own.",
                 tree->reader->line_number);
}
