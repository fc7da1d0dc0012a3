/* The flame graph, with the root on top. Its list's rows are the levels. */
#include "core/query/flame.h"
#include "core/present/tables.h"
#include "core/runtimes/clues.h"
#include "tui/panes/boxes.h"
#include "tui/panes/rows.h"

struct flame_pane {
    struct pane pane;
    uint32_t zoom;  /* as the user set it */
    uint32_t shown; /* the zoom in force, which may be closer so that the cursor's box can be seen */
};

struct flame_rows {
    struct counted *clues; /* of the functions; found once for a view */
    flame boxes;
};

static const flame *boxes_of(const struct pane *pane)
{
    return &((const struct flame_rows *)pane_rows(pane))->boxes;
}

static const struct tree_node *node_of(const struct pane *pane, uint32_t node)
{
    return tree_node(pane_tree(pane), node);
}

static uint32_t cursor_depth(const struct pane *pane)
{
    return node_of(pane, pane->node)->depth;
}

static void release_rows(void *argument)
{
    struct flame_rows *rows = argument;
    counted_drop(rows->clues);
    free(rows->boxes.items);
    free(rows);
}

static void scroll_to_cursor(struct list *list, uint32_t depth)
{
    /* How deep it goes is not known until it is grown, so there is always a page more. */
    list->count = depth + list->height + 1;
    const uint32_t lowest = list->height - MIN_OF(list->height, 1 + list->height / 3);
    const uint32_t offset = depth - MIN_OF(list->top, depth);
    list_place(list, depth, MIN_OF(MAX_OF(offset, 1), lowest));
}

static void flame_carry(const struct pane *pane, id_list *outline)
{
    tree_path(pane_tree(pane), ((const struct flame_pane *)pane)->zoom, outline);
}

static uint32_t carried_zoom(struct pane *pane)
{
    const id_list *path = pane_carried_outline(pane);
    const uint32_t node = path ? tree_follow(pane_growing_tree(pane), path) : NO_ID;
    return node != NO_ID ? node : TREE_ROOT;
}

static void flame_update(struct pane *pane, const struct pane_context *context)
{
    struct flame_pane *graph = (struct flame_pane *)pane;
    const struct view *view = context->view;
    if (pane->tree_is_new)
        graph->zoom = carried_zoom(pane);
    graph->shown = flame_zoom_showing(pane_tree(pane), graph->zoom, pane->node, pane->rect.width);
    scroll_to_cursor(&pane->list, cursor_depth(pane));

    const struct flame_rows *earlier = pane_rows(pane);
    struct flame_rows *rows = alloc_zeroed(1, sizeof *rows);
    if (earlier)
        rows->clues = counted_hold(earlier->clues);
    else
        rows->clues = counted_new(function_clues(view->profile, view->selection.metric), free);
    flame_lay_out(&rows->boxes, pane_growing_tree(pane), graph->shown, pane->rect.width,
                  MAX_OF(list_visible(&pane->list).end, 1) - 1);
    pane_set_rows(pane, rows, release_rows, NULL);
}

static uint32_t flame_function_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return node_of(pane, pane->node)->function;
}

/* Follows the heaviest children down, or the parents up, to the level that the list has moved to. */
static uint32_t node_on_level(struct pane *pane, uint32_t level)
{
    struct tree *tree = pane_growing_tree(pane);
    const uint32_t zoom = ((struct flame_pane *)pane)->zoom;
    const bool is_above_zoom = tree_ancestor(tree, zoom, cursor_depth(pane)) == pane->node;
    uint32_t node = tree_ancestor(tree, is_above_zoom ? zoom : pane->node, level);
    while (tree_node(tree, node)->depth < level) {
        const struct range children = tree_children(tree, node);
        if (children.begin == children.end)
            break;
        node = children.begin;
    }
    return node;
}

/* The cursor's own if no box is there. */
static uint32_t node_at(const struct pane *pane, uint32_t level, uint32_t column)
{
    const flame *boxes = boxes_of(pane);
    for (uint32_t i = 0; i < boxes->count; i++) {
        const struct range columns = flame_columns(&boxes->items[i]);
        if (node_of(pane, boxes->items[i].node)->depth == level && columns.begin <= column &&
            column < columns.end)
            return boxes->items[i].node;
    }
    return pane->node;
}

static void flame_moved(struct pane *pane, int column)
{
    if (column == NO_COLUMN)
        pane->node = node_on_level(pane, pane->list.cursor);
    else
        pane->node = node_at(pane, pane->list.cursor, (uint32_t)column);
}

static void move_along(struct pane *pane, int64_t steps)
{
    const flame *boxes = boxes_of(pane);
    uint32_t first = NO_ID, last = 0, at = NO_ID;
    for (uint32_t i = 0; i < boxes->count; i++) {
        if (node_of(pane, boxes->items[i].node)->depth != cursor_depth(pane))
            continue;
        first = MIN_OF(first, i);
        last = i;
        if (boxes->items[i].node == pane->node)
            at = i;
    }
    if (at != NO_ID)
        pane->node = boxes->items[MAX_OF(MIN_OF(at + steps, last), first)].node;
}

