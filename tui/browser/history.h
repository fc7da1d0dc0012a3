/* The places that the user has jumped from, and those that they have come back from. Copies share their
 * entries, so copying takes no longer for a long history. */
#ifndef NCPROF_TUI_BROWSER_HISTORY_H
#define NCPROF_TUI_BROWSER_HISTORY_H

#include "tui/browser/pane_list.h"
#include "tui/browser/shared_tree.h"

/* Where the user was, in terms that outlast sorting and filtering. */
struct bookmark {
    enum pane_id pane;
    uint32_t selected;
    struct cursor_mark cursor;
    struct tree_mark tree; /* if the pane shows it */
};

/* A zeroed one is empty. */
struct history {
    struct history_entry *behind, *ahead;
};

void bookmark_free(struct bookmark *bookmark);

/* Takes over the bookmark, and forgets all that lay ahead. */
void history_add(struct history *history, struct bookmark bookmark);

bool history_can_step(const struct history *history, bool backward);

/* Takes over `here`, and returns where the step leads, which the caller frees. */
struct bookmark history_step(struct history *history, bool backward, struct bookmark here);

struct history history_copy(const struct history *history);
void history_free(struct history *history);

#endif
