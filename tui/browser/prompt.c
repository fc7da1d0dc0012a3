#include "tui/browser/prompt.h"

#include "core/text/utf8.h"
#include "tui/browser/browser.h"

static void text_changed(struct browser *browser)
{
    browser->prompt.has_remark = false;
    if (browser->prompt.question->changed)
        browser->prompt.question->changed(browser);
}

void prompt_open(struct browser *browser, const struct question *question, const char *text)
{
    struct prompt *prompt = &browser->prompt;
    prompt->question = question;
    prompt->has_remark = prompt->has_failed = false;
    prompt->completions = 0;
    line_editor_set(&prompt->editor, text_of(text));
}

void prompt_set_text(struct browser *browser, struct text text)
{
    line_editor_set(&browser->prompt.editor, text);
    text_changed(browser);
}

void prompt_paste(struct browser *browser, struct text text)
{
    struct prompt *prompt = &browser->prompt;
    if (prompt->question->is_one_key)
        return;
    while (text.length)
        line_editor_insert(&prompt->editor, scan_character(&text));
    prompt->completions = 0;
    text_changed(browser);
}

void prompt_reopen(struct browser *browser, const struct question *question)
{
    browser->prompt.question = question;
    text_changed(browser);
}

void prompt_close(struct browser *browser, bool accepted)
{
    struct prompt *prompt = &browser->prompt;
    const struct question *question = prompt->question;
    /* The action may open another prompt, and so reuse the editor. */
    char *answer = alloc_string(buffer_string(&prompt->editor.text));
    prompt->question = NULL;
    if (accepted && !question->is_one_key)
        line_history_add(&prompt->histories[question->action], answer);
    if (question->closed)
        question->closed(browser, accepted);
    else if (accepted && *answer)
        browser_act(browser, (struct request){.action = question->action, .argument = answer});
    free(answer);
}

void prompt_act(struct browser *browser, struct request request)
{
    struct prompt *prompt = &browser->prompt;
    const struct question *question = prompt->question;
    const enum action action = request.action;
    if (action != ACTION_COMPLETE)
        prompt->completions = 0;
    if (question->act && question->act(browser, request))
        return;
    if (action == ACTION_ACCEPT) {
        prompt_close(browser, true);
    } else if (action == ACTION_CANCEL || action == ACTION_INTERRUPT ||
               (action == ACTION_DELETE_LEFT && prompt->editor.text.length == 0)) {
        prompt_close(browser, false);
    } else if (action == ACTION_SUSPEND || action == ACTION_QUIT) {
        browser->effect = action == ACTION_QUIT ? EFFECT_QUIT : EFFECT_SUSPEND;
    } else if (!question->is_one_key &&
               line_editor_act(&prompt->editor, action, &prompt->histories[question->action]) &&
               (action < ACTION_CHAR_LEFT || action > ACTION_LINE_END)) {
        text_changed(browser);
    }
}

bool prompt_take_keys(struct browser *browser, const struct sequence *keys)
{
    struct prompt *prompt = &browser->prompt;
    const struct question *question = prompt->question;
    const uint32_t key = keys->keys[0];
    prompt->completions = 0;
    if (keys->length > 1 || !key_is_text(key)) {
        if (question->changed)
            prompt_close(browser, true);
        return question->changed != NULL;
    }
    const bool closes = question->closers && key < 0x80 && strchr(question->closers, (int)key);
    if (!closes)
        line_editor_insert(&prompt->editor, key);
    if (closes || question->is_one_key)
        prompt_close(browser, true);
    else
        text_changed(browser);
    return false;
}

struct text prompt_remark(struct browser *browser)
{
    struct prompt *prompt = &browser->prompt;
    if (!prompt->has_remark) {
        buffer_cut(&prompt->remark, 0);
        if (prompt->question->describe)
            prompt->question->describe(browser, &prompt->remark);
        prompt->has_remark = true;
    }
    return buffer_text(&prompt->remark);
}

void prompt_free(struct prompt *prompt)
{
    line_editor_free(&prompt->editor);
    for (int i = 0; i < ACTIONS; i++)
        line_history_free(&prompt->histories[i]);
    place_free(&prompt->origin);
    buffer_free(&prompt->earlier);
    buffer_free(&prompt->remark);
    buffer_free(&prompt->stem);
}
