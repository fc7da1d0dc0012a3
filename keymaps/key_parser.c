#include "keymaps/key_parser.h"

enum { LARGEST_COUNT = 2000000000, DEFAULT_COUNT = 4 };

static bool take_digit(struct key_parser *parser, uint32_t key)
{
    if (parser->keys.length || key < '0' || key > '9' || (key == '0' && parser->count == 0))
        return false;
    const uint64_t count = (parser->count_is_default ? 0 : (uint64_t)parser->count * 10) + (key - '0');
    *parser = (struct key_parser){.count = (uint32_t)MIN_OF(count, LARGEST_COUNT)};
    return true;
}

/* Whether the key would go on from those that are pending to some binding. */
static bool is_bound(const struct key_parser *parser, const struct keymap *keymap, enum context context,
                     uint32_t key)
{
    struct sequence keys = parser->keys;
    keys.keys[keys.length++] = key;
    return keymap_find(keymap, context, &keys) != NULL;
}

enum typed key_parser_press(struct key_parser *parser, const struct keymap *keymap, enum context context,
                            uint32_t key, struct request *request, struct sequence *unbound)
{
    key = key_normalised(key);
    /* Some terminals send this for Backspace, whatever they say that their erase key is. */
    if (key == CONTROL('h') && !is_bound(parser, keymap, context, key))
        key = PRESS_BACKSPACE;
    /* M-5 is a count, as 5 is. */
    const bool has_meta = parser->keys.length == 1 && parser->keys.keys[0] == PRESS_ESCAPE;
    if (has_meta && key >= '0' && key <= '9' && !context_is_prompt(context) &&
        !is_bound(parser, keymap, context, key))
        parser->keys.length = 0;
    if (!context_is_prompt(context) && take_digit(parser, key))
        return TYPED_PENDING;
    /* A slip in a number should not send the user back through the history. */
    if (key == PRESS_BACKSPACE && parser->count && parser->keys.length == 0) {
        parser->count /= 10;
        return TYPED_PENDING;
    }
    parser->keys.keys[parser->keys.length++] = key;
    const struct binding *binding = keymap_find(keymap, context, &parser->keys);
    if (binding && binding->sequence.length > parser->keys.length)
        return TYPED_PENDING;
    const struct key_parser done = *parser;
    *parser = (struct key_parser){0};
    if (!binding) {
        *unbound = done.keys;
        return TYPED_UNBOUND;
    }
    if (binding->action == ACTION_COUNT) {
        parser->count = (uint32_t)MIN_OF((uint64_t)MAX_OF(done.count, 1) * DEFAULT_COUNT, LARGEST_COUNT);
        parser->count_is_default = true;
        return TYPED_PENDING;
    }
    *request = (struct request){binding->action, done.count, NULL, done.keys.length == 1};
    return TYPED_REQUEST;
}

void key_parser_describe(const struct key_parser *parser, struct buffer *to)
{
    if (parser->count)
        buffer_printf(to, "%u%s", (unsigned)parser->count, parser->keys.length ? " " : "");
    sequence_describe(to, &parser->keys);
}
