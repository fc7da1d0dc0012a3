#include "tui/panes/pane.h"

#include <assert.h>

#include "core/present/captions.h"
#include "core/present/heading.h"
#include "core/text/escape.h"
#include "tui/panes/sideways.h"

enum { ROWS_WRITTEN_AT_ONCE = 16384 };

struct pane *pane_new(const struct pane_ops *ops)
{
    assert(ops->size >= sizeof(struct pane) && ops->update && ops->draw);
    struct pane *pane = alloc_zeroed(1, ops->size);
    pane->ops = ops;
    pane->header_rows = ops->header_rows;
    return pane;
}

struct pane *pane_copy(const struct pane *pane)
{
    struct pane *copy = alloc(1, pane->ops->size);
    memcpy(copy, pane, pane->ops->size);
    counted_hold(copy->rows);
    counted_hold(copy->narrowing);
    counted_hold(copy->tree);
    counted_hold(copy->carried);
    return copy;
}

void pane_free(struct pane *pane)
{
    pane_clear(pane);
    counted_drop(pane->narrowing);
    free(pane);
}

struct rect pane_list_rect(const struct pane *pane)
{
    /* In a very low pane the cursor's row matters most. */
    const int above = MAX_OF(MIN_OF(1 + pane->header_rows, pane->rect.height - 1), 0);
    return (struct rect){pane->rect.x, pane->rect.y + above, pane->rect.width, pane->rect.height - above};
}

struct rect pane_header_rect(const struct pane *pane)
{
    const int top = pane->rect.y + 1;
    return (struct rect){pane->rect.x, top, pane->rect.width, pane_list_rect(pane).y - top};
}

void pane_set_header(struct pane *pane, int rows)
{
    pane->header_rows = rows;
    if (pane->rect.height)
        pane->list.height = (uint32_t)pane_list_rect(pane).height;
}

void pane_set_rows(struct pane *pane, void *rows, void (*release)(void *rows), const struct table *table)
{
    counted_replace(&pane->rows, counted_new(rows, release));
    if (table) {
        pane->table = *table;
        pane->list.count = table->items.count;
    }
}

void pane_set_tree(struct pane *pane, struct counted *tree, uint32_t node)
{
    assert(pane->ops->shows_tree && tree);
    pane->tree_is_new |= pane->tree != tree;
    counted_replace(&pane->tree, counted_hold(tree));
    pane->node = node;
}

/* Rows that come in above the cursor push it down, and are not scrolled out of sight. */
static void take_up_carried(struct pane *pane, const struct carried *carried)
{
    for (uint32_t row = 0; carried->row_name.length && row < pane->list.count; row++)
        if (text_same(pane->ops->text_at(pane, row), buffer_text(&carried->row_name)))
            pane->list.cursor = row;
    if (pane->ops->names_rows || pane_function(pane) == pane->mark.function)
        pane->list.top = carried->top;
    list_settle(&pane->list);
    counted_replace(&pane->carried, NULL);
}

void pane_update(struct pane *pane, const struct pane_context *context)
{
    assert(pane->ops->shows_tree == (pane->tree != NULL));
    if (!pane->rows)
        matches_renew(&pane->narrowing, context->view);
    pane_set_header(pane, pane->header_rows);
    pane->ops->update(pane, context);
    assert(pane->rows);
    pane->tree_is_new = false;
    const bool goes_back = pane->has_mark || pane->carried;
    if (pane->has_mark)
        pane_restore(pane, &pane->mark);
    pane->has_mark = false;
    if (pane->carried)
        take_up_carried(pane, counted_thing(pane->carried));
    if (goes_back)
        pane->ops->update(pane, context);
    list_settle(&pane->list);
}

