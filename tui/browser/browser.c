#include "tui/browser/browser.h"

#include "tui/browser/layout.h"

static const struct pane_ops *const pane_kinds[PANES] = {
    &flat_pane, &calls_pane, &stacks_pane, &flame_pane, &source_pane, &summary_pane, &labels_pane, &help_pane,
};

struct browser *browser_new(struct view *view, const struct settings *settings)
{
    struct browser *browser = alloc(1, sizeof *browser);
    *browser = (struct browser){
        .settings = settings, .view = view, .selected = NO_ID, .lower = PANE_CALLS, .third = PANE_STACKS};
    for (int i = 0; i < PANES; i++)
        browser->panes[i] = pane_new(pane_kinds[i], browser);
    browser_select(browser, browser_function(browser));
    const struct profile *profile = view->profile;
    if (profile->notes.count)
        browser_complain(browser, "%s", profile->notes.items[0]);
    return browser;
}

void browser_free(struct browser *browser)
{
    for (int i = 0; i < PANES; i++)
        pane_free(browser->panes[i]);
    trail_free(&browser->trail);
    drill_free(&browser->drill);
    history_free(&browser->history);
    search_free(&browser->search);
    prompt_free(&browser->prompt);
    trial_keep(browser);
    consent_free(&browser->consent);
    buffer_free(&browser->message);
    buffer_free(&browser->effect_text);
    view_free(browser->view);
    free(browser);
}

enum context browser_context(const struct browser *browser)
{
    return prompt_is_open(&browser->prompt) ? CONTEXT_PROMPT : browser->panes[browser->focus]->ops->context;
}

/* Returns whether the prompt had no use for the keys and has closed, leaving them to the panes. */
static bool press_one(struct browser *browser, uint32_t key, struct sequence *unbound)
{
    const bool at_prompt = prompt_is_open(&browser->prompt);
    const enum context context = browser_context(browser);
    struct request request;
    const enum typed typed =
        typist_press(&browser->typist, browser->settings->keymap, context, key, &request, unbound);
    if (typed == TYPED_REQUEST)
        (at_prompt ? prompt_act : browser_act)(browser, request);
    if (typed != TYPED_UNBOUND)
        return false;
    if (at_prompt)
        return prompt_take_keys(browser, unbound);
    const struct binding *last =
        keymap_find(browser->settings->keymap, context, &(struct sequence){{key}, 1});
    if (!last || last->action != ACTION_CANCEL) {
        sequence_describe(&browser->message, unbound);
        buffer_add_string(&browser->message, " does nothing here");
    }
    return false;
}

void browser_press(struct browser *browser, uint32_t key)
{
    buffer_cut(&browser->message, 0);
    browser->message_is_complaint = false;
    struct sequence unbound, ignored;
    if (press_one(browser, key, &unbound))
        for (size_t i = 0; i < unbound.length; i++)
            press_one(browser, unbound.keys[i], &ignored);
    /* It scrolls key by key, so that where it ends up does not depend on how fast they came. */
    pane_ready(browser->panes[PANE_FLAT]);
}

void browser_paste(struct browser *browser, struct text text)
{
    buffer_cut(&browser->message, 0);
    browser->typist = (struct typist){0};
    if (!prompt_is_open(&browser->prompt))
        browser_act(browser, (struct request){.action = ACTION_SEARCH});
    prompt_paste(browser, text);
}

void browser_select(struct browser *browser, uint32_t function)
{
    browser->selected = function;
    trail_start(&browser->trail, function);
}

void browser_focus(struct browser *browser, enum pane_id pane)
{
    if (!pane_covers_screen(browser->focus))
        browser->covered = browser->focus;
    browser->focus = pane;
    if (pane != PANE_FLAT && !pane_covers_screen(pane))
        browser->lower = pane;
    if (pane > PANE_CALLS && !pane_covers_screen(pane))
        browser->third = pane;
    layout_panes(browser);
    /* A selection that the flat pane does not list gives way to the row under its cursor. */
    if (pane == PANE_FLAT && browser_function(browser) != browser->selected)
        browser_select(browser, browser_function(browser));
}

struct pane *browser_pane(struct browser *browser)
{
    return pane_ready(browser->panes[browser->focus]);
}

uint32_t browser_function(struct browser *browser)
{
    return pane_function(browser_pane(browser));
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
