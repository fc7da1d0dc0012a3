#include "tui/panes/timeline.h"

#include "core/base/scan.h"
#include "core/present/cells.h"
#include "core/present/stack_line.h"
#include "core/query/ranges.h"
#include "core/text/escape.h"
#include "core/text/number.h"
#include "core/text/shorten.h"
#include "tui/panes/rows.h"
#include "tui/widgets/plotting.h"

enum { TICK_COLUMNS = 10, WRITTEN_NAME_COLUMNS = 32 };

static const struct timeline_pane *own_of(const struct pane *pane)
{
    return (const struct timeline_pane *)pane;
}

/* Threads have one scale, so that they can be compared. */
static struct plot plot_of_lane(const struct pane *pane, uint32_t lane, bool ascii)
{
    const struct timeline *timeline = timeline_of(pane);
    const struct view *view = timeline->view;
    struct plot plot = plot_of(view->given, view->selection.metric, timeline_chart(pane), lane, ascii);
    if (timeline->lanes.list.items[lane].level == LANE_THREAD)
        plot.scale = fmax(plot.scale, plot_of(view->given, view->selection.metric, timeline_chart(pane),
                                              timeline->busiest_thread, ascii)
                                          .scale);
    return plot;
}

/* In reverse video, blocks would show what is left of a column. */
static struct plotting plotting_of(const struct pane *pane, const struct pane_context *context,
                                   bool shows_cursor)
{
    struct plotting how = {timeline_chart(pane)->axis, timeline_rows(pane)->thickness, NO_TIME,
                           context->selected == NO_ID ? ALL_TIME : NO_TIME};
    if (shows_cursor && context->has_focus && context->colours != NO_COLOURS)
        how.picked = own_of(pane)->has_mark ? own_of(pane)->marked : timeline_rows(pane)->spot.span;
    return how;
}

/* Takes the columns of the labels off the pen, and returns a pen for them but the last. */
static struct pen take_label(const struct pane *pane, struct pen *pen)
{
    struct pen label = *pen;
    pen->x = pane->rect.x + timeline_rows(pane)->label_columns;
    label.end = MIN_OF(pen->x - 1, pen->end);
    return label;
}

/* Threads of one pool differ at the end of their names, or else only in their ids. */
static void add_lane_name(struct buffer *to, struct text name, size_t columns, bool ascii)
{
    struct text bare = name, id;
    if (text_columns(name) > columns && scan_after_last(&bare, " [", &id) && bare.length &&
        is_digit(bare.start[bare.length - 1]))
        name = bare;
    const struct text end = text_fit_end(name, text_columns(name) > columns ? columns / 2 : 0);
    shorten_end(to, name, columns - text_columns(end), ascii);
    buffer_add(to, end);
}

/* Its name, and its share of the run. */
static void add_lane_label(struct buffer *to, const struct timeline *timeline, uint32_t number,
                           size_t columns, bool ascii)
{
    const struct lane *lane = &timeline->lanes.list.items[number];
    const struct metric *metric = &timeline->view->given->metrics.items[timeline->view->selection.metric];
    const double percent = 100 * known_or(lane->total / metric->total.on[AFTER], 0);
    struct buffer name = {0}, share = {0}, shown = {0};
    if (percent > 0 && percent < 1)
        buffer_add_string(&share, " <1%");
    else
        buffer_printf(&share, " %s%.0f%%", metric->is_estimate ? "~" : "", percent);
    const size_t room = columns - MIN_OF(share.length, columns);
    escape_text(&name, text_of(lane->name), ascii);
    add_lane_name(&shown, buffer_text(&name), room, ascii);
    buffer_add(to, buffer_text(&shown));
    buffer_repeat(to, ' ', room - MIN_OF(text_columns(buffer_text(&shown)), room));
    buffer_add(to, buffer_text(&share));
    buffer_free(&name);
    buffer_free(&share);
    buffer_free(&shown);
}

