/* A search that copies of the browser's state can share. NULL is the search for nothing. */
#ifndef NCPROF_TUI_COMMON_MATCHES_H
#define NCPROF_TUI_COMMON_MATCHES_H

#include "core/base/counted.h"
#include "core/present/search.h"

/* A move to a match. */
struct seeking {
    bool is_backward;
    bool is_first; /* with this text: it takes the best match, which may be under the cursor, and not the next
                    */
};

/* Without a view it only keeps the text, for later. */
struct counted *matches_new(const struct view *view, struct text text, enum search_mode mode);

/* Never NULL. */
const struct search *matches_search(const struct counted *matches);

/* Looks for the same text in this view. */
void matches_renew(struct counted **matches, const struct view *view);

#endif
