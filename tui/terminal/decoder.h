/* Turns the terminal's bytes into keys, clicks and pasted text. It has no clock: its caller says when a
 * silence has outlasted its patience.
 *
 * Esc is both a key and the start of other keys, and a network may hold back the rest of those:
 *
 *     Esc, 25 ms of silence          EVENT_LIKELY_ESCAPE, which can be shown but must be possible to undo
 *       then O D                     EVENT_KEY Left
 *       or x                         EVENT_KEY Esc, EVENT_KEY x
 *       or 600 ms of silence         EVENT_KEY Esc
 */
#ifndef NCPROF_TUI_TERMINAL_DECODER_H
#define NCPROF_TUI_TERMINAL_DECODER_H

#include "keymaps/keys.h"

enum event_kind {
    EVENT_NONE,
    EVENT_KEY,
    EVENT_LIKELY_ESCAPE, /* the next event from the decoder says what it really was */
    EVENT_UNUSED,        /* a sequence that means nothing to ncprof */
    EVENT_PASTED,        /* one character of a paste, never a control */
    EVENT_CLICK,
    EVENT_DRAG,
    EVENT_WHEEL_UP,
    EVENT_WHEEL_DOWN,
    EVENT_RESIZE,
    EVENT_HANG_UP
};

struct event {
    enum event_kind kind;
    uint32_t key;
    int x, y;
};

struct spelling {
    const char *bytes;
    uint32_t key;
};

struct paste {
    bool is_open, owes_blank;
    uint32_t length;        /* in characters */
    bool has_stalled;       /* nothing but control characters has come since a long silence */
    uint32_t control_count; /* of those */
    uint32_t last_control;
};

/* A zeroed one knows the sequences that most terminals share. */
struct decoder {
    ARRAY(struct spelling) spellings; /* this terminal's own */
    struct buffer pending;            /* the start of something */
    bool is_paused;                   /* there has been a short silence since the last byte */
    unsigned pauses;                  /* within `pending` */
    bool escape_came_alone;
    struct paste paste;
    ARRAY(struct event) events; /* for the caller to take */
};

/* The bytes must outlast the decoder. */
void decoder_learn(struct decoder *decoder, const char *bytes, uint32_t key);

void decoder_feed(struct decoder *decoder, struct text bytes);

/* How many seconds after the last byte to call decoder_lapse; INFINITY if it is waiting for nothing. */
double decoder_patience(const struct decoder *decoder);
void decoder_lapse(struct decoder *decoder);

void decoder_free(struct decoder *decoder);

#endif
