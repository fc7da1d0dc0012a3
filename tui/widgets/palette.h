/* What the colours mean. A style is one colour and any of the flags. Nothing is told by colour alone. */
#ifndef NCPROF_TUI_WIDGETS_PALETTE_H
#define NCPROF_TUI_WIDGETS_PALETTE_H

#include "core/model/category.h"

/* How many packages can be told apart, of the user's and of others'. */
enum { OWN_HUES = 4, LIBRARY_HUES = 2 };

enum style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_ACCENT, /* what the user has chosen: the focus, a filter */
    STYLE_MATCH,  /* of a search */

    /* Each of these is a colour for text and bars, and for a box with STYLE_BOX. */
    STYLE_CATEGORY,                                 /* plus an enum category */
    STYLE_OWN = STYLE_CATEGORY + CATEGORY_COUNT,    /* plus a hue: the user's part of the program */
    STYLE_LIBRARY = STYLE_OWN + OWN_HUES,           /* likewise: the rest of it */
    STYLE_TREND = STYLE_LIBRARY + LIBRARY_HUES + 2, /* plus a flame_trend */
    STYLE_COLOURS = STYLE_TREND + 3,

    STYLE_BOLD = 1 << 8,
    STYLE_REVERSE = 1 << 9,
    STYLE_UNDERLINE = 1 << 10,
    STYLE_CURSOR = 1 << 11, /* on the cursor's bar, which without colour is reverse video */
    STYLE_BOX = 1 << 12,
    STYLE_DARKER = 1 << 13, /* a box's other shade */
    STYLE_DIM = 1 << 14,    /* in a chart, what is not the selection's */

    STYLE_WARNING = STYLE_BOLD,
};

enum colours {
    NO_COLOURS,
    BASIC_COLOURS, /* eight, so a box has only one shade */
    RICH_COLOURS,
};

/* Call once, after curses has started. */
enum colours palette_prepare(bool wanted);

/* For what curses writes next. */
void palette_use(unsigned style);

#endif