static void draw_lane(struct row_pen *out, uint32_t lane)
{
    const struct pane *pane = out->pane;
    struct pen chart = out->pen;
    out->pen = take_label(pane, &chart);
    draw_gutter(out);
    struct buffer label = {0};
    add_lane_label(&label, timeline_of(pane), lane, pen_room(&out->pen), out->context->ascii);
    draw_searched(out, buffer_text(&label),
                  timeline_of(pane)->lanes.list.items[lane].level == LANE_THREAD ? 0 : STYLE_BOLD);
    buffer_free(&label);
    const struct plot plot = plot_of_lane(pane, lane, out->context->ascii);
    const struct plotting how = plotting_of(pane, out->context, out->is_at_cursor);
    draw_plot_row(&chart, &plot, 0, &how);
}

static void draw_tall_chart(const struct pane *pane, const struct pane_context *context, struct rect rect)
{
    const struct view *view = context->view;
    struct plot plot = plot_of_lane(pane, pane->list.cursor, context->ascii);
    const struct plotting how = plotting_of(pane, context, true);
    struct buffer top = {0};
    add_activity(&top, view->given, view->selection.metric, plot.scale, how.axis.step);
    plot.rows = rect.height;
    for (int row = 0; row < rect.height; row++) {
        struct pen pen = pen_at(rect, row), label = take_label(pane, &pen);
        label.x += (int)(pen_room(&label) - MIN_OF(top.length, pen_room(&label)));
        if (row == 0 && plot.scale > 0)
            pen_write_raw(&label, buffer_text(&top), STYLE_FAINT, context->ascii);
        draw_plot_row(&pen, &plot, rect.height - 1 - row, &how);
    }
    buffer_free(&top);
}

/* It has a scale of its own, so that a small function shows when it ran. */
static void draw_selection(const struct pane *pane, const struct pane_context *context, struct pen pen)
{
    if (context->selected == NO_ID)
        return;
    const struct plotting how = plotting_of(pane, context, true);
    struct plot plot = {chart_row(timeline_chart(pane), pane->list.cursor), .shows_only_selected = true,
                        .rows = 1, .ascii = context->ascii};
    for (uint32_t i = 0; i < how.axis.count; i++)
        plot.scale = fmax(plot.scale, chart_part_total(&plot.cells[i], SELECTED_PART));
    struct pen label = take_label(pane, &pen);
    struct buffer name = {0};
    pen_put(&label, " ", STYLE_PLAIN);
    add_function_name(&name, profile_function(context->view->profile, context->selected),
                      (struct shortening){pen_room(&label), context->ascii});
    pen_write(&label, buffer_text(&name), STYLE_ACCENT);
    draw_plot_row(&pen, &plot, 0, &how);
    buffer_free(&name);
}

/* A character for each column of the screen: the ticks' labels, and NUL between them. One that the cursor
 * would hide a part of is left out. */
static char *label_axis(struct axis axis, int thickness, enum timebase base, size_t cursor)
{
    const size_t width = (size_t)axis.count * (size_t)thickness;
    const struct span whole = axis_whole(axis);
    struct buffer label = {0};
    time_describe(&label, floor(whole.end / axis.step / 10) * axis.step * 10, base);
    const double interval =
        axis_plain_step(axis.step / thickness * (double)MAX_OF(TICK_COLUMNS, label.length + 3));
    char *characters = alloc_zeroed(width, 1);
    for (int nth = 0; (ceil(whole.begin / interval) + nth) * interval < whole.end; nth++) {
        const double time = (ceil(whole.begin / interval) + nth) * interval;
        const size_t at = (size_t)((time - whole.begin) / axis.step * thickness);
        buffer_set(&label, text_of("|"));
        time_describe(&label, time, base);
        if (at + label.length <= width && (cursor <= at || cursor >= at + label.length))
            memcpy(characters + at, label.bytes, label.length);
    }
    buffer_free(&label);
    return characters;
}

