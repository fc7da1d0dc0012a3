/* The flame graph, with the root on top. Its list's rows are the levels. */
#include "core/query/flame.h"
#include "core/present/tables.h"
#include "core/runtimes/runtimes.h"
#include "core/text/shorten.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

struct flame_pane {
    struct pane pane;
    unsigned serial;
    uint32_t zoom;  /* as the user set it */
    uint32_t shown; /* the zoom in force, which may be closer so that the cursor's box can be seen */
    flame boxes;
    uint8_t *categories;
};

static const struct tree_node *node_of(const struct pane *pane, uint32_t node)
{
    return tree_node(pane->browser->drill.tree, node);
}

static const struct tree_node *cursor_of(const struct pane *pane)
{
    return node_of(pane, pane->browser->drill.node);
}

static void flame_follow_selection(struct pane *pane)
{
    struct flame_pane *graph = (struct flame_pane *)pane;
    struct tree *tree = drill_tree(pane->browser);
    if (graph->serial != pane->browser->drill.serial)
        graph->zoom = TREE_ROOT;
    graph->serial = pane->browser->drill.serial;
    graph->shown = flame_zoom_showing(tree, graph->zoom, pane->browser->drill.node, pane->rect.width);
    /* How deep it goes is not known until it is grown, so there is always a page more. */
    pane->list.cursor = cursor_of(pane)->depth;
    pane->list.count = pane->list.cursor + pane->list.height + 1;
    const uint32_t lowest = pane->list.height - MIN_OF(pane->list.height, 1 + pane->list.height / 3);
    const uint32_t offset = pane->list.cursor - MIN_OF(pane->list.top, pane->list.cursor);
    list_place(&pane->list, pane->list.cursor, MIN_OF(MAX_OF(offset, 1), lowest));
    flame_lay_out(&graph->boxes, tree, graph->shown, pane->rect.width,
                  MAX_OF(list_visible(&pane->list).end, 1) - 1);
}

static void flame_build(struct pane *pane)
{
    const struct view *view = pane->browser->view;
    ((struct flame_pane *)pane)->categories = runtimes_categories(view->profile, view->selection.metric);
    pane->has_place = false;
}

static void flame_release(struct pane *pane)
{
    struct flame_pane *graph = (struct flame_pane *)pane;
    free(graph->boxes.items);
    free(graph->categories);
    *graph = (struct flame_pane){.pane = *pane};
}

static uint32_t flame_function_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return pane->browser->drill.tree ? cursor_of(pane)->function : NO_ID;
}

/* Follows the heaviest children down, or the parents up, to the level that the list has moved to. */
static void flame_moved(struct pane *pane)
{
    struct tree *tree = pane->browser->drill.tree;
    uint32_t node = pane->browser->drill.node;
    const uint32_t zoom = ((struct flame_pane *)pane)->zoom;
    const uint32_t toward_zoom = tree_ancestor(tree, zoom, pane->list.cursor);
    if (tree_ancestor(tree, zoom, tree_node(tree, node)->depth) == node)
        node = toward_zoom;
    node = tree_ancestor(tree, node, pane->list.cursor);
    while (tree_node(tree, node)->depth < pane->list.cursor) {
        const struct range children = tree_children(tree, node);
        if (children.begin == children.end)
            break;
        node = children.begin;
    }
    drill_move(pane->browser, node);
}

static void move_along(struct flame_pane *graph, int64_t steps)
{
    const struct pane *pane = &graph->pane;
    uint32_t first = NO_ID, last = 0, at = NO_ID;
    for (uint32_t i = 0; i < graph->boxes.count; i++) {
        if (node_of(pane, graph->boxes.items[i].node)->depth == cursor_of(pane)->depth) {
            first = MIN_OF(first, i);
            last = i;
            at = graph->boxes.items[i].node == pane->browser->drill.node ? i : at;
        }
    }
    if (at != NO_ID)
        drill_move(pane->browser, graph->boxes.items[MAX_OF(MIN_OF(at + steps, last), first)].node);
}

