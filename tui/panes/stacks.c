/* The tree of stacks, as rows that fold. */
#include "core/present/tables.h"
#include "tui/panes/folds.h"
#include "tui/panes/rows.h"

/* Indents give way to the figures and a name of this length. */
enum { INDENT = 2, MARKER_COLUMNS = 2, FIGURE_COLUMNS = 20, NAME_COLUMNS = 32 };

/* A graph can have exponentially many paths, so opening them all has to stop somewhere. */
enum { MOST_UNFOLDED = 100000 };

struct stacks {
    struct pane pane;
    uint32_t shift; /* columns of indent that all the rows in view are spared */
    bool had_focus;
};

struct stacks_rows {
    struct table table; /* its items are the nodes in view */
    id_list indents;    /* for each row */
    struct folds folds;
};

static const struct stacks_rows *rows_of(const struct pane *pane)
{
    return pane_rows(pane);
}

/* The pane's own, to change and then pass to `show`. */
static struct folds copy_folds(const struct pane *pane)
{
    return folds_copy(&rows_of(pane)->folds);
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

static void list_nodes(struct stacks_rows *rows, struct tree *tree)
{
    id_list indent_at_depth = {0};
    array_push(&indent_at_depth, 0);
    const struct range top = tree_children(tree, TREE_ROOT);
    uint32_t node = top.begin < top.end ? top.begin : TREE_ROOT;
    struct task task = view_task(tree->view, "listing stacks");
    while (node != TREE_ROOT && task_goes_on(&task, 1)) {
        indent_at_depth.count = tree_node(tree, node)->depth;
        const uint32_t indent = array_last(&indent_at_depth) +
                                (indent_at_depth.count > 1 && !continues_chain(tree, node) ? INDENT : 0);
        array_push(&indent_at_depth, indent);
        array_push(&rows->indents, indent);
        array_push(&rows->table.items, node);
        const struct range children = folds_is_open(&rows->folds, node)
                                          ? tree_children_in_task(tree, node, &task)
                                          : (struct range){0, 0};
        node = children.begin < children.end ? children.begin : tree_past(tree, node);
    }
    free(indent_at_depth.items);
}

static void release_rows(void *argument)
{
    struct stacks_rows *rows = argument;
    table_free(&rows->table);
    free(rows->indents.items);
    free(rows->folds.is_open.items);
    free(rows);
}

/* Takes over the folds, opens the way to the pane's node, and puts the list's cursor on it. */
static void show(struct pane *pane, struct folds folds)
{
    const struct tree *tree = folds.tree;
    folds_open_way(&folds, pane->node);
    struct stacks_rows *rows = alloc_zeroed(1, sizeof *rows);
    rows->folds = folds;
    tree_table(&rows->table, tree);
    list_nodes(rows, pane_growing_tree(pane));
    pane_set_rows(pane, rows, release_rows, &rows->table);
    for (uint32_t row = 0; row < pane->list.count; row++)
        if (pane->table.items.items[row] == pane->node)
            list_jump(&pane->list, row);
}

static uint32_t cursor_node(const struct pane *pane)
{
    return pane->list.cursor < pane->list.count ? pane->table.items.items[pane->list.cursor] : TREE_ROOT;
}

/* It moves only when the cursor's row would be pushed out or cut off, so that the rows hold still. */
static void update_shift(struct stacks *stacks)
{
    const struct pane *pane = &stacks->pane;
    const uint32_t most = (uint32_t)MAX_OF(pane->rect.width - FIGURE_COLUMNS - NAME_COLUMNS, 4 * INDENT);
    const uint32_t at_cursor = pane->list.count ? rows_of(pane)->indents.items[pane->list.cursor] : 0;
    if (at_cursor > stacks->shift + most || (stacks->shift && at_cursor < stacks->shift + INDENT))
        stacks->shift = at_cursor > most ? (at_cursor - most * 3 / 4) / INDENT * INDENT : 0;
}

/* Opens the way to the node and the node itself, and fills what room is left with whatever is heaviest. */
static void land(struct pane *pane)
{
    struct tree *tree = pane_growing_tree(pane);
    struct folds folds = {tree};
    folds_open_way(&folds, pane->node);
    folds_unfold(&folds, tree, pane->node);
    folds_fill(&folds, tree, TREE_ROOT, pane->list.height);
    pane->list.cursor = pane->list.top = ((struct stacks *)pane)->shift = 0;
    show(pane, folds);
}

static void stacks_update(struct pane *pane, const struct pane_context *context)
{
    struct stacks *stacks = (struct stacks *)pane;
    const bool has_moved = !pane->tree_is_new && cursor_node(pane) != pane->node && pane->node != TREE_ROOT;
    /* The folds are the user's while they work in this pane, and start anew when it only follows. */
    const bool is_led = !context->has_focus || !stacks->had_focus;
    const id_list *outline = pane->tree_is_new ? pane_carried_outline(pane) : NULL;
    if (outline)
        show(pane, folds_from_outline(pane_growing_tree(pane), outline));
    else if (pane->tree_is_new || (has_moved && is_led))
        land(pane);
    else if (has_moved)
        show(pane, copy_folds(pane));
    stacks->had_focus = context->has_focus;
    list_settle(&pane->list);
    update_shift(stacks);
}

static void stacks_moved(struct pane *pane, int column)
{
    (void)column;
    pane->node = cursor_node(pane);
}

/* Returns the node that the cursor is then on. */
static uint32_t change_folds(struct folds *folds, struct tree *tree, uint32_t node, enum action action)
{
    const struct tree_node at = *tree_node(folds->tree, node);
    if (action == ACTION_FOLD_ALL) {
        folds->is_open.count = 0;
        return tree_ancestor(folds->tree, node, 1);
    }
    if (folds_is_open(folds, node) && action == ACTION_UNFOLD)
        return at.children.begin;
    if (folds_is_open(folds, node))
        folds_set(folds, node, false);
    else if (action != ACTION_FOLD)
        folds_unfold(folds, tree, node);
    else if (at.parent != TREE_ROOT)
        return at.parent;
    return node;
}

static struct wish unfold_all(struct pane *pane, uint32_t node)
{
    struct folds folds = copy_folds(pane);
    const bool is_whole = folds_fill(&folds, pane_growing_tree(pane), node, MOST_UNFOLDED);
    show(pane, folds);
    return is_whole ? (struct wish){WISH_FOLLOW_CURSOR}
                    : (struct wish){WISH_TELL,
                                    .text = "there are too many rows, so only the heaviest were opened"};
}

static struct wish stacks_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    (void)context;
    const enum action action = request.action;
    const bool is_for_folds = action == ACTION_FOLD || action == ACTION_UNFOLD ||
                              action == ACTION_TOGGLE_FOLD || action == ACTION_FOLD_ALL;
    if (action == ACTION_UNFOLD_ALL || action == ACTION_UNFOLD_BELOW)
        return unfold_all(pane, action == ACTION_UNFOLD_ALL ? TREE_ROOT : cursor_node(pane));
    if (!is_for_folds || cursor_node(pane) == TREE_ROOT)
        return (struct wish){WISH_PASS};
    struct folds folds = copy_folds(pane);
    pane->node = change_folds(&folds, pane_growing_tree(pane), cursor_node(pane), action);
    show(pane, folds);
    return (struct wish){WISH_FOLLOW_CURSOR};
}

