#include "keymaps/keymap.h"

#include "core/base/scan.h"
#include "keymaps/builtin.h"

const char *context_name(enum context context)
{
    static const char *const names[CONTEXTS] = {
        [CONTEXT_EVERYWHERE] = "",       [CONTEXT_TREE] = "tree", [CONTEXT_FLAME] = "flame",
        [CONTEXT_TIMELINE] = "timeline", [CONTEXT_HELP] = "help", [CONTEXT_PROMPT] = "prompt",
        [CONTEXT_SEARCH] = "search"};
    return names[context];
}

static enum context scan_context(struct text *line)
{
    struct text rest = *line;
    const struct text word = scan_word(&rest);
    for (enum context context = 0; context < CONTEXTS; context++) {
        if (context != CONTEXT_EVERYWHERE && text_is(word, context_name(context))) {
            *line = rest;
            return context;
        }
    }
    return CONTEXT_EVERYWHERE;
}

/* A binding for the prompt holds at every prompt, and one for everywhere in the help too. */
static bool is_overruled(enum context old, enum context context)
{
    return old == context || (old == CONTEXT_SEARCH && context == CONTEXT_PROMPT) ||
           (old == CONTEXT_HELP && context == CONTEXT_EVERYWHERE);
}

static void remove_clashes(struct keymap *keymap, const struct binding *binding)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < keymap->bindings.count; i++) {
        const struct binding *old = &keymap->bindings.items[i];
        if (!is_overruled(old->context, binding->context) ||
            !(sequence_starts(&old->sequence, &binding->sequence) ||
              sequence_starts(&binding->sequence, &old->sequence)))
            keymap->bindings.items[kept++] = *old;
    }
    keymap->bindings.count = kept;
}

static bool scan_keys(struct text line, struct binding *binding, struct error *error)
{
    if (line.length == 0)
        return error_set(error, "a key is missing");
    while (line.length) {
        const struct text word = scan_word(&line);
        if (sequence_add_named(&binding->sequence, word))
            continue;
        if (binding->sequence.length == LONGEST_SEQUENCE)
            return error_set(error, "more than %d keys in a row", LONGEST_SEQUENCE);
        return error_set(error, "'%.*s' is not a key; keys look like j, gg, C-x, M-x, Enter or PgDn",
                         TEXT_ARGS(word));
    }
    const uint32_t first = binding->sequence.keys[0];
    if (first >= '1' && first <= '9' && !context_is_prompt(binding->context))
        return error_set(error, "digits cannot be bound, since they type a count or an index");
    return true;
}

bool keymap_apply(struct keymap *keymap, struct text line, struct error *error)
{
    const struct text verb = scan_word(&line);
    const bool binds = text_is(verb, "bind");
    if (!binds && !text_is(verb, "unbind"))
        return error_set(error, "'%.*s' is not a setting; there are keymap, bind, unbind, mouse and mine",
                         TEXT_ARGS(verb));
    struct binding binding = {.context = scan_context(&line)};
    if (binds) {
        const struct text name = scan_last_word(&line);
        binding.action = action_named(name);
        if (line.length == 0)
            return error_set(error, "bind needs a key and an action");
        if (binding.action == ACTION_NONE)
            return error_set(error, "'%.*s' is not an action; the help screen lists them", TEXT_ARGS(name));
        if (action_is_for_prompt(binding.action) && !context_is_prompt(binding.context))
            return error_set(error, "%.*s works only at the prompt: write 'bind prompt ...'",
                             TEXT_ARGS(name));
    }
    if (!scan_keys(line, &binding, error))
        return false;
    remove_clashes(keymap, &binding);
    if (binds)
        array_push(&keymap->bindings, binding);
    return true;
}

static void apply_lines(struct keymap *keymap, const char *lines)
{
    struct text rest = text_of(lines);
    struct error error = {0};
    for (struct text line; scan_until(&rest, "\n", &line);)
        keymap_apply(keymap, line, &error);
}

bool keymap_init(struct keymap *keymap, struct text name)
{
    *keymap = (struct keymap){0};
    for (const struct builtin_map *map = builtin_maps; map->name; map++) {
        if (text_is(name, map->name)) {
            keymap->name = map->name;
            apply_lines(keymap, shared_bindings);
            apply_lines(keymap, map->bindings);
            apply_lines(keymap, spare_bindings);
        }
    }
    return keymap->name != NULL;
}

void keymap_free(struct keymap *keymap)
{
    free(keymap->bindings.items);
    *keymap = (struct keymap){0};
}

static const struct binding *find_in(const struct keymap *keymap, enum context context,
                                     const struct sequence *keys)
{
    for (uint32_t i = 0; i < keymap->bindings.count; i++)
        if (keymap->bindings.items[i].context == context &&
            sequence_starts(&keymap->bindings.items[i].sequence, keys))
            return &keymap->bindings.items[i];
    return NULL;
}

const struct binding *keymap_find(const struct keymap *keymap, enum context context,
                                  const struct sequence *keys)
{
    const struct binding *own = find_in(keymap, context, keys);
    return own ? own
               : find_in(keymap, context_is_prompt(context) ? CONTEXT_PROMPT : CONTEXT_EVERYWHERE, keys);
}

bool keymap_hint(const struct keymap *keymap, enum context context, enum action action, struct buffer *to)
{
    for (uint32_t i = 0; i < keymap->bindings.count; i++) {
        const struct binding *binding = &keymap->bindings.items[i];
        if (binding->action == action && keymap_find(keymap, context, &binding->sequence) == binding) {
            sequence_describe(to, &binding->sequence);
            return true;
        }
    }
    return false;
}

void keymap_hint_or_name(const struct keymap *keymap, enum action action, struct buffer *to)
{
    if (!keymap_hint(keymap, CONTEXT_EVERYWHERE, action, to))
        buffer_add_string(to, action_table[action].name);
}

/* Whether an earlier binding, in another context, has the same keys for it, so that they are listed already.
 */
static bool is_repeat(const struct keymap *keymap, const struct binding *binding)
{
    for (const struct binding *other = keymap->bindings.items; other < binding; other++)
        if (other->action == binding->action && sequence_starts(&other->sequence, &binding->sequence))
            return true;
    return false;
}

void keymap_list_keys(const struct keymap *keymap, enum action action, struct buffer *to)
{
    const size_t start = to->length;
    for (uint32_t i = 0; i < keymap->bindings.count; i++) {
        const struct binding *binding = &keymap->bindings.items[i];
        if (binding->action == action && binding->context != CONTEXT_HELP && !is_repeat(keymap, binding)) {
            buffer_add_string(to, to->length > start ? ", " : "");
            sequence_describe(to, &binding->sequence);
        }
    }
}
