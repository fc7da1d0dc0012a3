#include "tui/browser/trial.h"

#include "tui/browser/browser.h"

static bool can_take_back(const struct browser *browser)
{
    struct typist typist = browser->typist;
    struct request request;
    struct sequence unbound;
    const enum context context = browser_context(browser);
    const enum typed typed =
        typist_press(&typist, browser->settings->keymap, context, PRESS_ESCAPE, &request, &unbound);
    if (typed == TYPED_REQUEST)
        return request.action == ACTION_CANCEL;
    /* Keys that mean nothing at a prompt may accept it. */
    return typed == TYPED_PENDING || context != CONTEXT_PROMPT;
}

void trial_start(struct browser *browser)
{
    trial_keep(browser);
    if (!can_take_back(browser))
        return;
    const struct pane *pane = browser_pane(browser);
    browser->trial = (struct trial){
        .is_open = true,
        .typist = browser->typist,
        .question = browser->prompt.question,
        .place = pane_save(pane),
        .flat_list = pane_ready(browser->panes[PANE_FLAT])->list,
        .shows_matches = browser->shows_matches,
        .has_failed = browser->prompt.has_failed,
        .completions = browser->prompt.completions,
    };
    buffer_set(&browser->trial.narrowing, buffer_text(&pane->narrowing.text));
    browser_press(browser, PRESS_ESCAPE);
}

bool trial_keep(struct browser *browser)
{
    struct trial *trial = &browser->trial;
    const bool was_open = trial->is_open;
    place_free(&trial->place);
    buffer_free(&trial->narrowing);
    *trial = (struct trial){0};
    return was_open;
}

static void go_back_to_place(struct browser *browser, const struct trial *trial)
{
    if (browser->selected != trial->place.selected)
        browser_select(browser, trial->place.selected);
    pane_restore(browser_pane(browser), &trial->place);
    pane_ready(browser->panes[PANE_FLAT])->list = trial->flat_list;
}

bool trial_take_back(struct browser *browser)
{
    const struct trial *trial = &browser->trial;
    if (!trial->is_open)
        return false;
    struct pane *pane = browser->panes[trial->place.pane];
    if (browser->focus != trial->place.pane)
        browser_focus(browser, trial->place.pane);
    if (trial->question && !prompt_is_open(&browser->prompt)) {
        prompt_reopen(browser, trial->question);
        go_back_to_place(browser, trial);
    } else if (pane->narrowing.text.length != trial->narrowing.length) {
        pane_narrow(pane, buffer_text(&trial->narrowing));
        go_back_to_place(browser, trial);
    }
    browser->typist = trial->typist;
    browser->shows_matches = trial->shows_matches;
    browser->prompt.has_failed = trial->has_failed;
    browser->prompt.completions = trial->completions;
    buffer_cut(&browser->message, 0);
    return trial_keep(browser);
}
