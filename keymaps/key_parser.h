/* Turns keys, as they are typed, into requests: it gathers sequences and counts. */
#ifndef NCPROF_KEYMAPS_KEY_PARSER_H
#define NCPROF_KEYMAPS_KEY_PARSER_H

#include "keymaps/keymap.h"

struct request {
    enum action action;
    uint32_t count;       /* 0 if none was typed */
    const char *argument; /* from a prompt, or NULL */
    bool is_single_key;
};

/* A zeroed parser has nothing pending. */
struct key_parser {
    struct sequence keys;
    uint32_t count;
    bool count_is_default; /* it came from ACTION_COUNT, and a digit replaces it */
};

enum typed {
    TYPED_PENDING, /* more keys are needed */
    TYPED_REQUEST,
    TYPED_UNBOUND,
};

/* Fills in `request`, or else `unbound` with the keys that led nowhere. */
enum typed key_parser_press(struct key_parser *parser, const struct keymap *keymap, enum context context,
                            uint32_t key, struct request *request, struct sequence *unbound);

/* Adds what has been typed and not yet used, such as "12" or "C-x". */
void key_parser_describe(const struct key_parser *parser, struct buffer *to);

#endif
