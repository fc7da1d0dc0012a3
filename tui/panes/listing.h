/* A function's source file with the cost of each line, for the source pane and for the editor. Its rows are
 * the file's lines, and then any costs that have no line there. */
#ifndef NCPROF_TUI_PANES_LISTING_H
#define NCPROF_TUI_PANES_LISTING_H

#include "core/query/lines.h"
#include "formats/input/source_file.h"
#include "tui/panes/pane.h"

struct source_listing {
    struct table table; /* an item is a number in `costs`, or NO_ID for a line that cost nothing */
    uint32_t function;
    line_list costs;
    uint32_t hottest_row;
    const char *name; /* of the file, as the profile has it */
    const struct source_file *file;
    struct counted *held_file;
};

/* The function may be NO_ID. If `earlier` is not NULL and has the same file, that is not read again. */
struct source_listing *listing_new(const struct pane_context *context, uint32_t function,
                                   const struct source_listing *earlier);
void listing_free(struct source_listing *listing);

struct text listing_text(const struct source_listing *listing, uint32_t row);
uint32_t listing_line_number(const struct source_listing *listing, uint32_t row);

/* Adds what the user has to be told first, if anything. */
void listing_add_trouble(const struct source_listing *listing, const struct keymap *keymap,
                         struct buffer *to);

#endif
