/* The tree that the stacks pane and the flame graph both show, and the cursor that they share in it. */
#ifndef NCPROF_TUI_BROWSER_DRILL_H
#define NCPROF_TUI_BROWSER_DRILL_H

#include "core/query/tree.h"
#include "tui/panes/pane.h"

/* A zeroed drill is top-down from the roots. */
struct drill {
    struct tree *tree; /* NULL until it is needed */
    unsigned serial;   /* changes with the tree, so that panes know their node numbers to be stale */
    uint32_t node;
    enum direction way;
    bool is_rerooted;   /* it starts at a function, and follows the selection */
    uint32_t start;     /* if so */
    uint32_t selection; /* as the drill last saw or set it */
    id_list path;       /* to the cursor, while there is no tree */
};

/* The tree, made or brought up to date. */
struct tree *drill_tree(struct browser *browser);

/* Moves the cursor, and the browser's selection with it. */
void drill_move(struct browser *browser, uint32_t node);

/* Takes the requests that mean the same in both panes: invert, reroot and the hottest path. */
bool drill_act(struct browser *browser, struct request request);

/* Moves to the next node that the browser's search matches. */
bool drill_find(struct browser *browser, bool backward, bool may_stay);

void drill_describe(const struct browser *browser, struct buffer *to);
void drill_save(const struct browser *browser, struct place *place);
void drill_restore(struct browser *browser, const struct place *place);

/* Throws the tree away, as when the view changes, and keeps the cursor's path. */
void drill_invalidate(struct drill *drill);
void drill_free(struct drill *drill);

#endif
