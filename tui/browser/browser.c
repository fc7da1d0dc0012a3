#include "tui/browser/browser.h"

#include "core/present/mine.h"
#include "tui/browser/layout.h"

static bool report_progress(void *context, const char *doing, double fraction)
{
    struct browser *browser = context;
    if (!browser->is_cancelled)
        browser->is_cancelled = !progress_report(browser->progress, doing, fraction);
    return !browser->is_cancelled;
}

/* A finding, or else a caution, or else any. */
static const struct note *first_note(const struct profile *profile)
{
    static const enum note_kind kinds[] = {NOTE_FINDING, NOTE_CAUTION, NOTE_ASIDE};
    for (size_t nth = 0; nth < COUNT_OF(kinds); nth++)
        for (uint32_t i = 0; i < profile->notes.count; i++)
            if (profile->notes.items[i].kind == kinds[nth])
                return &profile->notes.items[i];
    return NULL;
}

void browser_greet(struct browser *browser)
{
    const struct view *view = browser->scene.view;
    const struct note *note = first_note(view->profile);
    buffer_cut(&browser->message, 0);
    if (view->unmatched != NO_ID)
        browser_complain_of_unmatched(browser, view);
    else if (note)
        browser_complain(browser, "%s", note->text);
    else if (view_shows_only_mine(view))
        browser_tell_mine(browser);
}

struct browser *browser_new(struct view *view, const struct settings *settings)
{
    struct browser *browser = alloc_zeroed(1, sizeof *browser);
    browser->settings = settings;
    browser->query_progress = (struct progress){report_progress, browser};
    view->progress = &browser->query_progress;
    scene_init(&browser->scene, view);
    browser_greet(browser);
    return browser;
}

void browser_free(struct browser *browser)
{
    scene_free(&browser->scene);
    counted_drop(browser->fallback);
    prompt_free(&browser->prompt);
    for (int i = 0; i < ACTIONS; i++)
        line_history_free(&browser->answers[i]);
    trial_keep(browser);
    consent_free(&browser->consent);
    buffer_free(&browser->message);
    buffer_free(&browser->effect_text);
    free(browser);
}

void browser_settle_selection(struct browser *browser)
{
    const struct scene *scene = &browser->scene;
    if (scene->selected != NO_ID && view_lists(scene->view, scene->selected))
        browser_select(browser, scene->selected);
    else
        browser_select(browser, pane_function(browser_ready(browser, PANE_FLAT)));
}

void browser_set_view(struct browser *browser, struct view *view)
{
    view->progress = &browser->query_progress;
    scene_set_view(&browser->scene, view);
    layout_panes(browser);
    browser_settle_selection(browser);
}

void browser_set_scaling(struct browser *browser, struct scaling scaling)
{
    scene_set_scaling(&browser->scene, scaling);
    layout_panes(browser);
    browser_settle_selection(browser);
}

void browser_select(struct browser *browser, uint32_t function)
{
    browser->scene.selected = function;
    trail_start(&browser->scene.trail, function);
}

bool browser_move_in_tree(struct browser *browser, uint32_t node)
{
    struct scene *scene = &browser->scene;
    if (node == NO_ID)
        return false;
    browser_select(browser, shared_tree_move(&scene->tree, node, scene->selected));
    return true;
}

void browser_follow_cursor(struct browser *browser, enum pane_id id)
{
    const struct pane *pane = browser->scene.panes[id];
    if (pane->tree)
        browser_move_in_tree(browser, pane->node);
    else
        browser_select(browser, pane->ops->selects ? pane_function(pane) : browser->scene.selected);
}

void browser_focus(struct browser *browser, enum pane_id id)
{
    struct scene *scene = &browser->scene;
    const struct pane_ops *ops = scene->panes[id]->ops;
    if (!pane_covers_screen(scene_pane(scene)))
        scene->covered = scene->focus;
    scene->focus = id;
    scene_show(scene, id);
    /* While one pane has the whole screen, the places are not the usual ones. */
    if (!scene->arrangement.is_zoomed && !pane_covers_screen(scene_pane(scene)))
        scene->arrangement.is_closed[layout_place(browser, id)] = false;
    layout_panes(browser);
    /* A selection that the pane does not list gives way to the row under its cursor. */
    if (ops->selects && browser_function(browser) != scene->selected)
        browser_follow_cursor(browser, id);
}

uint32_t browser_function(struct browser *browser)
{
    return pane_function(browser_pane(browser));
}

void browser_remember(struct browser *browser)
{
    browser_pane(browser);
    history_add(&browser->scene.history, scene_bookmark(&browser->scene));
}

PRINTF_LIKE(3, 0)
static void say(struct browser *browser, bool is_complaint, const char *format, va_list arguments)
{
    buffer_cut(&browser->message, 0);
    buffer_vprintf(&browser->message, format, arguments);
    browser->message_is_complaint = is_complaint;
}

void browser_tell(struct browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(browser, false, format, arguments);
    va_end(arguments);
}

void browser_complain(struct browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(browser, true, format, arguments);
    va_end(arguments);
}

void browser_complain_of_unmatched(struct browser *browser, const struct view *view)
{
    buffer_cut(&browser->message, 0);
    browser->message_is_complaint = view_describe_unmatched(view, &browser->message);
}

void browser_tell_mine(struct browser *browser)
{
    struct buffer mine = {0}, key = {0};
    const bool has_any = mine_describe(&mine, browser->scene.view);
    keymap_hint_or_name(browser->settings->keymap, ACTION_OWN, &key);
    if (has_any)
        browser_tell(browser, "yours: %s; %s adds or removes a package", buffer_string(&mine),
                     buffer_string(&key));
    else
        browser_complain(browser, "nothing here was taken to be yours; %s adds a package",
                         buffer_string(&key));
    buffer_free(&mine);
    buffer_free(&key);
}
