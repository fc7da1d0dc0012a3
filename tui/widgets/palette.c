#include "tui/widgets/palette.h"

#include <curses.h>

enum { DEFAULT = -1, COLOUR_BITS = 0xff, RICH_COUNT = 256, BASIC_COUNT = 8 };
enum { RICH_BLACK = 16, RICH_WHITE = 231, CURSOR_BLUE = 24, MATCH_PURPLE = 90 };

/* Ink is in middle tones, which read on light and dark alike. Boxes are pale, under black text, and their
 * lighter shade is also the ink on the cursor's bar. Of the eight basic colours, yellow fails on light and
 * blue on dark. */
static const struct {
    short ink, lighter, darker, basic_ink, basic_box;
} palette[STYLE_COLOURS] = {
    [STYLE_PLAIN] = {DEFAULT, RICH_WHITE, RICH_WHITE, DEFAULT, COLOR_WHITE},
    [STYLE_FAINT] = {244, 250, 248, DEFAULT, COLOR_WHITE},
    [STYLE_ACCENT] = {32, 153, 117, COLOR_CYAN, COLOR_CYAN},
    [STYLE_CATEGORY + CATEGORY_PROFILER] = {244, 247, 245, DEFAULT, COLOR_WHITE},
    [STYLE_CATEGORY + CATEGORY_COLLECTOR] = {167, 217, 210, COLOR_RED, COLOR_RED},
    [STYLE_CATEGORY + CATEGORY_SCHEDULER] = {134, 183, 177, COLOR_MAGENTA, COLOR_MAGENTA},
    [STYLE_CATEGORY + CATEGORY_COMPILER] = {37, 123, 80, COLOR_CYAN, COLOR_CYAN},
    [STYLE_CATEGORY + CATEGORY_ALLOCATOR] = {136, 229, 221, COLOR_RED, COLOR_YELLOW},
    [STYLE_CATEGORY + CATEGORY_LOCKS] = {169, 218, 212, COLOR_MAGENTA, COLOR_MAGENTA},
    [STYLE_CATEGORY + CATEGORY_WAITING] = {68, 153, 111, COLOR_CYAN, COLOR_CYAN},
    [STYLE_CATEGORY + CATEGORY_KERNEL] = {166, 216, 208, COLOR_CYAN, COLOR_CYAN},
    [STYLE_CATEGORY + CATEGORY_PROGRAM] = {35, 120, 77, COLOR_GREEN, COLOR_GREEN},
    [STYLE_OWN] = {35, 120, 77, COLOR_GREEN, COLOR_GREEN},
    [STYLE_OWN + 1] = {35, 156, 113, COLOR_GREEN, COLOR_GREEN},
    [STYLE_OWN + 2] = {35, 85, 42, COLOR_GREEN, COLOR_GREEN},
    [STYLE_OWN + 3] = {35, 192, 149, COLOR_GREEN, COLOR_GREEN},
    [STYLE_LIBRARY] = {65, 151, 108, DEFAULT, COLOR_WHITE},
    [STYLE_LIBRARY + 1] = {65, 253, 249, DEFAULT, COLOR_WHITE},
    [STYLE_TREND - 2] = {36, 87, 44, COLOR_CYAN, COLOR_CYAN},
    [STYLE_TREND - 1] = {36, 195, 152, COLOR_CYAN, COLOR_CYAN},
    [STYLE_TREND] = {DEFAULT, 253, 249, DEFAULT, COLOR_WHITE},
    [STYLE_TREND + 1] = {167, 224, 217, COLOR_RED, COLOR_RED},
    [STYLE_TREND + 2] = {167, 210, 203, COLOR_RED, COLOR_RED},
};

/* Each colour has a pair for each of these. With basic colours, the pairs go by the colour's number instead,
 * since there may be only 64. */
enum ground { ON_NOTHING, ON_CURSOR, AS_LIGHTER_BOX, AS_DARKER_BOX, GROUNDS };

static short rich_pair(unsigned colour, enum ground ground)
{
    return (short)(ground * STYLE_COLOURS + colour);
}

static short basic_pair(int number, enum ground ground)
{
    return (short)((int)ground * (BASIC_COUNT + 1) + number + 1);
}

static void prepare_rich(void)
{
    for (unsigned colour = 0; colour < STYLE_COLOURS; colour++) {
        if (colour != STYLE_PLAIN)
            init_pair(rich_pair(colour, ON_NOTHING), palette[colour].ink, DEFAULT);
        init_pair(rich_pair(colour, ON_CURSOR), palette[colour].lighter, CURSOR_BLUE);
        init_pair(rich_pair(colour, AS_LIGHTER_BOX), RICH_BLACK, palette[colour].lighter);
        init_pair(rich_pair(colour, AS_DARKER_BOX), RICH_BLACK, palette[colour].darker);
    }
    for (enum ground ground = 0; ground < GROUNDS; ground++)
        init_pair(rich_pair(STYLE_MATCH, ground), RICH_WHITE, MATCH_PURPLE);
}

static void prepare_basic(void)
{
    init_pair(basic_pair(DEFAULT, ON_CURSOR), COLOR_WHITE, COLOR_BLUE);
    for (int number = 0; number < BASIC_COUNT; number++) {
        init_pair(basic_pair(number, ON_NOTHING), (short)number, DEFAULT);
        init_pair(basic_pair(number, ON_CURSOR), (short)number, COLOR_BLUE);
        init_pair(basic_pair(number, AS_LIGHTER_BOX), COLOR_BLACK, (short)number);
    }
}

enum colours palette_prepare(bool wanted)
{
    if (!wanted || !has_colors() || start_color() != OK)
        return NO_COLOURS;
    use_default_colors();
    if (COLORS != RICH_COUNT) {
        prepare_basic();
        return BASIC_COLOURS;
    }
    prepare_rich();
    return RICH_COLOURS;
}

static enum ground ground_of(unsigned style)
{
    if (style & STYLE_BOX)
        return style & STYLE_DARKER ? AS_DARKER_BOX : AS_LIGHTER_BOX;
    return style & STYLE_CURSOR ? ON_CURSOR : ON_NOTHING;
}

static short pair_of(unsigned style)
{
    const unsigned colour = style & COLOUR_BITS;
    if (COLORS == RICH_COUNT)
        return rich_pair(colour, ground_of(style));
    if (COLORS == 0 || colour == STYLE_MATCH)
        return 0;
    if (style & STYLE_BOX)
        return basic_pair(palette[colour].basic_box, AS_LIGHTER_BOX);
    return basic_pair(palette[colour].basic_ink, ground_of(style));
}

void palette_use(unsigned style)
{
    if (COLORS == 0 && style & STYLE_CURSOR)
        style |= STYLE_REVERSE;
    if (COLORS != RICH_COUNT && (style & COLOUR_BITS) == STYLE_MATCH)
        style |= STYLE_REVERSE | STYLE_BOLD | STYLE_UNDERLINE;
    const attr_t attributes = (style & STYLE_BOLD ? A_BOLD : 0) | (style & STYLE_REVERSE ? A_REVERSE : 0) |
                              (style & STYLE_UNDERLINE ? A_UNDERLINE : 0) | (style & STYLE_DIM ? A_DIM : 0);
    wattr_set(stdscr, attributes, pair_of(style), NULL);
}
