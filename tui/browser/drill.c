#include "tui/browser/drill.h"

#include "core/text/shorten.h"
#include "tui/browser/browser.h"

enum { START_NAME_COLUMNS = 24 };

void drill_invalidate(struct drill *drill)
{
    if (drill->tree)
        tree_path(drill->tree, drill->node, &drill->path);
    tree_free(drill->tree);
    drill->tree = NULL;
}

static void start_anew(struct drill *drill)
{
    drill_invalidate(drill);
    drill->path.count = 0;
}

static uint32_t or_first_row(struct tree *tree, uint32_t node)
{
    const struct range top = tree_children(tree, TREE_ROOT);
    return node == TREE_ROOT && top.begin < top.end ? top.begin : node;
}

struct tree *drill_tree(struct browser *browser)
{
    struct drill *drill = &browser->drill;
    if (drill->is_rerooted && drill->selection != browser->selected) {
        start_anew(drill);
        drill->start = browser->selected;
    }
    drill->selection = browser->selected;
    if (!drill->tree) {
        drill->tree = tree_new(browser->view, drill->way, drill->is_rerooted ? drill->start : NO_ID);
        drill->node = or_first_row(drill->tree, tree_follow(drill->tree, &drill->path));
        drill->serial++;
    }
    return drill->tree;
}

void drill_move(struct browser *browser, uint32_t node)
{
    struct drill *drill = &browser->drill;
    drill->node = node;
    if (node != TREE_ROOT)
        browser_select(browser, tree_node(drill->tree, node)->function);
    drill->selection = browser->selected;
}

static uint32_t hottest_leaf(struct tree *tree, uint32_t node)
{
    for (struct range children; children = tree_children(tree, node), children.begin < children.end;)
        node = children.begin;
    return node;
}

bool drill_act(struct browser *browser, struct request request)
{
    struct drill *drill = &browser->drill;
    if (request.action == ACTION_HOTTEST_PATH) {
        struct tree *tree = drill_tree(browser);
        drill_move(browser, hottest_leaf(tree, drill->node));
        return true;
    }
    if (request.action == ACTION_INVERT) {
        drill->way = direction_reversed(drill->way);
    } else if (request.action == ACTION_REROOT) {
        drill->is_rerooted = !drill->is_rerooted;
        drill->start = drill->selection = browser->selected;
    } else {
        return false;
    }
    start_anew(drill);
    return true;
}

bool drill_find(struct browser *browser, bool backward, bool may_stay)
{
    struct drill *drill = &browser->drill;
    const struct search *search = &browser->search;
    if (search->count == 0)
        return false;
    if (may_stay && search_matches(search, tree_node(drill->tree, drill->node)->function))
        return true;
    const uint32_t found = tree_find(drill->tree, drill->node, search->functions, backward);
    if (found != NO_ID)
        drill_move(browser, found);
    return found != NO_ID;
}

void drill_describe(const struct browser *browser, struct buffer *to)
{
    const struct drill *drill = &browser->drill;
    buffer_add_string(to, drill->way == CALLEES ? "top-down" : "bottom-up");
    if (drill->is_rerooted && drill->start != NO_ID) {
        buffer_add_string(to, " from ");
        shorten_name(to, profile_function(browser->view->profile, drill->start)->name, START_NAME_COLUMNS,
                     browser->ascii);
    }
    if (browser->view->profile->body == BODY_ARCS)
        buffer_add_string(to, ", ~ estimated");
}

void drill_save(const struct browser *browser, struct place *place)
{
    const struct drill *drill = &browser->drill;
    place->way = drill->way;
    place->start = drill->is_rerooted ? drill->start : NO_ID;
    if (drill->tree)
        tree_path(drill->tree, drill->node, &place->path);
}

void drill_restore(struct browser *browser, const struct place *place)
{
    struct drill *drill = &browser->drill;
    if (drill->way != place->way || (drill->is_rerooted ? drill->start : NO_ID) != place->start)
        start_anew(drill);
    drill->way = place->way;
    drill->is_rerooted = place->start != NO_ID;
    drill->start = place->start;
    drill->selection = browser->selected;
    struct tree *tree = drill_tree(browser);
    drill->node = or_first_row(tree, tree_follow(tree, &place->path));
}

void drill_free(struct drill *drill)
{
    tree_free(drill->tree);
    free(drill->path.items);
}