/* Out to the nearest box that is wider, since one that is not would look the same. */
static void zoom_out(struct flame_pane *graph)
{
    const struct pane *pane = &graph->pane;
    const struct cost total = node_of(pane, graph->shown)->total;
    graph->zoom = graph->shown;
    while (graph->zoom != TREE_ROOT && cost_weight(node_of(pane, graph->zoom)->total) <= cost_weight(total))
        graph->zoom = node_of(pane, graph->zoom)->parent;
    uint32_t node = pane->browser->drill.node;
    while (flame_zoom_showing(pane->browser->drill.tree, graph->zoom, node, pane->rect.width) != graph->zoom)
        node = node_of(pane, node)->parent;
    drill_move(pane->browser, node);
}

static bool flame_act(struct pane *pane, struct request request)
{
    struct flame_pane *graph = (struct flame_pane *)pane;
    const int64_t times = MAX_OF(request.count, 1);
    /* Enter zooms in, and once there follows the box as it does a row. */
    if (request.action == ACTION_ZOOM_IN ||
        (request.action == ACTION_FOLLOW && graph->zoom != pane->browser->drill.node)) {
        history_remember(pane->browser);
        graph->zoom = pane->browser->drill.node;
    } else if (request.action == ACTION_ZOOM_OUT) {
        zoom_out(graph);
    } else if (request.action == ACTION_FOLD_ALL) {
        drill_move(pane->browser, graph->zoom = TREE_ROOT);
    } else if (request.action == ACTION_LEFT || request.action == ACTION_RIGHT) {
        move_along(graph, request.action == ACTION_RIGHT ? times : -times);
    } else {
        return drill_act(pane->browser, request);
    }
    return true;
}

static void flame_click(struct pane *pane, int column)
{
    const struct flame_pane *graph = (const struct flame_pane *)pane;
    for (const struct flame_box *box = graph->boxes.items; box < graph->boxes.items + graph->boxes.count;
         box++)
        if (node_of(pane, box->node)->depth == pane->list.cursor && (int)flame_columns(box).begin <= column &&
            column < (int)flame_columns(box).end)
            drill_move(pane->browser, box->node);
    pane->list.cursor = cursor_of(pane)->depth;
}

static bool flame_find(struct pane *pane, bool backward, bool may_stay)
{
    const bool found = drill_find(pane->browser, backward, may_stay);
    pane->list.cursor = cursor_of(pane)->depth;
    return found;
}

static void flame_save(const struct pane *pane, struct place *place)
{
    const struct flame_pane *graph = (const struct flame_pane *)pane;
    drill_save(pane->browser, place);
    if (pane->browser->drill.tree && graph->serial == pane->browser->drill.serial)
        place->zoom = node_of(pane, graph->zoom)->depth;
}

static void flame_restore(struct pane *pane, const struct place *place)
{
    struct flame_pane *graph = (struct flame_pane *)pane;
    drill_restore(pane->browser, place);
    graph->serial = pane->browser->drill.serial;
    graph->zoom = tree_ancestor(pane->browser->drill.tree, pane->browser->drill.node, place->zoom);
    pane->list.top = cursor_of(pane)->depth - MIN_OF(place->offset, cursor_of(pane)->depth);
    flame_follow_selection(pane);
}

static unsigned box_colour(const struct flame_pane *graph, uint32_t node)
{
    const struct pane *pane = &graph->pane;
    const struct view *view = pane->browser->view;
    if (profile_is_comparison(view->profile))
        return (unsigned)(STYLE_TREND_BOX + flame_trend(view, node_of(pane, node)->total));
    if (node == TREE_ROOT)
        return STYLE_TREND_BOX;
    const unsigned category = tree_category(pane->browser->drill.tree, node, graph->categories);
    const bool is_library =
        profile_function(view->profile, node_of(pane, node)->function)->flags & FUNCTION_LIBRARY;
    return category == CATEGORY_PROGRAM && is_library ? STYLE_LIBRARY_BOX : STYLE_CATEGORY_BOX + category;
}

