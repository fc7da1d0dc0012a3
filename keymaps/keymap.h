/* Which keys do what. The built-in maps are written in the config file's own syntax:
 *     bind [tree|flame|prompt] KEY... ACTION
 *     unbind [tree|flame|prompt] KEY... */
#ifndef NCPROF_KEYMAPS_KEYMAP_H
#define NCPROF_KEYMAPS_KEYMAP_H

#include "core/base/error.h"
#include "keymaps/actions.h"
#include "keymaps/keys.h"

/* The tree and the flame graph fall back on the keys for everywhere. The prompt does not. */
enum context { CONTEXT_EVERYWHERE, CONTEXT_TREE, CONTEXT_FLAME, CONTEXT_PROMPT, CONTEXTS };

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

/* Adds every key for the action, with commas between. */
void keymap_list_keys(const struct keymap *keymap, enum action action, struct buffer *to);

/* The config file's word for a context; empty for everywhere. */
const char *context_name(enum context context);

#endif
