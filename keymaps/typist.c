#include "keymaps/typist.h"

enum { LARGEST_COUNT = 2000000000, DEFAULT_COUNT = 4 };

static bool take_digit(struct typist *typist, uint32_t key)
{
    if (typist->keys.length || key < '0' || key > '9' || (key == '0' && typist->count == 0))
        return false;
    const uint64_t count = (typist->count_is_default ? 0 : (uint64_t)typist->count * 10) + (key - '0');
    *typist = (struct typist){.count = (uint32_t)MIN_OF(count, LARGEST_COUNT)};
    return true;
}

enum typed typist_press(struct typist *typist, const struct keymap *keymap, enum context context,
                        uint32_t key, struct request *request, struct sequence *unbound)
{
    key = key_normalised(key);
    if (context != CONTEXT_PROMPT && take_digit(typist, key))
        return TYPED_PENDING;
    /* A slip in a number should not send the user back through the history. */
    if (key == PRESS_BACKSPACE && typist->count && typist->keys.length == 0) {
        typist->count /= 10;
        return TYPED_PENDING;
    }
    typist->keys.keys[typist->keys.length++] = key;
    const struct binding *binding = keymap_find(keymap, context, &typist->keys);
    if (binding && binding->sequence.length > typist->keys.length)
        return TYPED_PENDING;
    const struct typist done = *typist;
    *typist = (struct typist){0};
    if (!binding) {
        *unbound = done.keys;
        return TYPED_UNBOUND;
    }
    if (binding->action == ACTION_COUNT) {
        typist->count = (uint32_t)MIN_OF((uint64_t)MAX_OF(done.count, 1) * DEFAULT_COUNT, LARGEST_COUNT);
        typist->count_is_default = true;
        return TYPED_PENDING;
    }
    *request = (struct request){binding->action, done.count, NULL, done.keys.length == 1};
    return TYPED_REQUEST;
}

void typist_describe(const struct typist *typist, struct buffer *to)
{
    if (typist->count)
        buffer_printf(to, "%u%s", (unsigned)typist->count, typist->keys.length ? " " : "");
    sequence_describe(to, &typist->keys);
}
