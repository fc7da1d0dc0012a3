/* Writes along one row of the screen, and never past its end. With the palette and tui/terminal/, this is all
 * that knows curses. */
#ifndef NCPROF_TUI_WIDGETS_PEN_H
#define NCPROF_TUI_WIDGETS_PEN_H

#include "core/base/text.h"
#include "tui/widgets/palette.h"

struct rect {
    int x, y, width, height;
};

struct pen {
    int x, y, end;
    size_t skip; /* columns of what is written next that have scrolled off to the left */
};

/* A row outside the rectangle gives a pen with no room. */
static inline struct pen pen_at(struct rect rect, int row)
{
    return (struct pen){rect.x, rect.y + row, row >= 0 && row < rect.height ? rect.x + rect.width : rect.x};
}

static inline size_t pen_room(const struct pen *pen)
{
    return pen->end > pen->x ? (size_t)(pen->end - pen->x) : 0;
}

/* The text must be escaped already. */
void pen_write(struct pen *pen, struct text text, unsigned style);
void pen_put(struct pen *pen, const char *string, unsigned style);

/* Repeats one character for `columns`, or to the end with SIZE_MAX. */
void pen_repeat(struct pen *pen, const char *character, size_t columns, unsigned style);

/* Escapes the text, and marks where it had to be cut. */
void pen_write_raw(struct pen *pen, struct text text, unsigned style, bool ascii);

#endif
