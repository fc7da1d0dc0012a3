/* Waits for what the user does at the terminal: keys, clicks, pastes and changes of size. */
#ifndef NCPROF_TUI_TERMINAL_KEYBOARD_H
#define NCPROF_TUI_TERMINAL_KEYBOARD_H

#include "tui/terminal/decoder.h"

struct keyboard {
    int descriptor;
    struct decoder decoder;
    uint32_t taken;        /* of the decoder's events */
    double last_byte_time; /* in seconds */
    int width, height;     /* when last asked */
};

/* Curses must have started, and must outlast it. */
void keyboard_open(struct keyboard *keyboard, int descriptor);
void keyboard_free(struct keyboard *keyboard);

enum wake {
    WAKE_USER, /* there is an event, or a signal has come */
    WAKE_TIMER,
    WAKE_DESCRIPTOR, /* it has bytes, or has ended */
};

enum { NO_DESCRIPTOR = -1 };

/* Waits for the user, for a deadline by seconds_now, which may be INFINITY, or for another descriptor, and
 * tells of the first of those that is ready. The timer lets a key that has begun to arrive finish. */
enum wake keyboard_wait(struct keyboard *keyboard, double deadline, int other);

/* The next event, without waiting; EVENT_NONE if there is none. A resize gives the size in `x` and `y`. */
struct event keyboard_next(struct keyboard *keyboard);

/* Adds the pasted characters that come next, as far as they have arrived. */
void keyboard_take_pasted(struct keyboard *keyboard, struct buffer *to);

/* Reads ahead without waiting. If the user has pressed a key that `stops`, drops all that they typed up to
 * the last such key, and returns true. */
bool keyboard_wants_stop(struct keyboard *keyboard, bool (*stops)(const void *context, uint32_t key),
                         const void *context);

#endif
