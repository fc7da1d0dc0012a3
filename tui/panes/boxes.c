#include "tui/panes/boxes.h"

#include "tui/panes/rows.h"

/* Fewer letters than this are only noise. */
enum { SHORTEST_NAME = 3 };

struct painter {
    const struct pane *pane;
    const struct pane_context *context;
    const uint8_t *clues;
    uint32_t last_depth, last_end; /* of the box before */
    unsigned last_style;
};

static const struct tree_node *node_of(const struct painter *painter, uint32_t node)
{
    return tree_node(pane_tree(painter->pane), node);
}

static int trend_of(const struct view *view, const struct tree_node *node)
{
    return profile_has(view->profile, HAS_TWO_SIDES) ? flame_trend(view, node->total) : 0;
}

static unsigned box_colour(const struct painter *painter, uint32_t node)
{
    const struct view *view = painter->context->view;
    if (profile_has(view->profile, HAS_TWO_SIDES) || node == TREE_ROOT)
        return (unsigned)(STYLE_TREND + trend_of(view, node_of(painter, node)));
    return function_colour(view, node_of(painter, node)->function,
                           tree_category(pane_tree(painter->pane), node, painter->clues));
}

/* Shades go by turns down the levels, and along a level wherever two boxes of one colour touch. */
static unsigned shaded_colour(struct painter *painter, uint32_t node, struct range columns)
{
    const uint32_t depth = node_of(painter, node)->depth;
    unsigned style = box_colour(painter, node) | STYLE_BOX | (depth % 2 ? STYLE_DARKER : 0);
    if (depth == painter->last_depth && columns.begin == painter->last_end && style == painter->last_style)
        style ^= STYLE_DARKER;
    painter->last_depth = depth;
    painter->last_end = columns.end;
    painter->last_style = style;
    return style;
}

static unsigned box_style(struct painter *painter, uint32_t node, struct range columns)
{
    const struct pane_context *context = painter->context;
    const uint32_t function = node_of(painter, node)->function;
    const unsigned colour = shaded_colour(painter, node, columns);
    if (node == painter->pane->node)
        return STYLE_CURSOR | (context->has_focus ? STYLE_BOLD : 0);
    if (context->highlighted && search_matches(context->highlighted, function))
        return STYLE_MATCH;
    return colour | (function == context->selected ? STYLE_BOLD | STYLE_UNDERLINE : 0);
}

/* It tells which way a box of a comparison went, and whether its width is an estimate. Where there are no
 * shades, it also tells one box from the next. */
static const char *box_edge(const struct pane_context *context, const struct tree_node *node, size_t columns)
{
    const int trend = trend_of(context->view, node);
    if (trend != 0)
        return trend > 0 ? "+" : "-";
    if (node->estimated.total)
        return "~";
    if (context->colours != RICH_COLOURS)
        return context->ascii ? "|" : "▏";
    return columns > SHORTEST_NAME ? " " : "";
}

static const char *box_filling(const struct pane_context *context)
{
    if (context->colours != NO_COLOURS)
        return " ";
    return context->ascii ? "_" : "─";
}

static void draw_box(struct painter *painter, const struct flame_box *box)
{
    const struct pane_context *context = painter->context;
    const struct tree_node *node = node_of(painter, box->node);
    const struct range columns = flame_columns(box);
    const struct rect rect = pane_list_rect(painter->pane);
    const struct rect cell = {rect.x + (int)columns.begin, rect.y, (int)range_length(columns), rect.height};
    struct pen pen = pen_at(cell, (int)node->depth - (int)painter->pane->list.top);
    if (pen_room(&pen) == 0)
        return;
    const unsigned style = box_style(painter, box->node, columns);
    struct buffer name = {0};
    pen_put(&pen, box_edge(context, node, pen_room(&pen)), style);
    if (box->node == TREE_ROOT)
        buffer_add_string(&name, "all");
    else if (range_length(columns) > SHORTEST_NAME ||
             strlen(profile_function(context->view->profile, node->function)->name) <= pen_room(&pen))
        add_function_name(&name, profile_function(context->view->profile, node->function),
                          (struct shortening){pen_room(&pen), context->ascii, .is_for_box = true});
    pen_write(&pen, buffer_text(&name), style);
    pen_repeat(&pen, box_filling(context), SIZE_MAX, style & ~(unsigned)STYLE_UNDERLINE);
    buffer_free(&name);
}

void draw_boxes(const struct pane *pane, const struct pane_context *context, const flame *boxes,
                const uint8_t *clues)
{
    struct painter painter = {pane, context, clues, NO_ID};
    for (uint32_t i = 0; i < boxes->count; i++)
        draw_box(&painter, &boxes->items[i]);
}