static void stacks_restore(struct pane *pane, const struct cursor_mark *mark)
{
    list_place(&pane->list, pane->list.cursor, mark->offset);
}

static void stacks_carry(const struct pane *pane, id_list *outline)
{
    folds_outline(&rows_of(pane)->folds, outline);
}

static const char *marker(const struct folds *folds, uint32_t node, bool ascii)
{
    if (tree_node(folds->tree, node)->has_children && !folds_is_open(folds, node))
        return ascii ? "+ " : "▸ ";
    if (continues_chain(folds->tree, node))
        return ascii ? "` " : "└ ";
    if (folds_is_open(folds, node))
        return ascii ? "- " : "▾ ";
    return "  ";
}

static size_t stacks_lead_at(const struct pane *pane, uint32_t row)
{
    const uint32_t indent = rows_of(pane)->indents.items[row], shift = ((const struct stacks *)pane)->shift;
    const size_t most = pane->sideways ? SIZE_MAX : pane->label_columns * 2 / 3;
    return MIN_OF(indent - MIN_OF(shift, indent), most) + MARKER_COLUMNS;
}

static void draw_row(struct row_pen *out, uint32_t number)
{
    const struct stacks_rows *rows = rows_of(out->pane);
    const struct row row = table_row(&rows->table, number);
    const bool ascii = out->context->ascii;
    const bool is_off_left = rows->indents.items[number] < ((const struct stacks *)out->pane)->shift;
    const char *off_left = ascii ? "<<" : "« ";
    draw_cells(out, &row, row.function, NULL);
    pen_repeat(&out->pen, " ", stacks_lead_at(out->pane, number) - MARKER_COLUMNS, out->style);
    pen_put(&out->pen, is_off_left ? off_left : marker(&rows->folds, rows->table.items.items[number], ascii),
            out->style);
    draw_caption(out,
                 row.function == out->context->selected && !(out->style & STYLE_CURSOR) ? STYLE_ACCENT : 0);
}

static void stacks_draw(const struct pane *pane, const struct pane_context *context)
{
    draw_table_titles(pane);
    draw_rows(pane, context, draw_row);
}

const struct pane_ops stacks_pane = {
    .name = "stacks",
    .size = sizeof(struct stacks),
    .shown_by = ACTION_STACKS,
    .context = CONTEXT_TREE,
    .hints = {ACTION_UNFOLD, ACTION_HOTTEST_PATH, ACTION_INVERT, ACTION_REROOT},
    .header_rows = 1,
    .shows_tree = true,
    .update = stacks_update,
    .draw = stacks_draw,
    .describe = describe_tree,
    .lead_at = stacks_lead_at,
    .act = stacks_act,
    .moved = stacks_moved,
    .restore = stacks_restore,
    .carry = stacks_carry,
};
