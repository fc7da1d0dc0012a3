/* Turns an indented tree of inclusive figures into samples. A row's own cost is its total less that of
 * the rows under it. The open rows' frames are kept in the reader's stack, which is the tree's to use. */
#ifndef NCPROF_FORMATS_READ_COMMON_INDENTED_TREE_H
#define NCPROF_FORMATS_READ_COMMON_INDENTED_TREE_H

#include "formats/read/common/reader.h"

enum { INDENTED_METRICS = 2 };

struct indented_row {
    size_t column;
    uint64_t line_number;
    uint32_t frame; /* NO_ID if the row stands for no function */
    double total[INDENTED_METRICS];
    double self[INDENTED_METRICS]; /* only if the tree has an `unlisted` name */
    uint32_t labels;               /* of its own cost; NO_LABELS for the tree's */
};

struct indented_metric {
    uint32_t id;
    double rounding; /* how far a row's total may be from the truth */
    double whole;    /* the most that the roots can add up to, or UNKNOWN */
};

/* Set the first group of fields, and zero the rest. */
struct indented_tree {
    struct reader *reader;
    size_t step; /* columns to a level */
    uint32_t metric_count;
    struct indented_metric metrics[INDENTED_METRICS];
    uint32_t labels;
    /* For rows that state their own cost: the function that gets whatever else their totals hold. */
    const char *unlisted;

    ARRAY(struct open_row) path; /* begins with a row that stands above the roots */
    uint64_t rows, first_misfit;
    double held[INDENTED_METRICS]; /* by the samples of the tree last ended */
    bool is_nested;
};

/* Fails the load if the roots outgrow the whole, as they do when indentation is lost. */
void indented_add(struct indented_tree *tree, const struct indented_row *row);

/* Puts one more frame below that of the last row, as a part of that row. */
static inline void indented_extend(struct indented_tree *tree, uint32_t frame)
{
    reader_push(tree->reader, frame);
}

/* Closes every row. The labels and the wholes may then change, for a next tree. */
void indented_end(struct indented_tree *tree);

/* Ends the tree, reports what did not add up, and frees it. Returns false on error. */
bool indented_finish(struct indented_tree *tree);

/* For a text that stops where more rows could follow. */
void indented_note_open_end(const struct indented_tree *tree);

#endif
