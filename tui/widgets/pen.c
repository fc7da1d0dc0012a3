#include "tui/widgets/pen.h"

#include <curses.h>

#include "core/text/escape.h"
#include "core/text/shorten.h"

/* A wide character that is half out of view leaves a blank. */
static struct text without_skipped(struct pen *pen, struct text text)
{
    const size_t columns = text_columns(text), skipped = MIN_OF(columns, pen->skip);
    const struct text rest = text_fit_end(text, columns - skipped);
    pen->skip -= skipped;
    pen->x += (int)(columns - skipped - text_columns(rest));
    return rest;
}

void pen_write(struct pen *pen, struct text text, unsigned style)
{
    if (pen->skip)
        text = without_skipped(pen, text);
    if (pen_room(pen) == 0 || text.length == 0)
        return;
    text = text_fit_start(text, pen_room(pen));
    palette_use(style);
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
    for (size_t i = 0; i < MIN_OF(columns, pen->skip + pen_room(pen)); i++)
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
