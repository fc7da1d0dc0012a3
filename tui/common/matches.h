/* A search that copies of the browser's state can share. NULL is the search for nothing. */
#ifndef NCPROF_TUI_COMMON_MATCHES_H
#define NCPROF_TUI_COMMON_MATCHES_H

#include "core/present/search.h"
#include "tui/common/counted.h"

/* Without a view it only keeps the text, for later. */
struct counted *matches_new(const struct view *view, struct text text);

/* Never NULL. */
const struct search *matches_search(const struct counted *matches);

/* Looks for the same text in this view. */
void matches_renew(struct counted **matches, const struct view *view);

#endif
