/* Brings panes up to date, and goes back if the user will not wait for that. */
#include "tui/browser/browser.h"

#include <assert.h>

#include "tui/browser/layout.h"

struct pane_context browser_pane_context(const struct browser *browser, enum pane_id pane)
{
    const struct scene *scene = &browser->scene;
    return (struct pane_context){
        .view = scene->view,
        .selected = scene->selected,
        .trail = &scene->trail,
        .highlighted = scene->shows_matches ? scene_search(scene) : NULL,
        .needs = &scene->needs,
        .overview = counted_thing(scene->overview),
        .settings = browser->settings,
        .agreed = &browser->consent.agreed,
        .has_focus = pane == scene->focus,
        .ascii = browser->ascii,
        .colours = browser->colours,
    };
}

static void update_pane(struct browser *browser, enum pane_id id)
{
    struct scene *scene = &browser->scene;
    struct pane *pane = scene->panes[id];
    if (pane->ops->shows_tree) {
        if (!shared_tree_update(&scene->tree, scene->view, scene->selected))
            return;
        pane_set_tree(pane, scene->tree.tree, scene->tree.node);
    }
    const struct pane_context context = browser_pane_context(browser, id);
    pane_update(pane, &context);
}

struct pane *browser_ready(struct browser *browser, enum pane_id id)
{
    if (!browser->is_cancelled)
        update_pane(browser, id);
    if (browser->is_cancelled)
        pane_clear(browser->scene.panes[id]);
    return browser->scene.panes[id];
}

struct pane *browser_pane(struct browser *browser)
{
    return browser_ready(browser, browser->scene.focus);
}

static void look_along_trail(struct scene *scene)
{
    /* Looking takes a pass over the stacks, which a root or a leaf is spared. */
    for (enum direction way = 0; way < DIRECTIONS && scene->selected != NO_ID; way++)
        if (totals_arc_count(scene->view->totals, scene->selected, way) > 0)
            trail_next(&scene->trail, scene->view, way);
}

static void update_scene(struct browser *browser)
{
    struct scene *scene = &browser->scene;
    for (enum pane_id id = 0; id < PANES; id++) {
        if (scene->panes[id]->rect.height == 0 && id != scene->focus)
            continue;
        struct pane *pane = browser_ready(browser, id);
        const struct pane_context context = browser_pane_context(browser, id);
        pane_fit(pane, &context);
        if (pane->ops->marks_trail)
            look_along_trail(scene);
    }
}

struct counted *browser_snapshot(struct browser *browser)
{
    update_scene(browser);
    return scene_snapshot(&browser->scene);
}

void browser_go_back(struct browser *browser, const struct counted *snapshot)
{
    scene_go_back(&browser->scene, snapshot);
    layout_panes(browser);
}

static void cancel(struct browser *browser)
{
    assert(browser->fallback);
    browser_go_back(browser, browser->fallback);
    browser->is_cancelled = false;
    prompt_abandon(&browser->prompt);
    trial_keep(browser);
    browser->parser = (struct key_parser){0};
    browser->effect = EFFECT_NONE;
    buffer_cut(&browser->message, 0);
}

static bool is_given_up(struct browser *browser)
{
    return !progress_report(&browser->query_progress, NULL, 1);
}

void browser_finish(struct browser *browser)
{
    /* It scrolls key by key, so that where it ends up does not depend on how fast they came. */
    browser_ready(browser, PANE_FLAT);
    /* What is typed after a key with an effect may be for the editor or the shell, so it is left unread. */
    if (browser->effect == EFFECT_NONE ? is_given_up(browser) : browser->is_cancelled)
        cancel(browser);
}

/* Cancelling must end on something that can be drawn. There is work in that only if the screen's size has
 * changed. */
static void cancel_update(struct browser *browser)
{
    const struct progress *progress = browser->progress;
    cancel(browser);
    browser->progress = NULL;
    update_scene(browser);
    browser->progress = progress;
}

bool browser_update(struct browser *browser)
{
    if (!browser->fallback)
        browser_select(browser, browser_function(browser));
    update_scene(browser);
    prompt_update(browser);
    if (is_given_up(browser)) {
        if (!browser->fallback)
            return false;
        cancel_update(browser);
    }
    /* What a search has done so far goes when its prompt does. */
    struct counted *origin = browser->prompt.origin;
    counted_replace(&browser->fallback, origin ? counted_hold(origin) : scene_snapshot(&browser->scene));
    return true;
}

void browser_update_whole(struct browser *browser)
{
    const struct progress *progress = browser->progress;
    browser->progress = NULL;
    browser_update(browser);
    browser->progress = progress;
}
