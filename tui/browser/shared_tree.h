/* The tree that the stacks pane and the flame graph both show, and the cursor that they share in it. */
#ifndef NCPROF_TUI_BROWSER_SHARED_TREE_H
#define NCPROF_TUI_BROWSER_SHARED_TREE_H

#include "core/query/tree.h"
#include "tui/common/matches.h"

/* A tree and a node in it, in terms that outlast the tree. */
struct tree_mark {
    enum direction way;
    uint32_t start; /* the function at the top, or NO_ID */
    id_list path;   /* down to the node */
};

/* A zeroed one is top-down from the roots. */
struct shared_tree {
    struct counted *tree; /* NULL until it is needed */
    uint32_t node;
    enum direction way;
    bool is_rerooted;   /* it starts at a function, and follows the selection */
    uint32_t start;     /* if so */
    uint32_t selection; /* as the tree last saw or set it */
    id_list path;       /* to the cursor, while there is no tree */
};

struct shared_tree shared_tree_copy(const struct shared_tree *shared);
void shared_tree_free(struct shared_tree *shared);

/* Makes the tree, or brings it up to date. When the selection has moved, the cursor goes to its heaviest
 * place. Returns false if there is no tree, since that was cancelled. */
bool shared_tree_update(struct shared_tree *shared, const struct view *view, uint32_t selected);

/* Throws the tree away, as when the view changes, and keeps the cursor's path. */
void shared_tree_invalidate(struct shared_tree *shared);

/* Keeps only which way it goes. */
void shared_tree_forget(struct shared_tree *shared);

void shared_tree_invert(struct shared_tree *shared);
void shared_tree_reroot(struct shared_tree *shared, uint32_t selected);

/* Moves the cursor, and returns the function that is then to be selected. */
uint32_t shared_tree_move(struct shared_tree *shared, uint32_t node, uint32_t selected);

/* Each gives a node, or NO_ID. */
uint32_t shared_tree_hottest_leaf(struct shared_tree *shared, bool from_top);
uint32_t shared_tree_find(struct shared_tree *shared, const struct search *search, struct seeking seeking);

/* The caller frees the path's items. */
struct tree_mark shared_tree_save(const struct shared_tree *shared);
void shared_tree_restore(struct shared_tree *shared, const struct view *view, uint32_t selected,
                         const struct tree_mark *mark);

#endif
