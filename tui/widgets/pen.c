#include "tui/widgets/pen.h"

#include <curses.h>

#include "core/text/escape.h"
#include "core/text/shorten.h"

enum { DEFAULT = -1, COLOUR_BITS = 0xff };

/* Text is in middle tones, which read on light and dark alike. Of the eight basic colours, yellow fails on
 * light and blue on dark. Boxes are pale, under black text. */
static const struct {
    short rich, basic;
} palette[STYLE_COLOURS] = {
    [STYLE_PLAIN] = {DEFAULT, DEFAULT},
    [STYLE_FAINT] = {244, DEFAULT},
    [STYLE_ACCENT] = {32, COLOR_CYAN},
    [STYLE_WARNING] = {166, COLOR_RED},
    [STYLE_CATEGORY + CATEGORY_PROFILER] = {244, DEFAULT},
    [STYLE_CATEGORY + CATEGORY_COLLECTOR] = {167, COLOR_RED},
    [STYLE_CATEGORY + CATEGORY_SCHEDULER] = {134, COLOR_MAGENTA},
    [STYLE_CATEGORY + CATEGORY_COMPILER] = {37, COLOR_BLUE},
    [STYLE_CATEGORY + CATEGORY_ALLOCATOR] = {136, COLOR_RED},
    [STYLE_CATEGORY + CATEGORY_LOCKS] = {168, COLOR_MAGENTA},
    [STYLE_CATEGORY + CATEGORY_WAITING] = {67, COLOR_CYAN},
    [STYLE_CATEGORY + CATEGORY_KERNEL] = {166, COLOR_CYAN},
    [STYLE_CATEGORY + CATEGORY_PROGRAM] = {35, COLOR_GREEN},
    [STYLE_CATEGORY_BOX + CATEGORY_PROFILER] = {250, COLOR_WHITE},
    [STYLE_CATEGORY_BOX + CATEGORY_COLLECTOR] = {210, COLOR_RED},
    [STYLE_CATEGORY_BOX + CATEGORY_SCHEDULER] = {183, COLOR_MAGENTA},
    [STYLE_CATEGORY_BOX + CATEGORY_COMPILER] = {116, COLOR_CYAN},
    [STYLE_CATEGORY_BOX + CATEGORY_ALLOCATOR] = {228, COLOR_YELLOW},
    [STYLE_CATEGORY_BOX + CATEGORY_LOCKS] = {218, COLOR_MAGENTA},
    [STYLE_CATEGORY_BOX + CATEGORY_WAITING] = {153, COLOR_WHITE},
    [STYLE_CATEGORY_BOX + CATEGORY_KERNEL] = {215, COLOR_CYAN},
    [STYLE_CATEGORY_BOX + CATEGORY_PROGRAM] = {114, COLOR_GREEN},
    [STYLE_LIBRARY_BOX] = {151, COLOR_GREEN},
    [STYLE_TREND_BOX - 2] = {75, COLOR_CYAN},
    [STYLE_TREND_BOX - 1] = {153, COLOR_CYAN},
    [STYLE_TREND_BOX] = {252, COLOR_WHITE},
    [STYLE_TREND_BOX + 1] = {217, COLOR_RED},
    [STYLE_TREND_BOX + 2] = {203, COLOR_RED},
};

void pen_prepare_colours(bool wanted)
{
    if (!wanted || !has_colors() || start_color() != OK)
        return;
    use_default_colors();
    const bool is_rich = COLORS == 256;
    for (int style = 1; style < STYLE_COLOURS; style++) {
        const int colour = is_rich ? palette[style].rich : palette[style].basic;
        if (style < STYLE_CATEGORY_BOX)
            init_pair((short)style, (short)colour, DEFAULT);
        else
            init_pair((short)style, is_rich ? 16 : COLOR_BLACK, (short)colour);
    }
}

static void use_style(unsigned style)
{
    const attr_t attributes = (style & STYLE_BOLD ? A_BOLD : 0) | (style & STYLE_REVERSE ? A_REVERSE : 0) |
                              (style & STYLE_UNDERLINE ? A_UNDERLINE : 0);
    wattr_set(stdscr, attributes, (short)(COLORS ? style & COLOUR_BITS : 0), NULL);
}

void pen_write(struct pen *pen, struct text text, unsigned style)
{
    if (pen_room(pen) == 0 || text.length == 0)
        return;
    text = text_fit_start(text, pen_room(pen));
    use_style(style);
    mvaddnstr(pen->y, pen->x, text.start, (int)text.length);
    pen->x += (int)text_columns(text);
}

void pen_put(struct pen *pen, const char *string, unsigned style)
{
    pen_write(pen, text_of(string), style);
}

void pen_repeat(struct pen *pen, const char *character, size_t columns, unsigned style)
{
    struct buffer run = {0};
    for (size_t i = 0; i < MIN_OF(columns, pen_room(pen)); i++)
        buffer_add_string(&run, character);
    pen_write(pen, buffer_text(&run), style);
    buffer_free(&run);
}

void pen_write_raw(struct pen *pen, struct text text, unsigned style, bool ascii)
{
    struct buffer escaped = {0}, shown = {0};
    escape_text(&escaped, text, ascii);
    shorten_end(&shown, buffer_text(&escaped), pen_room(pen), ascii);
    pen_write(pen, buffer_text(&shown), style);
    buffer_free(&escaped);
    buffer_free(&shown);
}
