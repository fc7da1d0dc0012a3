/* Draws jumps between rows as arrows in a margin. Each runs in a lane of its own, short ones nearest to the
 * text, and a loop's is heavy:
 *
 *     ┌── je    done
 *     │┏▶ add   ...
 *     │┗━ jne   ...
 *     └─▶ ret
 *
 * A jump that finds no free lane only shows which way it goes. Loops have the first claim. */
#ifndef NCPROF_CORE_PRESENT_ARROWS_H
#define NCPROF_CORE_PRESENT_ARROWS_H

#include "core/query/jumps.h"

/* A zeroed one has no columns. */
struct arrows {
    unsigned columns; /* the lanes in use, and one for the heads */
    uint8_t *cells;
};

/* `jumps` are between rows, and get sorted. */
struct arrows arrows_lay_out(jump_list *jumps, uint32_t rows, struct task *task);
void arrows_free(struct arrows *arrows);

struct arrow_cell {
    const char *text; /* of one column */
    bool is_loop;
};

/* Columns count from the left. */
struct arrow_cell arrows_cell(const struct arrows *arrows, uint32_t row, unsigned column, bool ascii);

#endif