static unsigned box_style(const struct flame_pane *graph, uint32_t node)
{
    const struct browser *browser = graph->pane.browser;
    const uint32_t function = node_of(&graph->pane, node)->function;
    if (node == browser->drill.node && browser->focus == PANE_FLAME)
        return STYLE_REVERSE | STYLE_BOLD;
    if (browser->shows_matches && search_matches(&browser->search, function))
        return STYLE_WARNING | STYLE_REVERSE | STYLE_UNDERLINE;
    return box_colour(graph, node) | (function == browser->selected ? STYLE_BOLD | STYLE_UNDERLINE : 0);
}

/* Without colour, the edge tells one box from the next, in a comparison which way it went, and whether
 * its width is an estimate. */
static const char *box_edge(const struct pane *pane, const struct tree_node *node)
{
    const struct view *view = pane->browser->view;
    const int trend = profile_is_comparison(view->profile) ? flame_trend(view, node->total) : 0;
    if (trend != 0)
        return trend > 0 ? "+" : "-";
    return node->estimated.total ? "~" : "|";
}

static void flame_draw(struct pane *pane, struct rect rect)
{
    const struct flame_pane *graph = (const struct flame_pane *)pane;
    const struct browser *browser = pane->browser;
    struct buffer name = {0};
    for (const struct flame_box *box = graph->boxes.items; box < graph->boxes.items + graph->boxes.count;
         box++) {
        const struct tree_node *node = node_of(pane, box->node);
        const struct range columns = flame_columns(box);
        const struct rect cell = {rect.x + (int)columns.begin, rect.y, (int)(columns.end - columns.begin),
                                  rect.height};
        struct pen pen = pen_at(cell, (int)node->depth - (int)pane->list.top);
        if (pen_room(&pen) == 0)
            continue;
        const unsigned style = box_style(graph, box->node);
        pen_put(&pen, box_edge(pane, node), style);
        buffer_cut(&name, 0);
        shorten_to_label(
            &name,
            box->node == TREE_ROOT ? "all" : profile_function(browser->view->profile, node->function)->name,
            pen_room(&pen), browser->ascii);
        pen_write(&pen, buffer_text(&name), style);
        pen_repeat(&pen, browser->has_colour ? " " : browser->ascii ? "_" : "─", SIZE_MAX, style);
    }
    buffer_free(&name);
}

static void flame_describe(const struct pane *pane, struct buffer *to)
{
    drill_describe(pane->browser, to);
    buffer_add_string(to, ((const struct flame_pane *)pane)->shown != TREE_ROOT ? ", zoomed: " : ": ");
    tree_describe_node(to, pane->browser->drill.tree, pane->browser->drill.node);
}

/* The boxes in view, as the rows of a tree. */
static void flame_write(struct pane *pane, struct buffer *to)
{
    const struct flame_pane *graph = (const struct flame_pane *)pane;
    struct tree *tree = pane->browser->drill.tree;
    bool *has_box = alloc_zeroed(tree->nodes.count, sizeof *has_box);
    for (uint32_t i = 0; i < graph->boxes.count; i++)
        has_box[graph->boxes.items[i].node] = true;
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
    .context = CONTEXT_FLAME,
    .hints = {ACTION_ZOOM_IN, ACTION_ZOOM_OUT, ACTION_INVERT, ACTION_ZOOM_PANE},
    .build = flame_build,
    .release = flame_release,
    .follow_selection = flame_follow_selection,
    .draw = flame_draw,
    .describe = flame_describe,
    .function_at = flame_function_at,
    .act = flame_act,
    .moved = flame_moved,
    .click = flame_click,
    .find = flame_find,
    .save = flame_save,
    .restore = flame_restore,
    .write = flame_write,
};