static void draw_axis(const struct pane *pane, const struct pane_context *context, struct pen pen)
{
    const struct axis axis = timeline_chart(pane)->axis;
    const size_t thickness = (size_t)timeline_rows(pane)->thickness;
    const size_t cursor = axis_column_at(axis, own_of(pane)->cursor) * thickness;
    const struct time_choice choice = view_time_choice(context->view);
    char *labels = label_axis(axis, (int)thickness, context->view->given->times.base, cursor);
    take_label(pane, &pen);
    for (size_t at = 0; at < axis.count * thickness; at++) {
        const struct span span = axis_column(axis, (uint32_t)(at / thickness));
        const bool is_in_range = choice.range_filter != NO_ID && spans_meet(span, choice.range);
        const bool is_marked = own_of(pane)->has_mark && spans_meet(span, own_of(pane)->marked);
        const unsigned style = (is_in_range ? STYLE_ACCENT : STYLE_FAINT) | (is_marked ? STYLE_CURSOR : 0);
        if (at == cursor)
            pen_put(&pen, context->ascii ? "^" : "▲", STYLE_BOLD | (style & STYLE_CURSOR));
        else if (labels[at])
            pen_write(&pen, (struct text){labels + at, 1}, style);
        else if (is_in_range)
            pen_put(&pen, context->ascii ? "=" : "━", style);
        else
            pen_put(&pen, context->ascii ? "-" : "─", style);
    }
    free(labels);
}

static void draw_spot(const struct pane *pane, const struct pane_context *context, struct pen pen)
{
    const struct view *view = context->view;
    const struct timeline_rows *rows = timeline_rows(pane);
    struct buffer text = {0};
    buffer_add_string(&text, " ");
    time_describe(&text, rows->spot.span.begin, view->given->times.base);
    buffer_add_string(&text, rows->spot.total > 0 ? ", " : ": nothing");
    if (rows->spot.total > 0)
        add_activity(&text, view->given, view->selection.metric, rows->spot.total,
                     timeline_chart(pane)->axis.step);
    buffer_add_string(&text, rows->hottest.count ? ": " : "");
    pen_write_raw(&pen, buffer_text(&text), STYLE_FAINT, context->ascii);
    buffer_cut(&text, 0);
    add_stack_line(&text, view_ungrouped(view), &rows->hottest, pen_room(&pen), context->ascii);
    pen_write(&pen, buffer_text(&text), STYLE_PLAIN);
    buffer_free(&text);
}

void timeline_draw(const struct pane *pane, const struct pane_context *context)
{
    const struct rect header = pane_header_rect(pane);
    struct error error = {0};
    if (!range_is_possible(context->view->given, context->view->selection.metric, &error)) {
        struct pen pen = pen_at(pane->rect, 1);
        pen_put(&pen, " ", STYLE_PLAIN);
        pen_write_raw(&pen, text_of(error.message), STYLE_PLAIN, context->ascii);
        return;
    }
    const int tall = header.height - ROWS_UNDER_CHART;
    draw_tall_chart(pane, context, (struct rect){header.x, header.y, header.width, tall});
    draw_selection(pane, context, pen_at(header, tall));
    draw_axis(pane, context, pen_at(header, tall + 1));
    draw_spot(pane, context, pen_at(header, tall + 2));
    draw_rows(pane, context, draw_lane);
}

/* The lanes in view. */
void timeline_write(const struct pane *pane, struct buffer *to)
{
    const struct timeline *timeline = timeline_of(pane);
    if (!timeline)
        return;
    const struct axis axis = timeline_chart(pane)->axis;
    const struct range lanes = list_visible(&pane->list);
    range_describe(to, axis_whole(axis), timeline->view->given->times.base);
    buffer_add_string(to, "\n");
    for (uint32_t lane = lanes.begin; lane < lanes.end; lane++) {
        const struct plot plot = plot_of_lane(pane, lane, true);
        add_lane_label(to, timeline, lane, WRITTEN_NAME_COLUMNS, false);
        buffer_add_string(to, " ");
        for (uint32_t column = 0; column < axis.count; column++)
            buffer_add_string(to, plot_stroke(&plot, column, 0).glyph);
        buffer_add_string(to, "\n");
    }
}