/* No bar or lesser figure stays in the list while a name in view loses its class or its own name. */
static size_t least_for_rows(const struct pane *pane, const struct view *view)
{
    const struct range rows = list_visible(&pane->list);
    struct buffer marks = {0};
    size_t least = 0;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const struct function *function = profile_function(view->profile, pane_function_at(pane, row));
        buffer_cut(&marks, 0);
        add_function_marks(&marks, view->profile, function, 0);
        if (strlen(function->name) + marks.length > least)
            least = MAX_OF(least, bare_name_columns(function->name) + marks.length);
    }
    buffer_free(&marks);
    return least;
}

/* A tree's names are indented, and an entry's a little. */
static struct label_width wanted_columns(const struct pane *pane, const struct pane_context *context)
{
    enum { TREE_LEAD = 10, ENTRY_LEAD = 2, LONGEST_NEEDED = 48 };
    const struct needs *needs = context->needs;
    if (!pane_lists_functions(pane))
        return (struct label_width){pane->ops->text_columns, pane->ops->text_columns};
    const size_t in_view = pane->ops->selects ? least_for_rows(pane, context->view) : 0;
    const size_t needed = MIN_OF(MAX_OF(needs->plain_name, in_view), LONGEST_NEEDED);
    if (pane->ops->shows_tree)
        return (struct label_width){needed + TREE_LEAD, needs->plain_name + TREE_LEAD};
    const size_t lead = pane->ops->marks_trail ? ENTRY_LEAD : 0,
                 origin = needs->origin ? ORIGIN_GAP + needs->origin : 0;
    return (struct label_width){lead + needed, lead + MAX_OF(needs->plain_name + origin, needed)};
}

void pane_fit(struct pane *pane, const struct pane_context *context)
{
    pane->label_columns = (size_t)MAX_OF(pane->rect.width - 1, 0);
    if (pane_has_table(pane)) {
        table_measure(&pane->table, list_visible(&pane->list));
        pane->label_columns = table_fit(&pane->table, pane->label_columns, wanted_columns(pane, context));
    }
    sideways_settle(pane, context);
}

void pane_clear(struct pane *pane)
{
    counted_replace(&pane->rows, NULL);
    counted_replace(&pane->tree, NULL);
    pane->table = (struct table){0};
    pane->list.count = 0;
    pane->has_mark = false;
    counted_replace(&pane->carried, NULL);
}

void pane_invalidate(struct pane *pane)
{
    if (!pane->rows)
        return;
    pane->mark = pane_save(pane);
    pane_clear(pane);
    /* The shared tree keeps its own cursor. */
    pane->has_mark = !pane->ops->shows_tree;
}

static void release_carried(void *argument)
{
    struct carried *carried = argument;
    buffer_free(&carried->row_name);
    free(carried->outline.items);
    free(carried);
}

void pane_carry_over(struct pane *pane)
{
    if (!pane->rows)
        return;
    struct carried *carried = alloc_zeroed(1, sizeof *carried);
    carried->top = pane->list.top;
    if (pane->ops->names_rows && pane->list.cursor < pane->list.count)
        buffer_set(&carried->row_name, pane->ops->text_at(pane, pane->list.cursor));
    if (pane->ops->carry) {
        carried->way = pane_tree(pane)->way;
        carried->start = pane_tree(pane)->start;
        pane->ops->carry(pane, &carried->outline);
    }
    pane_invalidate(pane);
    pane->carried = counted_new(carried, release_carried);
}

const id_list *pane_carried_outline(const struct pane *pane)
{
    const struct carried *carried = counted_thing(pane->carried);
    const struct tree *tree = pane_tree(pane);
    const bool holds = carried && carried->way == tree->way && carried->start == tree->start &&
                       pane->mark.function == tree_node(tree, pane->node)->function;
    return holds ? &carried->outline : NULL;
}

void pane_narrow(struct pane *pane, struct text text)
{
    pane_invalidate(pane);
    counted_replace(&pane->narrowing, matches_new(NULL, text, SEARCH_EITHER));
}

uint32_t pane_function_at(const struct pane *pane, uint32_t row)
{
    if (pane->ops->function_at)
        return pane->ops->function_at(pane, row);
    return pane_has_table(pane) && row < pane->list.count ? table_row(&pane->table, row).function : NO_ID;
}

