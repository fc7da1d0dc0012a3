#include "core/present/arrows.h"

#include <assert.h>

/* A row's cells are its head, and then the lanes from the inside out. */
enum { LANES = 6, LANES_FOR_ALL = 4, CELLS = 1 + LANES };

enum shape { BLANK, ACROSS, HEAD, GOES_UP, GOES_DOWN, UPRIGHT, TOP, BOTTOM, SHAPES };
enum { OF_LOOP = 0x80 };

static struct range span_of(const struct jump *jump)
{
    return (struct range){MIN_OF(jump->from, jump->to), MAX_OF(jump->from, jump->to) + 1};
}

static int by_length(const void *left, const void *right)
{
    const struct jump *a = left, *b = right;
    const uint32_t first = range_length(span_of(a)), second = range_length(span_of(b));
    return first != second ? ORDER_OF(first, second) : ORDER_OF(a->from, b->from);
}

static uint8_t *cell_at(const struct arrows *arrows, uint32_t row, unsigned cell)
{
    return &arrows->cells[(size_t)row * CELLS + cell];
}

static enum shape shape_of(uint8_t cell)
{
    return (enum shape)(cell & ~OF_LOOP);
}

/* A line that only crosses the lane does not take it. */
static bool is_free(const struct arrows *arrows, struct range span, unsigned lane, struct task *task)
{
    uint32_t row = span.begin;
    while (row < span.end && shape_of(*cell_at(arrows, row, lane)) <= ACROSS)
        row++;
    return task_goes_on(task, 1 + (row - span.begin) / 8) && row == span.end;
}

static void draw_end(struct arrows *arrows, uint32_t row, unsigned lane, enum shape end, uint8_t style)
{
    for (unsigned cell = 1; cell < lane; cell++)
        if (*cell_at(arrows, row, cell) == BLANK)
            *cell_at(arrows, row, cell) = ACROSS | style;
    uint8_t *head = cell_at(arrows, row, 0);
    if (shape_of(*head) != HEAD || (end == HEAD && style))
        *head = (uint8_t)(end | style);
}

static void draw(struct arrows *arrows, const struct jump *jump, unsigned lane)
{
    const uint8_t style = jump->is_loop ? OF_LOOP : 0;
    const struct range span = span_of(jump);
    for (uint32_t row = span.begin; row < span.end; row++)
        *cell_at(arrows, row, lane) = UPRIGHT | style;
    *cell_at(arrows, span.begin, lane) = TOP | style;
    *cell_at(arrows, span.end - 1, lane) = BOTTOM | style;
    draw_end(arrows, jump->from, lane, ACROSS, style);
    draw_end(arrows, jump->to, lane, HEAD, style);
    arrows->columns = MAX_OF(arrows->columns, lane + 1);
}

struct arrows arrows_lay_out(jump_list *jumps, uint32_t rows, struct task *task)
{
    struct arrows arrows = {jumps->count > 0, alloc_zeroed(rows, CELLS)};
    sort_items(jumps->items, jumps->count, sizeof *jumps->items, by_length);
    for (uint32_t i = 0; i < jumps->count; i++) {
        const struct jump *jump = &jumps->items[i];
        assert(jump->from < rows && jump->to < rows);
        const unsigned last = jump->is_loop ? LANES : LANES_FOR_ALL;
        unsigned lane = 1;
        while (lane <= last && !is_free(&arrows, span_of(jump), lane, task))
            lane++;
        if (lane <= last)
            draw(&arrows, jump, lane);
        else
            *cell_at(&arrows, jump->from, 0) =
                (uint8_t)((jump->to <= jump->from ? GOES_UP : GOES_DOWN) | (jump->is_loop ? OF_LOOP : 0));
    }
    return arrows;
}

void arrows_free(struct arrows *arrows)
{
    free(arrows->cells);
}

struct arrow_cell arrows_cell(const struct arrows *arrows, uint32_t row, unsigned column, bool ascii)
{
    static const struct {
        const char *light, *heavy, *plain_light, *plain_heavy;
    } texts[SHAPES] = {
        [BLANK] = {" ", " ", " ", " "},     [ACROSS] = {"─", "━", "-", "="},
        [HEAD] = {"▸", "▸", ">", ">"},      [GOES_UP] = {"↑", "↑", "^", "^"},
        [GOES_DOWN] = {"↓", "↓", "v", "v"}, [UPRIGHT] = {"│", "┃", ":", "|"},
        [TOP] = {"┌", "┏", ".", "+"},       [BOTTOM] = {"└", "┗", "'", "+"},
    };
    assert(column < arrows->columns);
    const uint8_t cell = *cell_at(arrows, row, arrows->columns - 1 - column);
    const enum shape shape = shape_of(cell);
    if (cell & OF_LOOP)
        return (struct arrow_cell){ascii ? texts[shape].plain_heavy : texts[shape].heavy, true};
    return (struct arrow_cell){ascii ? texts[shape].plain_light : texts[shape].light, false};
}
