/* Which keys do what. The built-in maps are written in the config file's own syntax:
 *     bind [CONTEXT] KEY... ACTION
 *     unbind [CONTEXT] KEY... */
#ifndef NCPROF_KEYMAPS_KEYMAP_H
#define NCPROF_KEYMAPS_KEYMAP_H

#include "core/base/error.h"
#include "keymaps/actions.h"
#include "keymaps/keys.h"

/* A pane's context falls back on the keys for everywhere, and that of a search on the prompt's. */
enum context {
    CONTEXT_EVERYWHERE,
    CONTEXT_TREE,
    CONTEXT_FLAME,
    CONTEXT_TIMELINE,
    CONTEXT_HELP,
    CONTEXT_PROMPT,
    CONTEXT_SEARCH,
    CONTEXTS
};

static inline bool context_is_prompt(enum context context)
{
    return context == CONTEXT_PROMPT || context == CONTEXT_SEARCH;
}

struct binding {
    enum context context;
    struct sequence sequence;
    enum action action;
};

struct keymap {
    const char *name;
    ARRAY(struct binding) bindings;
};

/* "vi" or "emacs". Returns false for any other name. */
bool keymap_init(struct keymap *keymap, struct text name);
void keymap_free(struct keymap *keymap);

/* Carries out a bind or unbind line. A binding replaces those that it would hide, or be hidden by. */
bool keymap_apply(struct keymap *keymap, struct text line, struct error *error);

/* The binding that the keys complete or, failing that, begin; NULL if there is none. */
const struct binding *keymap_find(const struct keymap *keymap, enum context context,
                                  const struct sequence *keys);

/* Adds the first key that does the action in that context. Returns false if none does. */
bool keymap_hint(const struct keymap *keymap, enum context context, enum action action, struct buffer *to);

/* Adds the first key that does the action in every pane or, if none does, the name that runs it as a command.
 */
void keymap_hint_or_name(const struct keymap *keymap, enum action action, struct buffer *to);

/* Adds every key for the action, with commas between, but for those that only the help has. */
void keymap_list_keys(const struct keymap *keymap, enum action action, struct buffer *to);

/* The config file's word for a context; empty for everywhere. */
const char *context_name(enum context context);

#endif
