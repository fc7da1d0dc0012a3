/* Keys and their names. A key is a Unicode character or one of the values below. Terminals send Meta as Esc
 * and then the key, so M-x is simply that sequence. */
#ifndef NCPROF_KEYMAPS_KEYS_H
#define NCPROF_KEYMAPS_KEYS_H

#include "core/base/buffer.h"

#define CONTROL(letter) ((letter)&0x1f)

enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_DELETE,
    PRESS_BACK_TAB,
    PRESS_F1,
    PRESS_F12 = PRESS_F1 + 11,
};

enum { LONGEST_SEQUENCE = 6 };

struct sequence {
    uint32_t keys[LONGEST_SEQUENCE];
    size_t length;
};

/* Terminals send Enter as ^M or as ^J. */
uint32_t key_normalised(uint32_t key);

static inline bool key_is_text(uint32_t key)
{
    return key >= ' ' && key != PRESS_BACKSPACE && key < PRESS_UP;
}

/* Adds the keys that a word names: "j", "gg", "C-x", "M-<" or "PgDn". Returns false if it names none, or
 * too many. */
bool sequence_add_named(struct sequence *sequence, struct text word);

void sequence_describe(struct buffer *to, const struct sequence *sequence);
bool sequence_starts(const struct sequence *sequence, const struct sequence *prefix);

#endif
