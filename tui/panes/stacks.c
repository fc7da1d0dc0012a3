/* The tree of stacks, as rows that fold. */
#include "core/present/tables.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

/* Indents give way to the figures and a name of this length. */
enum { INDENT = 2, FIGURE_COLUMNS = 28, NAME_COLUMNS = 24 };

struct stacks {
    struct pane pane;
    struct table table; /* its items are the nodes in view */
    unsigned serial;
    ARRAY(bool) is_open; /* for each node; may be short */
    id_list indents;     /* for each row */
    id_list found;       /* nodes that the search under way has opened */
    uint32_t shift;      /* columns of indent that all the rows in view are spared */
};

static struct tree *tree_of(const struct stacks *stacks)
{
    return stacks->pane.browser->drill.tree;
}

static bool is_open(const struct stacks *stacks, uint32_t node)
{
    return node < stacks->is_open.count && stacks->is_open.items[node] &&
           tree_node(tree_of(stacks), node)->has_children;
}

static void set_open(struct stacks *stacks, uint32_t node, bool open)
{
    while (stacks->is_open.count <= node)
        array_push(&stacks->is_open, false);
    stacks->is_open.items[node] = open;
}

static bool is_only_child(const struct tree *tree, uint32_t node)
{
    const struct range siblings = tree_node(tree, tree_node(tree, node)->parent)->children;
    return siblings.end - siblings.begin == 1;
}

/* Only a fork indents, so that a long chain does not run off the edge. */
static bool continues_chain(const struct tree *tree, uint32_t node)
{
    const uint32_t parent = tree_node(tree, node)->parent;
    return parent != TREE_ROOT && is_only_child(tree, node) && is_only_child(tree, parent);
}

static void list_rows(struct stacks *stacks)
{
    struct tree *tree = tree_of(stacks);
    id_list indent_at_depth = {0};
    array_push(&indent_at_depth, 0);
    stacks->table.items.count = stacks->indents.count = 0;
    const struct range top = tree_children(tree, TREE_ROOT);
    for (uint32_t node = top.begin < top.end ? top.begin : TREE_ROOT; node != TREE_ROOT;) {
        indent_at_depth.count = tree_node(tree, node)->depth;
        const uint32_t indent = array_last(&indent_at_depth) +
                                (indent_at_depth.count > 1 && !continues_chain(tree, node) ? INDENT : 0);
        array_push(&indent_at_depth, indent);
        array_push(&stacks->indents, indent);
        array_push(&stacks->table.items, node);
        const struct range children =
            is_open(stacks, node) ? tree_children(tree, node) : (struct range){0, 0};
        node = children.begin < children.end ? children.begin : tree_past(tree, node);
    }
    stacks->pane.list.count = stacks->table.items.count;
    free(indent_at_depth.items);
}

static uint32_t cursor_node(const struct stacks *stacks)
{
    const struct list *list = &stacks->pane.list;
    return list->cursor < list->count ? stacks->table.items.items[list->cursor] : TREE_ROOT;
}

/* Opens the way to the shared cursor, and puts the list's on it. */
static void reveal(struct stacks *stacks, id_list *opened)
{
    const struct tree *tree = tree_of(stacks);
    const uint32_t wanted = stacks->pane.browser->drill.node;
    for (uint32_t node = tree_node(tree, wanted)->parent; node != NO_ID;
         node = tree_node(tree, node)->parent) {
        if (opened && !is_open(stacks, node))
            array_push(opened, node);
        set_open(stacks, node, true);
    }
    list_rows(stacks);
    for (uint32_t row = 0; row < stacks->table.items.count; row++)
        if (stacks->table.items.items[row] == wanted)
            list_jump(&stacks->pane.list, row);
}

/* There is no choice to make along a chain, so it opens as far as the next fork. */
static void unfold(struct stacks *stacks, uint32_t node)
{
    while (node != TREE_ROOT) {
        const struct range children = tree_children(tree_of(stacks), node);
        set_open(stacks, node, true);
        node = children.end - children.begin == 1 ? children.begin : TREE_ROOT;
    }
}

static void stacks_release(struct pane *pane)
{
    struct stacks *stacks = (struct stacks *)pane;
    table_free(&stacks->table);
    free(stacks->is_open.items);
    free(stacks->indents.items);
    free(stacks->found.items);
    *stacks = (struct stacks){.pane = *pane};
}

static void stacks_build(struct pane *pane)
{
    struct stacks *stacks = (struct stacks *)pane;
    tree_table(&stacks->table, drill_tree(pane->browser));
    stacks->serial = pane->browser->drill.serial;
    pane->table = &stacks->table;
    /* The drill has kept the cursor's place, for both of its panes. */
    pane->has_place = false;
    pane->list = (struct list){.height = (uint32_t)pane_list_rect(pane).height};
    const uint32_t node = pane->browser->drill.node;
    if (node != TREE_ROOT && is_only_child(tree_of(stacks), node))
        set_open(stacks, node, true);
    reveal(stacks, NULL);
}

static void stacks_follow_selection(struct pane *pane)
{
    struct stacks *stacks = (struct stacks *)pane;
    drill_tree(pane->browser);
    if (stacks->serial != pane->browser->drill.serial) {
        stacks_release(pane);
        stacks_build(pane);
    } else if (cursor_node(stacks) != pane->browser->drill.node && pane->browser->drill.node != TREE_ROOT) {
        reveal(stacks, NULL);
    }
}

