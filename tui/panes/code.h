/* What the panes of source and of assembly share. */
#ifndef NCPROF_TUI_PANES_CODE_H
#define NCPROF_TUI_PANES_CODE_H

#include "tui/panes/rows.h"

static inline struct listing_request pane_listing(const struct pane_context *context, uint32_t function)
{
    return (struct listing_request){context->view, function, &context->settings->code, context->agreed};
}

/* Adds what the user has to be told first of a source file, if anything. */
void add_source_trouble(struct buffer *to, const struct source_listing *listing, const struct keymap *keymap);

/* Draws the trouble, which may be empty, above the titles and the rows, or in their place. */
void draw_code(const struct pane *pane, const struct pane_context *context, struct text trouble,
               void (*draw_row)(struct row_pen *out, uint32_t row));

/* Passes on any request but that one. */
struct wish step_to_next_hottest(struct pane *pane, struct request request);

#endif
