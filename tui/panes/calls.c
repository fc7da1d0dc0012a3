/* The selected function's callers and callees, and the trail that led to it. */
#include "core/present/entry.h"
#include "core/text/escape.h"
#include "tui/panes/rows.h"

enum { TRAIL_NAME_COLUMNS = 24 };

struct calls {
    struct pane pane;
    uint32_t function; /* whose calls it last showed */
    bool had_focus;
    uint32_t height; /* of the list, when it last went to its own row */
};

/* Starting an entry takes a pass over all functions. So that is done once for a view, and each function's
 * entry is a copy of the blank one, which owns only its arcs and their order. */
struct calls_rows {
    struct counted *blank;
    struct entry entry;
};

static const struct entry *entry_of(const struct pane *pane)
{
    return &((const struct calls_rows *)pane_rows(pane))->entry;
}

static void release_blank(void *entry)
{
    entry_free(entry);
    free(entry);
}

static struct counted *blank_new(const struct view *view)
{
    struct entry *entry = alloc(1, sizeof *entry);
    entry_init(entry, view);
    return counted_new(entry, release_blank);
}

static void release_rows(void *argument)
{
    struct calls_rows *rows = argument;
    table_free(&rows->entry.table);
    free(rows->entry.arcs.items);
    counted_drop(rows->blank);
    free(rows);
}

static void make_rows(struct pane *pane, const struct pane_context *context)
{
    const struct calls_rows *earlier = pane_rows(pane);
    struct calls_rows *rows = alloc(1, sizeof *rows);
    rows->blank = earlier ? counted_hold(earlier->blank) : blank_new(context->view);
    rows->entry = *(const struct entry *)counted_thing(rows->blank);
    rows->entry.table.source = &rows->entry;
    entry_show(&rows->entry, context->selected, pane_narrowing(pane)->functions);
    pane_set_rows(pane, rows, release_rows, &rows->entry.table);
}

/* As many of the heaviest callers and callees in view as there is room for. */
static void go_to_own_row(struct pane *pane)
{
    const uint32_t own = entry_of(pane)->own_row, others = MAX_OF(pane->list.height, 1) - 1;
    const uint32_t callees = pane->list.count - MIN_OF(own + 1, pane->list.count);
    list_place(&pane->list, own, MAX_OF(others / 2, others - MIN_OF(callees, others)));
}

static void calls_update(struct pane *pane, const struct pane_context *context)
{
    struct calls *calls = (struct calls *)pane;
    const bool is_another = calls->function != context->selected, needs_rows = is_another || !pane->rows;
    calls->function = context->selected;
    pane_set_header(pane, context->trail->functions.count > 1 ? 2 : 1);
    if (is_another)
        counted_replace(&pane->narrowing, NULL);
    if (needs_rows)
        make_rows(pane, context);
    const bool is_resized =
        calls->height != pane->list.height && pane->list.cursor == entry_of(pane)->own_row;
    if (needs_rows || is_resized || (calls->had_focus && !context->has_focus))
        go_to_own_row(pane);
    calls->had_focus = context->has_focus;
    calls->height = pane->list.height;
}

static void add_trail_step(struct buffer *to, const struct pane_context *context, uint32_t step)
{
    const struct row row = row_new(context->view, context->trail->functions.items[step]);
    buffer_cut(to, 0);
    add_row_label(to, context->view, &row, TRAIL_NAME_COLUMNS, context->ascii);
}

/* Two arrows stand for a recursion that was passed over. */
static const char *joint_before(const struct pane_context *context, uint32_t step)
{
    return trail_has_gap(context->trail, context->view, step) ? " >> " : " > ";
}

/* Shows as much of the trail as fits around where the walk stands. */
static void draw_trail(const struct pane_context *context, struct pen *pen)
{
    const struct trail *trail = context->trail;
    struct buffer step = {0};
    pen_put(pen, " trail  ", STYLE_FAINT);
    const uint32_t last = MIN_OF(trail->at + 1, trail->functions.count - 1);
    uint32_t first = last + 1;
    for (size_t used = strlen("... "); first > 0; first--) {
        add_trail_step(&step, context, first - 1);
        used += text_columns(buffer_text(&step)) + strlen(" >> ");
        if (used > pen_room(pen) && first <= trail->at)
            break;
    }
    pen_put(pen, first ? "... " : "", STYLE_FAINT);
    for (uint32_t i = first; i < trail->functions.count && pen_room(pen); i++) {
        add_trail_step(&step, context, i);
        pen_put(pen, i > first ? joint_before(context, i) : "", STYLE_FAINT);
        pen_write_raw(pen, buffer_text(&step), i == trail->at ? STYLE_BOLD : STYLE_PLAIN, context->ascii);
    }
    buffer_free(&step);
}

static void draw_row(struct row_pen *out, uint32_t number)
{
    static const char *const arrows[DIRECTIONS] = {[CALLERS] = "<", [CALLEES] = ">"};
    const struct row row = table_row(&out->pane->table, number);
    const uint32_t own = entry_of(out->pane)->own_row;
    const enum direction way = number < own ? CALLERS : CALLEES;
    const bool is_next = number != own && trail_known_next(out->context->trail, way) == row.function;
    draw_cells(out, &row, row.function, is_next ? arrows[way] : NULL);
    pen_repeat(&out->pen, " ", row.indent, out->style);
    draw_caption(out, 0);
}

static void calls_draw(const struct pane *pane, const struct pane_context *context)
{
    const struct rect header = pane_header_rect(pane);
    if (header.height > 1) {
        struct pen pen = pen_at(header, 0);
        draw_trail(context, &pen);
    }
    draw_table_titles(pane);
    draw_rows(pane, context, draw_row);
}

static void calls_describe(const struct pane *pane, const struct pane_context *context, struct buffer *title)
{
    const struct entry *entry = entry_of(pane);
    if (entry->function == NO_ID)
        return;
    const uint32_t above = entry->own_row, below = pane->list.count - above - 1;
    buffer_printf(title, "%u caller%s, %u %s%s", (unsigned)above, above == 1 ? "" : "s", (unsigned)below,
                  is_cycle(context->view->profile, entry->function) ? "member" : "callee",
                  below == 1 ? "" : "s");
}

static void calls_save(const struct pane *pane, struct cursor_mark *mark)
{
    const uint32_t own = entry_of(pane)->own_row;
    mark->subject = entry_of(pane)->function;
    mark->side = pane->list.cursor < own ? CALLERS : CALLEES;
    if (pane->list.cursor == own)
        mark->function = NO_ID;
}

static void calls_restore(struct pane *pane, const struct cursor_mark *mark)
{
    const uint32_t own = MIN_OF(entry_of(pane)->own_row, pane->list.count);
    const struct range side =
        mark->side == CALLERS ? (struct range){0, own} : (struct range){own + 1, pane->list.count};
    const uint32_t row =
        mark->subject == entry_of(pane)->function ? pane_row_of(pane, mark->function, side) : NO_ID;
    if (row != NO_ID)
        list_place(&pane->list, row, mark->offset);
    else
        go_to_own_row(pane);
}

const struct pane_ops calls_pane = {
    .name = "calls",
    .size = sizeof(struct calls),
    .shown_by = ACTION_CALLS,
    .hints = {ACTION_FOLLOW, ACTION_CALLER, ACTION_CALLEE, ACTION_BACK},
    .can_narrow = true,
    .marks_trail = true,
    .update = calls_update,
    .draw = calls_draw,
    .describe = calls_describe,
    .save = calls_save,
    .restore = calls_restore,
};