/* Out to the nearest box that is wider, since one that is not would look the same. */
static void zoom_out(struct flame_pane *graph)
{
    struct pane *pane = &graph->pane;
    const struct cost total = node_of(pane, graph->shown)->total;
    graph->zoom = graph->shown;
    while (graph->zoom != TREE_ROOT && cost_weight(node_of(pane, graph->zoom)->total) <= cost_weight(total))
        graph->zoom = node_of(pane, graph->zoom)->parent;
    while (flame_zoom_showing(pane_tree(pane), graph->zoom, pane->node, pane->rect.width) != graph->zoom)
        pane->node = node_of(pane, pane->node)->parent;
}

/* Zoomed in, the whole graph moves to the box beside the one that it is zoomed to. */
static void pan(struct flame_pane *graph, int64_t steps)
{
    struct pane *pane = &graph->pane;
    uint32_t node = graph->shown;
    while (node != TREE_ROOT && range_length(node_of(pane, node_of(pane, node)->parent)->children) == 1)
        node = node_of(pane, node)->parent;
    if (node == TREE_ROOT) {
        move_along(pane, steps);
        return;
    }
    const struct range siblings = node_of(pane, node_of(pane, node)->parent)->children;
    pane->node = graph->zoom = (uint32_t)MAX_OF(MIN_OF(node + steps, siblings.end - 1), siblings.begin);
}

static struct wish flame_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    (void)context;
    struct flame_pane *graph = (struct flame_pane *)pane;
    const int64_t times = MAX_OF(request.count, 1);
    /* Enter zooms in, and once there follows the box as it does a row. */
    if (request.action == ACTION_ZOOM_IN || (request.action == ACTION_FOLLOW && graph->zoom != pane->node)) {
        graph->zoom = pane->node;
        return (struct wish){WISH_REMEMBER};
    }
    if (request.action == ACTION_ZOOM_OUT)
        zoom_out(graph);
    else if (request.action == ACTION_FOLD_ALL)
        pane->node = graph->zoom = TREE_ROOT;
    else if (request.action == ACTION_LEFT || request.action == ACTION_RIGHT)
        move_along(pane, request.action == ACTION_RIGHT ? times : -times);
    else if (request.action == ACTION_SCROLL_LEFT || request.action == ACTION_SCROLL_RIGHT)
        pan(graph, request.action == ACTION_SCROLL_RIGHT ? times : -times);
    else if (request.action == ACTION_SCROLL_HOME || request.action == ACTION_SCROLL_END)
        move_along(pane, request.action == ACTION_SCROLL_END ? INT32_MAX : -INT32_MAX);
    else
        return (struct wish){WISH_PASS};
    return (struct wish){WISH_FOLLOW_CURSOR};
}

static void flame_save(const struct pane *pane, struct cursor_mark *mark)
{
    mark->zoom = node_of(pane, ((const struct flame_pane *)pane)->zoom)->depth;
}

static void flame_restore(struct pane *pane, const struct cursor_mark *mark)
{
    ((struct flame_pane *)pane)->zoom = tree_ancestor(pane_tree(pane), pane->node, mark->zoom);
    pane->list.top = cursor_depth(pane) - MIN_OF(mark->offset, cursor_depth(pane));
}

static void flame_draw(const struct pane *pane, const struct pane_context *context)
{
    const struct flame_rows *rows = pane_rows(pane);
    draw_boxes(pane, context, &rows->boxes, counted_thing(rows->clues));
}

static void flame_describe(const struct pane *pane, const struct pane_context *context, struct buffer *title)
{
    describe_tree(pane, context, title);
    buffer_add_string(title, ((const struct flame_pane *)pane)->shown != TREE_ROOT ? ", zoomed: " : ": ");
    tree_describe_node(title, pane_tree(pane), pane->node);
    if (profile_has(context->view->profile, HAS_TWO_SIDES))
        buffer_add_string(title, "; + grew, - shrank");
}

/* The boxes in view, as the rows of a tree. */
static void flame_write(const struct pane *pane, struct buffer *to)
{
    const struct tree *tree = pane_tree(pane);
    const flame *boxes = boxes_of(pane);
    bool *has_box = alloc_zeroed(tree->nodes.count, sizeof *has_box);
    for (uint32_t i = 0; i < boxes->count; i++)
        has_box[boxes->items[i].node] = true;
    struct table table;
    tree_table(&table, tree);

    table_write_titles(to, &table);
    uint32_t node = TREE_ROOT;
    do {
        const struct row row = table.make_row(&table, node);
        const struct range children = node_of(pane, node)->children;
        if (has_box[node] && node != TREE_ROOT)
            table_write_row(to, &table, &row);
        node = has_box[node] && children.begin < children.end ? children.begin : tree_past(tree, node);
    } while (node != TREE_ROOT);
    table_free(&table);
    free(has_box);
}

const struct pane_ops flame_pane = {
    .name = "flame",
    .size = sizeof(struct flame_pane),
    .shown_by = ACTION_FLAME,
    .context = CONTEXT_FLAME,
    .hints = {ACTION_ZOOM_IN, ACTION_ZOOM_OUT, ACTION_INVERT, ACTION_ZOOM_PANE},
    .shows_tree = true,
    .is_picture = true,
    .update = flame_update,
    .draw = flame_draw,
    .describe = flame_describe,
    .function_at = flame_function_at,
    .act = flame_act,
    .moved = flame_moved,
    .save = flame_save,
    .restore = flame_restore,
    .carry = flame_carry,
    .write = flame_write,
};
