/* The timeline. Its list's rows are the lanes, and its header shows the cursor's lane enlarged. */
#include "tui/panes/timeline.h"

#include "core/present/stack_line.h"
#include "core/query/ranges.h"
#include "core/query/stretch.h"

enum { TALLEST_CHART = 8, THICKEST = 8, LANES_AHEAD = 32, LONG_STEP = 8 };
enum { LEAST_LABEL_COLUMNS = 20, MOST_LABEL_COLUMNS = 36 };

static void release_timeline(void *timeline)
{
    timeline_free(timeline);
}

static void release_chart(void *chart)
{
    free(((struct chart *)chart)->cells);
    free(chart);
}

static void release_rows(void *argument)
{
    struct timeline_rows *rows = argument;
    counted_drop(rows->chart);
    counted_drop(rows->samples);
    counted_drop(rows->timeline);
    free(rows->hottest.items);
    free(rows);
}

/* The lanes get up to half of the rows. */
static void share_out_height(struct pane *pane)
{
    const int room = MAX_OF(pane->rect.height - 1 - ROWS_UNDER_CHART, 0);
    const int lanes = (int)MIN_OF(pane->list.count, (uint32_t)(room + 1) / 2);
    pane_set_header(pane, ROWS_UNDER_CHART + MIN_OF(room - lanes, TALLEST_CHART));
    list_settle(&pane->list);
}

static double step_at(const struct view *view, double widest, int zoom)
{
    return fmax(axis_round_step(ldexp(widest, -zoom), view->given->times.base),
                axis_least_step(view->given, view->selection.metric));
}

/* It scrolls by half its width, so that few moves need a new chart. */
static struct axis place_axis(struct timeline_pane *own, const struct view *view, struct timeline_rows *rows)
{
    const uint32_t width = (uint32_t)MAX_OF(own->pane.rect.width - rows->label_columns, 1);
    const struct axis run = axis_of_run(view->given, view->selection.metric, width);
    while (own->zoom > 0 && step_at(view, run.step, own->zoom) == step_at(view, run.step, own->zoom - 1))
        own->zoom--;
    struct axis axis = {step_at(view, run.step, own->zoom)};
    const double columns = axis_columns_in_run(&view->given->times, axis.step);
    axis.count = (uint32_t)fmin(columns, width);
    rows->thickness = (int)MIN_OF(width / axis.count, THICKEST);
    own->cursor = fmin(fmax(own->cursor, 0), (columns - 0.5) * axis.step);
    const double cursor = floor(own->cursor / axis.step);
    axis.first = round(own->left / axis.step);
    if (!(cursor >= axis.first && cursor < axis.first + axis.count))
        axis.first = cursor - floor(axis.count / 2.0);
    axis.first = fmax(fmin(axis.first, columns - axis.count), 0);
    own->left = axis.first * axis.step;
    return axis;
}

static bool chart_serves(const struct chart *chart, struct axis axis, struct range lanes)
{
    return chart && chart->axis.step == axis.step && chart->axis.first == axis.first &&
           chart->axis.count == axis.count && chart->lanes.begin <= lanes.begin &&
           chart->lanes.end >= lanes.end;
}

static struct counted *make_chart(const struct timeline_rows *rows, struct axis axis, struct range lanes,
                                  struct task *task)
{
    const struct timeline *timeline = counted_thing(rows->timeline);
    struct chart *chart = alloc(1, sizeof *chart);
    *chart = (struct chart){axis,
                            {lanes.begin - MIN_OF(lanes.begin, LANES_AHEAD),
                             MIN_OF(lanes.end + LANES_AHEAD, timeline->lanes.list.count)},
                            timeline->busiest_thread};
    chart_fill(chart,
               &(struct charting){timeline->view->given, timeline->view->selection.metric,
                                  counted_thing(rows->samples), &timeline->lanes},
               task);
    return counted_new(chart, release_chart);
}

static void look_under_cursor(const struct timeline_pane *own, struct timeline_rows *rows,
                              const struct timeline_rows *earlier, struct task *task)
{
    const struct timeline *timeline = counted_thing(rows->timeline);
    const struct chart *chart = counted_thing(rows->chart);
    const uint32_t column = axis_column_at(chart->axis, own->cursor), lane = own->pane.list.cursor;
    rows->spot = (struct timeline_spot){axis_column(chart->axis, column), lane,
                                        chart_cell_total(&chart_row(chart, lane)[column])};
    if (earlier && earlier->spot.lane == lane && earlier->spot.span.begin == rows->spot.span.begin &&
        earlier->spot.span.end == rows->spot.span.end) {
        for (uint32_t i = 0; i < earlier->hottest.count; i++)
            array_push(&rows->hottest, earlier->hottest.items[i]);
    } else if (rows->spot.total > 0) {
        rows->hottest = timeline_hottest_stack(timeline, rows->spot, task);
    }
    if (!timeline->view->ungrouped)
        rows->subject = stack_line_subject(timeline->view, &rows->hottest);
    if (rows->subject != NO_ID && !view_lists(timeline->view, rows->subject))
        rows->subject = NO_ID;
}