static uint32_t stacks_function_at(const struct pane *pane, uint32_t row)
{
    const struct stacks *stacks = (const struct stacks *)pane;
    const bool is_current = tree_of(stacks) && stacks->serial == pane->browser->drill.serial;
    return is_current && row < pane->list.count
               ? tree_node(tree_of(stacks), stacks->table.items.items[row])->function
               : NO_ID;
}

static void stacks_moved(struct pane *pane)
{
    drill_move(pane->browser, cursor_node((struct stacks *)pane));
}

static uint32_t fold_all(struct stacks *stacks, uint32_t node)
{
    stacks->is_open.count = 0;
    while (tree_node(tree_of(stacks), node)->depth > 1)
        node = tree_node(tree_of(stacks), node)->parent;
    return node;
}

static bool stacks_act(struct pane *pane, struct request request)
{
    struct stacks *stacks = (struct stacks *)pane;
    const enum action action = request.action;
    uint32_t node = cursor_node(stacks);
    if (drill_act(pane->browser, request))
        return true;
    if (node == TREE_ROOT || (action != ACTION_FOLD && action != ACTION_UNFOLD &&
                              action != ACTION_TOGGLE_FOLD && action != ACTION_FOLD_ALL))
        return false;
    const struct tree_node at = *tree_node(tree_of(stacks), node);
    if (action == ACTION_FOLD_ALL)
        node = fold_all(stacks, node);
    else if (is_open(stacks, node) && action == ACTION_UNFOLD)
        node = at.children.begin;
    else if (is_open(stacks, node))
        set_open(stacks, node, false);
    else if (action != ACTION_FOLD)
        unfold(stacks, node);
    else if (at.parent != TREE_ROOT)
        node = at.parent;
    drill_move(pane->browser, node);
    reveal(stacks, NULL);
    return true;
}

static bool stacks_find(struct pane *pane, bool backward, bool may_stay)
{
    struct stacks *stacks = (struct stacks *)pane;
    const bool found = drill_find(pane->browser, backward, may_stay);
    if (found)
        reveal(stacks, &stacks->found);
    return found;
}

static void stacks_end_search(struct pane *pane, bool undo)
{
    struct stacks *stacks = (struct stacks *)pane;
    for (uint32_t i = 0; undo && i < stacks->found.count; i++)
        set_open(stacks, stacks->found.items[i], false);
    stacks->found.count = 0;
    list_rows(stacks);
}

static void stacks_save(const struct pane *pane, struct place *place)
{
    drill_save(pane->browser, place);
}

static void stacks_restore(struct pane *pane, const struct place *place)
{
    drill_restore(pane->browser, place);
    stacks_follow_selection(pane);
    list_place(&pane->list, pane->list.cursor, place->offset);
}

static void stacks_draw_header(struct pane *pane, struct rect rect)
{
    struct stacks *stacks = (struct stacks *)pane;
    const struct range rows = list_visible(&pane->list);
    const uint32_t most = (uint32_t)MAX_OF(rect.width - FIGURE_COLUMNS - NAME_COLUMNS, 4 * INDENT);
    const uint32_t at_cursor = rows.begin < rows.end ? stacks->indents.items[pane->list.cursor] : 0;
    /* It moves only when the cursor's row would be pushed out or cut off, so that the rows hold still. */
    if (at_cursor > stacks->shift + most || (stacks->shift && at_cursor < stacks->shift + INDENT))
        stacks->shift = at_cursor > most ? (at_cursor - most * 3 / 4) / INDENT * INDENT : 0;
    draw_table_titles(pane, rect);
}

static const char *marker(const struct stacks *stacks, uint32_t node)
{
    const bool ascii = stacks->pane.browser->ascii;
    if (tree_node(tree_of(stacks), node)->has_children && !is_open(stacks, node))
        return ascii ? "+ " : "▸ ";
    if (continues_chain(tree_of(stacks), node))
        return ascii ? "` " : "└ ";
    return !is_open(stacks, node) ? "  " : ascii ? "- " : "▾ ";
}

static void stacks_draw_row(struct pane *pane, struct pen *pen, uint32_t number, unsigned style)
{
    const struct stacks *stacks = (const struct stacks *)pane;
    const struct row row = table_row(pane->table, number);
    const uint32_t indent = stacks->indents.items[number];
    draw_cells(pane, pen, &row, " ", style);
    if (indent >= stacks->shift) {
        pen_repeat(pen, " ", MIN_OF(indent - stacks->shift, pen_room(pen) * 3 / 4), style);
        pen_put(pen, marker(stacks, pane->table->items.items[number]), style);
    } else {
        pen_put(pen, pane->browser->ascii ? "<<" : "« ", style);
    }
    draw_label(pane, pen, &row, style | (row.function == pane->browser->selected ? STYLE_BOLD : 0));
}

static void stacks_describe(const struct pane *pane, struct buffer *to)
{
    drill_describe(pane->browser, to);
}

const struct pane_ops stacks_pane = {
    .name = "stacks",
    .size = sizeof(struct stacks),
    .context = CONTEXT_TREE,
    .hints = {ACTION_UNFOLD, ACTION_HOTTEST_PATH, ACTION_INVERT, ACTION_REROOT},
    .build = stacks_build,
    .release = stacks_release,
    .follow_selection = stacks_follow_selection,
    .draw_header = stacks_draw_header,
    .draw_row = stacks_draw_row,
    .describe = stacks_describe,
    .function_at = stacks_function_at,
    .act = stacks_act,
    .moved = stacks_moved,
    .find = stacks_find,
    .end_search = stacks_end_search,
    .save = stacks_save,
    .restore = stacks_restore,
};
