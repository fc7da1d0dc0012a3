/* A cursor in a list of rows that scrolls. */
#ifndef NCPROF_TUI_WIDGETS_LIST_H
#define NCPROF_TUI_WIDGETS_LIST_H

#include "core/base/parallel.h"
#include "keymaps/key_parser.h"

struct list {
    uint32_t count, cursor, top;
    uint32_t height; /* the rows that fit */
};

/* Returns false if the request is no move. */
bool list_move(struct list *list, struct request request);

/* Moves the cursor, with some rows around it if it was out of view. */
void list_jump(struct list *list, uint32_t row);

/* Puts the cursor `offset` rows from the top, as far as it can be. */
void list_place(struct list *list, uint32_t row, uint32_t offset);

/* Brings the cursor within the rows, and into view. */
void list_settle(struct list *list);

struct range list_visible(const struct list *list);

#endif
