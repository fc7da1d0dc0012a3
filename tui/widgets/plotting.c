#include "tui/widgets/plotting.h"

void draw_plot_row(struct pen *pen, const struct plot *plot, int row, const struct plotting *how)
{
    for (uint32_t column = 0; column < how->axis.count; column++) {
        const struct stroke stroke = plot_stroke(plot, column, row);
        const struct span span = axis_column(how->axis, column);
        unsigned style = spans_meet(span, how->picked) ? STYLE_CURSOR : 0;
        /* Blanks in a colour would cost bytes and show nothing. */
        if (*stroke.glyph != ' ')
            style |= (STYLE_CATEGORY + stroke.category) |
                     (stroke.is_selected || spans_meet(span, how->bright) ? 0 : STYLE_DIM);
        pen_repeat(pen, stroke.glyph, (size_t)how->thickness, style);
    }
}
