#include "tui/browser/prompt.h"

#include "core/text/name_parts.h"
#include "core/text/name_syntax.h"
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

void prompt_abandon(struct prompt *prompt)
{
    prompt->question = NULL;
    counted_replace(&prompt->origin, NULL);
}

void prompt_close(struct browser *browser, bool accepted)
{
    struct prompt *prompt = &browser->prompt;
    const struct question *question = prompt->question;
    /* The action may open another prompt, and so reuse the editor. */
    char *answer = alloc_string(buffer_string(&prompt->editor.text));
    prompt->question = NULL;
    if (accepted && !question->is_one_key)
        line_history_add(&browser->answers[question->action], answer);
    if (question->closed)
        question->closed(browser, accepted);
    else if (accepted && *answer)
        browser_act(browser, (struct request){.action = question->action, .argument = answer});
    free(answer);
    if (!prompt_is_open(prompt))
        prompt_abandon(prompt);
}

/* A search goes on with the next word of the name that it has found. Any other text gets the function's own
 * name. */
static void take_word(struct browser *browser)
{
    const uint32_t function = browser_function(browser);
    if (function == NO_ID)
        return;
    const struct text name = text_of(profile_function(browser->scene.view->profile, function)->name),
                      own = name_parse(name).own;
    struct finder typed = finder_of_literal(buffer_text(&browser->prompt.editor.text));
    struct text found;
    if (browser->prompt.question->changed &&
        (finder_find(&typed, own, &found) || finder_find(&typed, name, &found))) {
        const char *end = found.start + found.length;
        while (*end && !is_in_name_word(*end))
            end++;
        while (is_in_name_word(*end))
            end++;
        /* All in the name's own case, since one capital makes the case count. */
        prompt_set_text(browser, (struct text){found.start, (size_t)(end - found.start)});
    } else {
        prompt_paste(browser, own);
    }
    finder_free(&typed);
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
    } else if (action == ACTION_TAKE_WORD && !question->is_one_key) {
        take_word(browser);
    } else if (action == ACTION_CANCEL || action == ACTION_INTERRUPT || action == ACTION_HALT ||
               (action == ACTION_DELETE_LEFT && prompt->editor.text.length == 0)) {
        prompt_close(browser, false);
    } else if (action == ACTION_SUSPEND || action == ACTION_QUIT) {
        browser->effect = action == ACTION_QUIT ? EFFECT_QUIT : EFFECT_SUSPEND;
    } else if (!question->is_one_key &&
               line_editor_act(&prompt->editor, action, &browser->answers[question->action])) {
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

void prompt_update(struct browser *browser)
{
    struct prompt *prompt = &browser->prompt;
    if (!prompt_is_open(prompt) || prompt->has_remark || browser->is_cancelled)
        return;
    buffer_cut(&prompt->remark, 0);
    if (prompt->question->describe)
        prompt->question->describe(browser, &prompt->remark);
    prompt->has_remark = true;
}

static struct buffer copy_of(const struct buffer *buffer)
{
    struct buffer copy = {0};
    buffer_add(&copy, buffer_text(buffer));
    return copy;
}

struct prompt prompt_copy(const struct prompt *prompt)
{
    struct prompt copy = *prompt;
    copy.editor.text = copy_of(&prompt->editor.text);
    copy.editor.cut = copy_of(&prompt->editor.cut);
    copy.editor.draft = copy_of(&prompt->editor.draft);
    counted_hold(copy.origin);
    copy.subject = copy_of(&prompt->subject);
    copy.remark = copy_of(&prompt->remark);
    copy.stem = copy_of(&prompt->stem);
    return copy;
}

void prompt_free(struct prompt *prompt)
{
    line_editor_free(&prompt->editor);
    counted_drop(prompt->origin);
    buffer_free(&prompt->subject);
    buffer_free(&prompt->remark);
    buffer_free(&prompt->stem);
}