static void fill_rows(struct timeline_pane *own, const struct pane_context *context,
                      struct timeline_rows *rows)
{
    struct pane *pane = &own->pane;
    const struct timeline_rows *earlier = timeline_rows(pane);
    struct task task = view_task(context->view, "charting");
    rows->timeline = earlier ? counted_hold(earlier->timeline)
                             : counted_new(timeline_new(context->view, &task), release_timeline);
    const struct timeline *timeline = counted_thing(rows->timeline);
    pane->list.count = timeline->lanes.list.count;
    share_out_height(pane);
    rows->label_columns = MIN_OF(MAX_OF(pane->rect.width / 5, LEAST_LABEL_COLUMNS), MOST_LABEL_COLUMNS);
    const struct axis axis = place_axis(own, context->view, rows);
    struct range lanes = list_visible(&pane->list);
    lanes.end = MAX_OF(lanes.end, pane->list.cursor + 1);
    const bool is_same = earlier && earlier->selected == rows->selected;
    rows->samples =
        is_same
            ? counted_hold(earlier->samples)
            : counted_new(timeline_select(timeline, context->overview->samples, rows->selected, &task), free);
    rows->chart = is_same && chart_serves(counted_thing(earlier->chart), axis, lanes)
                      ? counted_hold(earlier->chart)
                      : make_chart(rows, axis, lanes, &task);
    look_under_cursor(own, rows, earlier, &task);
}

static void timeline_update(struct pane *pane, const struct pane_context *context)
{
    struct timeline_rows *rows = alloc(1, sizeof *rows);
    *rows = (struct timeline_rows){.selected = context->selected, .subject = NO_ID};
    if (context->overview)
        fill_rows((struct timeline_pane *)pane, context, rows);
    pane_set_rows(pane, rows, release_rows, NULL);
}

static uint32_t timeline_function_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return timeline_rows(pane)->subject;
}

static struct text timeline_text_at(const struct pane *pane, uint32_t row)
{
    return text_of(timeline_of(pane)->lanes.list.items[row].name);
}

static struct span cursor_span(const struct timeline_pane *own)
{
    const double step = timeline_chart(&own->pane)->axis.step, begin = floor(own->cursor / step) * step;
    return (struct span){begin, begin + step};
}

static void move_to(struct timeline_pane *own, double time)
{
    const double step = timeline_chart(&own->pane)->axis.step;
    const double columns = axis_columns_in_run(&timeline_of(&own->pane)->view->given->times, step);
    own->cursor = (fmin(fmax(floor(time / step), 0), columns - 1) + 0.5) * step;
}

static void extend_mark(struct timeline_pane *own)
{
    const struct span here = cursor_span(own);
    own->marked = (struct span){fmin(own->anchor.begin, here.begin), fmax(own->anchor.end, here.end)};
}

static void set_mark(struct timeline_pane *own, bool has_mark)
{
    own->has_mark = has_mark;
    own->anchor = own->marked = cursor_span(own);
}

static double time_at(const struct pane *pane, int column)
{
    const struct timeline_rows *rows = timeline_rows(pane);
    const struct axis axis = timeline_chart(pane)->axis;
    return (axis.first + floor((double)(column - rows->label_columns) / rows->thickness) + 0.5) * axis.step;
}

/* A click inside the mark keeps it, so that a second can take it. */
static void timeline_moved(struct pane *pane, int column)
{
    struct timeline_pane *own = (struct timeline_pane *)pane;
    if (!timeline_of(pane) || column < timeline_rows(pane)->label_columns)
        return;
    move_to(own, time_at(pane, column));
    own->has_mark &= span_holds(own->marked, own->cursor);
    own->is_dragging = false;
}

static void timeline_dragged(struct pane *pane, int column)
{
    struct timeline_pane *own = (struct timeline_pane *)pane;
    if (!timeline_of(pane))
        return;
    if (!own->is_dragging)
        set_mark(own, true);
    own->is_dragging = true;
    move_to(own, time_at(pane, column));
    extend_mark(own);
}

/* In columns; 0 if the request is no move. */
static double distance_of(struct request request)
{
    static const double distances[ACTIONS] = {[ACTION_LEFT] = -1,
                                              [ACTION_RIGHT] = 1,
                                              [ACTION_SCROLL_LEFT] = -LONG_STEP,
                                              [ACTION_SCROLL_RIGHT] = LONG_STEP,
                                              [ACTION_SCROLL_HOME] = -INFINITY,
                                              [ACTION_SCROLL_END] = INFINITY};
    return distances[request.action] * MAX_OF(request.count, 1);
}