uint32_t pane_function(const struct pane *pane)
{
    return pane->rows ? pane_function_at(pane, pane->list.cursor) : NO_ID;
}

size_t pane_lead(const struct pane *pane, uint32_t row)
{
    if (pane->ops->lead_at)
        return pane->ops->lead_at(pane, row);
    return pane_has_table(pane) ? table_row(&pane->table, row).indent : 0;
}

uint32_t pane_row_of(const struct pane *pane, uint32_t function, struct range rows)
{
    for (uint32_t row = rows.begin; row < rows.end && function != NO_ID; row++)
        if (pane_function_at(pane, row) == function)
            return row;
    return NO_ID;
}

void pane_moved(struct pane *pane, int column)
{
    if (pane->rows && pane->ops->moved)
        pane->ops->moved(pane, column);
}

/* Past the last, it goes to the end of the rows. */
static void go_to_landmark(struct pane *pane, struct request request)
{
    const uint32_t last = MAX_OF(pane->list.count, 1) - 1,
                   end = request.action == ACTION_NEXT_SECTION ? last : 0;
    uint32_t row = pane->list.cursor;
    for (uint32_t left = MAX_OF(request.count, 1); left > 0 && row != end;) {
        row = row < end ? row + 1 : row - 1;
        left -= pane->ops->is_landmark(pane, row);
    }
    list_jump(&pane->list, row);
}

struct wish pane_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    const bool is_by_section =
        request.action == ACTION_NEXT_SECTION || request.action == ACTION_PREVIOUS_SECTION;
    if (!pane->rows)
        return (struct wish){WISH_NOTHING};
    if (is_by_section && pane->ops->is_landmark) {
        go_to_landmark(pane, request);
        return (struct wish){WISH_FOLLOW_CURSOR};
    }
    if (list_move(&pane->list, request)) {
        pane_moved(pane, NO_COLUMN);
        return (struct wish){WISH_FOLLOW_CURSOR};
    }
    if (!pane->ops->is_picture && sideways_move(pane, context, request))
        return (struct wish){WISH_NOTHING};
    return pane->ops->act ? pane->ops->act(pane, context, request) : (struct wish){WISH_PASS};
}

struct cursor_mark pane_save(const struct pane *pane)
{
    struct cursor_mark mark = {
        .function = pane_function(pane),
        .row = pane->list.cursor,
        .offset = pane->list.cursor - pane->list.top,
    };
    if (pane->rows && pane->ops->save)
        pane->ops->save(pane, &mark);
    return mark;
}

void pane_restore(struct pane *pane, const struct cursor_mark *mark)
{
    if (pane->rows && pane->ops->restore)
        pane->ops->restore(pane, mark);
    else
        list_place(&pane->list, mark->row, mark->offset);
}

void pane_go_home(struct pane *pane)
{
    pane_restore(pane, &(struct cursor_mark){.function = NO_ID});
}

static void write_table(const struct table *table, struct buffer *to)
{
    const uint32_t count = table->items.count;
    table_write_titles(to, table);
    for (struct range rows = {0}; rows.end < count;) {
        if (!view_goes_on(table->view, "writing", (double)rows.end / count))
            return;
        rows = (struct range){rows.end, rows.end + MIN_OF(count - rows.end, ROWS_WRITTEN_AT_ONCE)};
        table_write_rows(to, table, rows);
    }
}

void pane_write(const struct pane *pane, const struct view *view, struct buffer *to)
{
    heading_write(to, view);
    if (pane->rows && pane->ops->write) {
        pane->ops->write(pane, to);
    } else if (pane_has_table(pane)) {
        write_table(&pane->table, to);
    } else {
        for (uint32_t i = 0; i < pane->list.count; i++) {
            escape_text(to, pane->ops->text_at(pane, i), false);
            buffer_add_string(to, "\n");
        }
    }
}
