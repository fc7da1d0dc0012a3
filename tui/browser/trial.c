#include "tui/browser/trial.h"

#include "tui/browser/browser.h"

static bool can_take_back(const struct browser *browser)
{
    struct key_parser parser = browser->parser;
    struct request request;
    struct sequence unbound;
    const enum context context = browser_context(browser);
    const enum typed typed =
        key_parser_press(&parser, browser->settings->keymap, context, PRESS_ESCAPE, &request, &unbound);
    if (typed == TYPED_REQUEST)
        return request.action == ACTION_CANCEL;
    /* Keys that mean nothing at a prompt may accept it. */
    return typed == TYPED_PENDING || !context_is_prompt(context);
}

void trial_start(struct browser *browser)
{
    trial_keep(browser);
    if (!can_take_back(browser))
        return;
    browser->trial =
        (struct trial){scene_snapshot(&browser->scene), prompt_copy(&browser->prompt), browser->parser};
    browser_press(browser, PRESS_ESCAPE);
}

bool trial_keep(struct browser *browser)
{
    struct trial *trial = &browser->trial;
    const bool was_open = trial->scene != NULL;
    counted_drop(trial->scene);
    prompt_free(&trial->prompt);
    *trial = (struct trial){0};
    return was_open;
}

bool trial_take_back(struct browser *browser)
{
    const struct trial *trial = &browser->trial;
    if (!trial->scene)
        return false;
    browser_go_back(browser, trial->scene);
    prompt_free(&browser->prompt);
    browser->prompt = prompt_copy(&trial->prompt);
    browser->parser = trial->parser;
    buffer_cut(&browser->message, 0);
    return trial_keep(browser);
}