/* The cursor stays where it is on the screen. */
static void zoom_by(struct timeline_pane *own, int levels)
{
    enum { DEEPEST = 64 };
    const struct view *view = timeline_of(&own->pane)->view;
    const double step = timeline_chart(&own->pane)->axis.step;
    const int zoom = MIN_OF(MAX_OF(own->zoom + levels, 0), DEEPEST);
    own->left = own->cursor - (own->cursor - own->left) * step_at(view, step, zoom - own->zoom) / step;
    own->zoom = zoom;
}

static struct wish mark_stretch(struct timeline_pane *own)
{
    const struct timeline *timeline = timeline_of(&own->pane);
    struct task task = view_task(timeline->view, "searching");
    const struct stretch stretch = stretch_find(timeline->view, timeline->dropped, &task);
    if (stretch.kind == STRETCH_NONE)
        return (struct wish){WISH_TELL, .text = "no stretch differs clearly from the rest of the run"};
    own->has_mark = true;
    own->marked = stretch.span;
    own->anchor = (struct span){stretch.span.begin, stretch.span.begin};
    own->cursor = fmax(stretch.span.end - timeline_chart(&own->pane)->axis.step,
                       (stretch.span.begin + stretch.span.end) / 2);
    const bool can_select = stretch.function != NO_ID && !timeline->view->ungrouped &&
                            view_lists(timeline->view, stretch.function);
    return (struct wish){can_select ? WISH_SELECT : WISH_NOTHING, .function = stretch.function};
}

/* The mark, or else the cursor's lane, or on the whole run its column. */
static struct wish take(struct timeline_pane *own, enum action action)
{
    const struct timeline *timeline = timeline_of(&own->pane);
    const char *label = timeline->lanes.list.items[own->pane.list.cursor].label;
    if (!own->has_mark && action == ACTION_SHARES)
        return (struct wish){WISH_PASS};
    if (!own->has_mark && label) {
        if (action != ACTION_DROP)
            own->pane.list.cursor = WHOLE_RUN;
        return (struct wish){WISH_FILTER, {.subject = SUBJECT_LABEL, .text = label}};
    }
    const struct shift shift = {true, timeline->view->selection.metric,
                                own->has_mark ? own->marked : cursor_span(own)};
    own->has_mark = false;
    return (struct wish){WISH_SHIFT, .function = NO_ID, .shift = shift};
}

static struct wish timeline_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    struct timeline_pane *own = (struct timeline_pane *)pane;
    const enum action action = request.action;
    const int times = (int)MIN_OF(MAX_OF(request.count, 1), INT8_MAX);
    if (!context->overview || request.argument)
        return (struct wish){WISH_PASS};
    if (action == ACTION_FOLLOW || action == ACTION_FOCUS || action == ACTION_DROP || action == ACTION_SHARES)
        return take(own, action);
    if (action == ACTION_NEXT_HOTTEST)
        return mark_stretch(own);
    if (distance_of(request) != 0) {
        move_to(own, own->cursor + distance_of(request) * timeline_chart(pane)->axis.step);
        extend_mark(own);
    } else if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT) {
        zoom_by(own, action == ACTION_ZOOM_IN ? times : -times);
    } else if (action == ACTION_MARK || (action == ACTION_CANCEL && own->has_mark)) {
        set_mark(own, !own->has_mark);
    } else {
        return (struct wish){WISH_PASS};
    }
    return (struct wish){WISH_NOTHING};
}

static void timeline_describe(const struct pane *pane, const struct pane_context *context,
                              struct buffer *title)
{
    const struct timeline_pane *own = (const struct timeline_pane *)pane;
    if (own->has_mark && context->overview) {
        buffer_add_string(title, "marked ");
        range_describe(title, own->marked, context->view->given->times.base);
    } else if (own->zoom > 0) {
        buffer_add_string(title, "zoomed");
    }
}

const struct pane_ops timeline_pane = {
    .name = "time",
    .size = sizeof(struct timeline_pane),
    .context = CONTEXT_TIMELINE,
    .hints = {ACTION_MARK, ACTION_FOCUS, ACTION_SHARES, ACTION_ZOOM_IN},
    .names_rows = true,
    .is_picture = true,
    .update = timeline_update,
    .draw = timeline_draw,
    .describe = timeline_describe,
    .function_at = timeline_function_at,
    .text_at = timeline_text_at,
    .act = timeline_act,
    .moved = timeline_moved,
    .dragged = timeline_dragged,
    .write = timeline_write,
};
