#include "keymaps/keys.h"

#include <ctype.h>

#include "core/text/utf8.h"

static const struct {
    const char *name;
    uint32_t key;
} named_keys[] = {
    {"Enter", PRESS_ENTER},    {"Tab", PRESS_TAB},     {"S-Tab", PRESS_BACK_TAB},
    {"Esc", PRESS_ESCAPE},     {"Space", ' '},         {"Backspace", PRESS_BACKSPACE},
    {"Delete", PRESS_DELETE},  {"Up", PRESS_UP},       {"Down", PRESS_DOWN},
    {"Left", PRESS_LEFT},      {"Right", PRESS_RIGHT}, {"PgUp", PRESS_PAGE_UP},
    {"PgDn", PRESS_PAGE_DOWN}, {"Home", PRESS_HOME},   {"End", PRESS_END},
    {"F1", PRESS_F1},          {"F2", PRESS_F1 + 1},   {"F3", PRESS_F1 + 2},
    {"F4", PRESS_F1 + 3},      {"F5", PRESS_F1 + 4},   {"F6", PRESS_F1 + 5},
    {"F7", PRESS_F1 + 6},      {"F8", PRESS_F1 + 7},   {"F9", PRESS_F1 + 8},
    {"F10", PRESS_F1 + 9},     {"F11", PRESS_F1 + 10}, {"F12", PRESS_F12},
};

uint32_t key_normalised(uint32_t key)
{
    return key == '\n' ? PRESS_ENTER : key;
}

static bool add_key(struct sequence *sequence, uint32_t key)
{
    if (sequence->length == LONGEST_SEQUENCE)
        return false;
    sequence->keys[sequence->length++] = key_normalised(key);
    return true;
}

static bool add_control(struct sequence *sequence, char character)
{
    const int letter = toupper((unsigned char)character);
    return letter >= '@' && letter <= '_' && add_key(sequence, (uint32_t)CONTROL(letter));
}

bool sequence_add_named(struct sequence *sequence, struct text word)
{
    if (word.length == strlen("C-M-x") && text_starts(word, "C-M-"))
        return add_key(sequence, PRESS_ESCAPE) && add_control(sequence, word.start[word.length - 1]);
    if (word.length > 2 && text_starts(word, "M-")) {
        word = text_from(word, 2);
        if (!add_key(sequence, PRESS_ESCAPE))
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (text_is(word, named_keys[i].name))
            return add_key(sequence, named_keys[i].key);
    if (word.length == strlen("C-x") && text_starts(word, "C-"))
        return add_control(sequence, word.start[word.length - 1]);
    /* Up to two plain characters, as in vi's gg. Any more would let a misspelt name pass. */
    for (int count = 0; count < 2 && word.length && !text_is(word, "C-") && !text_is(word, "M-"); count++) {
        const uint32_t key = scan_character(&word);
        if (!key_is_text(key) || !add_key(sequence, key))
            return false;
    }
    return word.length == 0;
}

static const char *name_of(uint32_t key)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (named_keys[i].key == key)
            return named_keys[i].name;
    return NULL;
}

static bool is_plain(uint32_t key)
{
    return key_is_text(key) && !name_of(key);
}

void sequence_describe(struct buffer *to, const struct sequence *sequence)
{
    const bool is_word = sequence->length == 2 && is_plain(sequence->keys[0]) && is_plain(sequence->keys[1]);
    for (size_t i = 0; i < sequence->length; i++) {
        buffer_add_string(to, i > 0 && !is_word ? " " : "");
        const bool has_meta = sequence->keys[i] == PRESS_ESCAPE && i + 1 < sequence->length &&
                              sequence->keys[i + 1] != PRESS_ESCAPE;
        i += has_meta;
        const uint32_t key = sequence->keys[i];
        const char *meta = has_meta ? "M-" : "";
        if (key < ' ' && !name_of(key)) {
            buffer_printf(to, "C-%s%c", meta, tolower((int)key + '@'));
        } else if (name_of(key)) {
            buffer_printf(to, "%s%s", meta, name_of(key));
        } else {
            buffer_add_string(to, meta);
            buffer_add_character(to, key);
        }
    }
}

bool sequence_starts(const struct sequence *sequence, const struct sequence *prefix)
{
    return prefix->length <= sequence->length &&
           memcmp(sequence->keys, prefix->keys, prefix->length * sizeof *prefix->keys) == 0;
}
