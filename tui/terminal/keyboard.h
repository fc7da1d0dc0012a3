/* Reads keys and clicks through curses. */
#ifndef NCPROF_KEYBOARD_H
#define NCPROF_KEYBOARD_H

#include "keymaps/keys.h"

enum event_kind {
    EVENT_NONE,
    EVENT_KEY,
    EVENT_RESIZE,
    EVENT_CLICK,
    EVENT_WHEEL_UP,
    EVENT_WHEEL_DOWN,
    EVENT_HANG_UP
};

struct event {
    enum event_kind kind;
    uint32_t key;
    int x, y;
};

struct keyboard {
    int descriptor;
    ARRAY(struct event) queue; /* read, and not yet taken */
    uint32_t taken;
};

/* The next event. Without `waits`, or if a signal comes first, it may be EVENT_NONE. */
struct event keyboard_next(struct keyboard *keyboard, bool waits);

/* Reads ahead without waiting. If the user has pressed a key that `stops`, drops all that they typed and
 * returns true. */
bool keyboard_wants_stop(struct keyboard *keyboard, bool (*stops)(const void *context, uint32_t key),
                         const void *context);

void keyboard_free(struct keyboard *keyboard);

#endif
