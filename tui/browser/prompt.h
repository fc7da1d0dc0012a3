/* The prompt on the last row. It asks for one action's argument, and then runs the action with it. */
#ifndef NCPROF_TUI_BROWSER_PROMPT_H
#define NCPROF_TUI_BROWSER_PROMPT_H

#include "core/base/counted.h"
#include "keymaps/key_parser.h"
#include "tui/widgets/line_editor.h"

struct browser;

struct question {
    const char *label; /* NULL for the key that asks it */
    enum action action;
    const char *closers; /* characters that accept, as Enter does */
    bool is_one_key;     /* any key answers it */

    /* For those that act as the user types. Any may be NULL. */
    void (*changed)(struct browser *browser);
    void (*closed)(struct browser *browser, bool accepted); /* in place of running the action */
    bool (*act)(struct browser *browser, struct request request);
    void (*describe)(struct browser *browser, struct buffer *to);
};

struct prompt {
    const struct question *question; /* NULL while it is closed */
    struct line_editor editor;
    struct counted *origin; /* for a question that acts as the user types: a snapshot from before it */
    bool has_failed;
    struct buffer subject; /* what a question of yes or no is about */

    struct buffer remark; /* shown after the text; the question's description of it */
    bool has_remark;
    struct buffer stem; /* what completion is going round the endings of */
    uint32_t completions;
};

static inline bool prompt_is_open(const struct prompt *prompt)
{
    return prompt->question != NULL;
}

void prompt_open(struct browser *browser, const struct question *question, const char *text);
void prompt_close(struct browser *browser, bool accepted);
void prompt_set_text(struct browser *browser, struct text text);
void prompt_paste(struct browser *browser, struct text text);

/* Closes it, and tells no one. */
void prompt_abandon(struct prompt *prompt);

void prompt_act(struct browser *browser, struct request request);

/* Takes keys that are bound to nothing at the prompt. Returns true if they end it and are for the panes, as
 * a move does in the middle of a search. */
bool prompt_take_keys(struct browser *browser, const struct sequence *keys);

/* Works out the remark, which is left until it is about to be seen. */
void prompt_update(struct browser *browser);

struct prompt prompt_copy(const struct prompt *prompt);
void prompt_free(struct prompt *prompt);

#endif
