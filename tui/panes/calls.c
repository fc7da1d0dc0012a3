/* The selected function's callers and callees, and the trail that led to it. */
#include "tui/panes/panes.h"

#include "core/present/entry.h"
#include "core/text/escape.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

enum { TRAIL_NAME_COLUMNS = 24 };

struct calls {
    struct pane pane;
    struct entry entry;
};

static const struct entry *entry_of(const struct pane *pane)
{
    return &((const struct calls *)pane)->entry;
}

/* As many of the heaviest callers and callees in view as there is room for. */
void calls_go_home(struct pane *pane)
{
    const uint32_t own = entry_of(pane)->own_row, others = MAX_OF(pane->list.height, 1) - 1;
    const uint32_t callees = pane->list.count - MIN_OF(own + 1, pane->list.count);
    list_place(&pane->list, own, MAX_OF(others / 2, others - MIN_OF(callees, others)));
}

static void show(struct pane *pane)
{
    entry_show(&((struct calls *)pane)->entry, pane->browser->selected, pane->narrowing.functions);
    pane->list.count = pane->table->items.count;
    calls_go_home(pane);
}

static void calls_build(struct pane *pane)
{
    struct entry *entry = &((struct calls *)pane)->entry;
    entry_init(entry, pane->browser->view);
    pane->table = &entry->table;
    if (pane->place.selected != pane->browser->selected)
        search_free(&pane->narrowing);
    pane->list.height = (uint32_t)pane_list_rect(pane).height;
    show(pane);
}

static void calls_release(struct pane *pane)
{
    entry_free(&((struct calls *)pane)->entry);
}

static void calls_follow_selection(struct pane *pane)
{
    if (entry_of(pane)->function != pane->browser->selected) {
        search_free(&pane->narrowing);
        show(pane);
    } else if (pane->browser->focus != PANE_CALLS) {
        calls_go_home(pane);
    }
}

static int calls_header_rows(const struct pane *pane)
{
    return pane->browser->trail.functions.count > 1 ? 2 : 1;
}

static void add_trail_step(struct buffer *to, const struct browser *browser, uint32_t step)
{
    const struct row row = row_new(browser->view, browser->trail.functions.items[step]);
    buffer_cut(to, 0);
    add_row_label(to, browser->view, &row, TRAIL_NAME_COLUMNS, browser->ascii);
}

/* Shows as much of the trail as fits around where the walk stands. */
static void draw_trail(const struct browser *browser, struct pen *pen)
{
    const struct trail *trail = &browser->trail;
    struct buffer step = {0};
    pen_put(pen, " trail  ", STYLE_FAINT);
    const uint32_t last = MIN_OF(trail->at + 1, trail->functions.count - 1);
    uint32_t first = last + 1;
    for (size_t used = strlen("... "); first > 0; first--) {
        add_trail_step(&step, browser, first - 1);
        used += text_columns(buffer_text(&step)) + strlen(" > ");
        if (used > pen_room(pen) && first <= trail->at)
            break;
    }
    pen_put(pen, first ? "... " : "", STYLE_FAINT);
    for (uint32_t i = first; i < trail->functions.count && pen_room(pen); i++) {
        add_trail_step(&step, browser, i);
        pen_put(pen, i > first ? " > " : "", STYLE_FAINT);
        pen_write_raw(pen, buffer_text(&step), i == trail->at ? STYLE_BOLD : STYLE_PLAIN, browser->ascii);
    }
    buffer_free(&step);
}

static void calls_draw_header(struct pane *pane, struct rect rect)
{
    if (rect.height > 1) {
        struct pen pen = pen_at(rect, 0);
        draw_trail(pane->browser, &pen);
    }
    draw_table_titles(pane, rect);
}

static void calls_draw_row(struct pane *pane, struct pen *pen, uint32_t number, unsigned style)
{
    struct browser *browser = pane->browser;
    const struct row row = table_row(pane->table, number);
    const uint32_t own = entry_of(pane)->own_row;
    const enum direction way = number < own ? CALLERS : CALLEES;
    const bool is_next = number != own && trail_next(&browser->trail, browser->view, way) == row.function;
    style |= number == own ? STYLE_BOLD : 0;
    draw_cells(pane, pen, &row, !is_next ? " " : way == CALLERS ? "<" : ">", style);
    pen_repeat(pen, " ", row.indent, style);
    draw_label(pane, pen, &row, style);
}

static void calls_describe(const struct pane *pane, struct buffer *to)
{
    const struct entry *entry = entry_of(pane);
    if (entry->function == NO_ID)
        return;
    const uint32_t above = entry->own_row, below = pane->list.count - above - 1;
    buffer_printf(to, "%u caller%s, %u %s%s", (unsigned)above, above == 1 ? "" : "s", (unsigned)below,
                  is_cycle(pane->browser->view->profile, entry->function) ? "member" : "callee",
                  below == 1 ? "" : "s");
}

static void calls_save(const struct pane *pane, struct place *place)
{
    const uint32_t own = entry_of(pane)->own_row;
    place->selected = entry_of(pane)->function;
    place->way = pane->list.cursor < own ? CALLERS : CALLEES;
    if (pane->list.cursor == own)
        place->function = NO_ID;
}

static void calls_restore(struct pane *pane, const struct place *place)
{
    const uint32_t own = entry_of(pane)->own_row;
    const struct range side =
        place->way == CALLERS ? (struct range){0, own} : (struct range){own + 1, pane->list.count};
    const uint32_t row =
        place->selected == entry_of(pane)->function ? pane_row_of(pane, place->function, side) : NO_ID;
    if (row != NO_ID)
        list_place(&pane->list, row, place->offset);
    else
        calls_go_home(pane);
}

const struct pane_ops calls_pane = {
    .name = "calls",
    .size = sizeof(struct calls),
    .hints = {ACTION_FOLLOW, ACTION_CALLER, ACTION_CALLEE, ACTION_BACK},
    .can_narrow = true,
    .build = calls_build,
    .release = calls_release,
    .follow_selection = calls_follow_selection,
    .header_rows = calls_header_rows,
    .draw_header = calls_draw_header,
    .draw_row = calls_draw_row,
    .describe = calls_describe,
    .save = calls_save,
    .restore = calls_restore,
};
