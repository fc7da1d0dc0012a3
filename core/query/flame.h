/* Lays a tree out as a flame graph, with the root on top. */
#ifndef NCPROF_CORE_QUERY_FLAME_H
#define NCPROF_CORE_QUERY_FLAME_H

#include "core/query/tree.h"

struct flame_box {
    uint32_t node;
    double left, right; /* in columns */
};

typedef ARRAY(struct flame_box) flame;

/* The boxes down to `depth` that take a column or more, row by row and left to right. The node `zoom` and
 * those above it have the whole width. If cancelled, it returns false and leaves the boxes as they were. */
bool flame_lay_out(flame *boxes, struct tree *tree, uint32_t zoom, int width, uint32_t depth);

/* The columns that a box takes. */
static inline struct range flame_columns(const struct flame_box *box)
{
    return (struct range){(uint32_t)lround(box->left), (uint32_t)lround(box->right)};
}

/* The nearest node to `zoom`, on the way to `node`, that leaves the node wide enough to see. */
uint32_t flame_zoom_showing(const struct tree *tree, uint32_t zoom, uint32_t node, int width);

/* From -2 for a box that shrank a lot to 2 for one that grew a lot. */
int flame_trend(const struct view *view, struct cost cost);

#endif
