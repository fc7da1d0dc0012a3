/* Which nodes of a tree are open. Its owner frees the items. Whatever takes the tree again may grow it. */
#ifndef NCPROF_TUI_PANES_FOLDS_H
#define NCPROF_TUI_PANES_FOLDS_H

#include "core/query/tree.h"

struct folds {
    const struct tree *tree;
    ARRAY(bool) is_open; /* for each node; may be short */
};

struct folds folds_copy(const struct folds *folds);

/* The open nodes, in terms that hold for another tree: for each, the number of its parent among them and its
 * function. The root is the first, and is not listed. */
void folds_outline(const struct folds *folds, id_list *outline);
struct folds folds_from_outline(struct tree *tree, const id_list *outline);

bool folds_is_open(const struct folds *folds, uint32_t node);
void folds_set(struct folds *folds, uint32_t node, bool is_open);

/* Opens all that is above the node. */
void folds_open_way(struct folds *folds, uint32_t node);

/* There is no choice to make along a chain, so it opens as far as the next fork. */
void folds_unfold(struct folds *folds, struct tree *tree, uint32_t node);

/* Opens the heaviest nodes from that one down, while what is under it takes no more than so many rows.
 * Returns whether that opened them all. */
bool folds_fill(struct folds *folds, struct tree *tree, uint32_t top, uint32_t most_rows);

#endif
