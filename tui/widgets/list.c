#include "tui/widgets/list.h"

static uint32_t clamp(int64_t value, int64_t most)
{
    return (uint32_t)MAX_OF(MIN_OF(value, most), 0);
}

static int64_t page(const struct list *list)
{
    return MAX_OF(list->height, 1);
}

void list_settle(struct list *list)
{
    list->cursor = clamp(list->cursor, (int64_t)list->count - 1);
    list->top = clamp(MAX_OF(list->top, list->cursor - page(list) + 1),
                      MIN_OF(list->cursor, list->count - page(list)));
}

void list_place(struct list *list, uint32_t row, uint32_t offset)
{
    list->cursor = row;
    list->top = clamp((int64_t)row - offset, row);
    list_settle(list);
}

void list_jump(struct list *list, uint32_t row)
{
    const bool is_visible = row >= list->top && row < list->top + page(list);
    list_place(list, row, is_visible ? row - list->top : list->height / 2);
}

static void step(struct list *list, int64_t rows)
{
    list->cursor = clamp(list->cursor + rows, (int64_t)list->count - 1);
}

static void scroll(struct list *list, int64_t rows)
{
    list->top = clamp(list->top + rows, list->count - page(list));
    list->cursor = clamp(MAX_OF(list->cursor, list->top), list->top + page(list) - 1);
}

static void turn(struct list *list, int64_t rows)
{
    step(list, rows);
    list->top = clamp(list->top + rows, list->count);
}

bool list_move(struct list *list, struct request request)
{
    const int64_t times = MAX_OF(request.count, 1), half = (page(list) + 1) / 2;
    const enum action action = request.action;
    if (action == ACTION_DOWN || action == ACTION_UP)
        step(list, action == ACTION_DOWN ? times : -times);
    else if (action == ACTION_PAGE_DOWN || action == ACTION_PAGE_UP)
        turn(list, (action == ACTION_PAGE_DOWN ? times : -times) * page(list));
    else if (action == ACTION_HALF_PAGE_DOWN || action == ACTION_HALF_PAGE_UP)
        turn(list, (action == ACTION_HALF_PAGE_DOWN ? times : -times) * half);
    else if (action == ACTION_SCROLL_DOWN || action == ACTION_SCROLL_UP)
        scroll(list, action == ACTION_SCROLL_DOWN ? times : -times);
    else if (action == ACTION_FIRST)
        list->cursor = (uint32_t)times - 1;
    else if (action == ACTION_LAST)
        list->cursor = request.count ? request.count - 1 : list->count;
    else if (action == ACTION_CENTRE)
        list_place(list, list->cursor, list->height / 2);
    else if (action == ACTION_ROW_TO_TOP || action == ACTION_ROW_TO_BOTTOM)
        list_place(list, list->cursor, action == ACTION_ROW_TO_TOP ? 0 : (uint32_t)page(list) - 1);
    else
        return false;
    list_settle(list);
    return true;
}

struct range list_visible(const struct list *list)
{
    return (struct range){list->top, MAX_OF(list->top, MIN_OF(list->top + list->height, list->count))};
}
