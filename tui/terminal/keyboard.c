#include "tui/terminal/keyboard.h"

#include <assert.h>
#include <curses.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

#include "core/text/utf8.h"
#include "tui/terminal/meter.h"
#include "tui/terminal/signals.h"

static void learn_keys(struct decoder *decoder)
{
    static const struct {
        const char *capability;
        uint32_t key;
    } keys[] = {
        {"kcuu1", PRESS_UP},     {"kcud1", PRESS_DOWN},    {"kcuf1", PRESS_RIGHT}, {"kcub1", PRESS_LEFT},
        {"khome", PRESS_HOME},   {"kend", PRESS_END},      {"kpp", PRESS_PAGE_UP}, {"knp", PRESS_PAGE_DOWN},
        {"kdch1", PRESS_DELETE}, {"kcbt", PRESS_BACK_TAB}, {"kent", PRESS_ENTER},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        decoder_learn(decoder, tigetstr(keys[i].capability), keys[i].key);
    for (uint32_t key = PRESS_F1; key <= PRESS_F12; key++) {
        char capability[16];
        snprintf(capability, sizeof capability, "kf%u", (unsigned)(key - PRESS_F1 + 1));
        decoder_learn(decoder, tigetstr(capability), key);
    }
}

static void check_size(struct keyboard *keyboard)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0 ||
        (size.ws_col == keyboard->width && size.ws_row == keyboard->height))
        return;
    keyboard->width = size.ws_col;
    keyboard->height = size.ws_row;
    array_push(&keyboard->decoder.events, (struct event){EVENT_RESIZE, 0, size.ws_col, size.ws_row});
}

void keyboard_open(struct keyboard *keyboard, int descriptor)
{
    *keyboard = (struct keyboard){.descriptor = descriptor, .width = COLS, .height = LINES};
    learn_keys(&keyboard->decoder);
    /* C-h is a key of its own unless it is the erase key. Terminfo is often wrong about that, and the shell
     * is not. */
    struct termios modes;
    if (tcgetattr(descriptor, &modes) == 0 && modes.c_cc[VERASE] == CONTROL('h'))
        decoder_learn(&keyboard->decoder, "\b", PRESS_BACKSPACE);
    /* $LINES and $COLUMNS hold until the size next changes. */
    if (getenv("LINES") || getenv("COLUMNS")) {
        check_size(keyboard);
        keyboard->decoder.events.count = 0;
    }
}

void keyboard_free(struct keyboard *keyboard)
{
    decoder_free(&keyboard->decoder);
}

static bool has_events(const struct keyboard *keyboard)
{
    return keyboard->taken < keyboard->decoder.events.count;
}

/* Positive if either descriptor has bytes, 0 if none came in that time, and negative if a signal did. */
static int await_bytes(int descriptor, int other, double seconds, const sigset_t *mask)
{
    struct timespec span = {0};
    if (isfinite(seconds) && seconds > 0)
        span = (struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    fd_set readable;
    FD_ZERO(&readable);
    assert(descriptor < FD_SETSIZE && other < FD_SETSIZE);
    FD_SET(descriptor, &readable);
    if (other != NO_DESCRIPTOR)
        FD_SET(other, &readable);
    return pselect(MAX_OF(descriptor, other) + 1, &readable, NULL, NULL, isfinite(seconds) ? &span : NULL,
                   mask);
}

/* Keys are read a byte at a time, so that those typed ahead for the editor or the shell are left for it. */
static bool read_bytes(struct keyboard *keyboard)
{
    char bytes[4096];
    const ssize_t count =
        read(keyboard->descriptor, bytes, keyboard->decoder.paste.is_open ? sizeof bytes : 1);
    if (count > 0) {
        keyboard->last_byte_time = seconds_now();
        decoder_feed(&keyboard->decoder, (struct text){bytes, (size_t)count});
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
        array_push(&keyboard->decoder.events, (struct event){EVENT_HANG_UP});
    }
    return count > 0;
}

static double seconds_until_lapse(const struct keyboard *keyboard)
{
    return keyboard->last_byte_time + decoder_patience(&keyboard->decoder) - seconds_now();
}

/* Returns whether there was anything to do. Bytes come first: if ncprof was busy, they were not late. */
static bool advance(struct keyboard *keyboard)
{
    const bool is_due = seconds_until_lapse(keyboard) <= 0;
    const int ready = await_bytes(keyboard->descriptor, NO_DESCRIPTOR, 0, NULL);
    if (ready > 0)
        return read_bytes(keyboard);
    if (ready < 0 || !is_due)
        return false;
    decoder_lapse(&keyboard->decoder);
    return true;
}

static void gather(struct keyboard *keyboard)
{
    if (!has_events(keyboard))
        keyboard->taken = keyboard->decoder.events.count = 0;
    while (!has_events(keyboard) && !signals_are_waiting() && advance(keyboard))
        continue;
}

/* Signals are let in only while it sleeps, so that none can slip in between the check and the sleep. */
static void sleep_until_news(struct keyboard *keyboard, int other, double seconds)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    check_size(keyboard);
    if (!has_events(keyboard) && !signals_are_waiting())
        await_bytes(keyboard->descriptor, other, seconds, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

enum wake keyboard_wait(struct keyboard *keyboard, double deadline, int other)
{
    for (;;) {
        gather(keyboard);
        if (has_events(keyboard) || signals_are_waiting())
            return WAKE_USER;
        const double left = deadline - seconds_now(), until_lapse = seconds_until_lapse(keyboard);
        const bool is_within_key = isfinite(until_lapse);
        if (left <= 0 && !is_within_key)
            return WAKE_TIMER;
        if (other != NO_DESCRIPTOR && await_bytes(other, NO_DESCRIPTOR, 0, NULL) > 0)
            return WAKE_DESCRIPTOR;
        sleep_until_news(keyboard, other, is_within_key ? until_lapse : left);
    }
}

struct event keyboard_next(struct keyboard *keyboard)
{
    gather(keyboard);
    return has_events(keyboard) ? keyboard->decoder.events.items[keyboard->taken++]
                                : (struct event){EVENT_NONE};
}

void keyboard_take_pasted(struct keyboard *keyboard, struct buffer *to)
{
    while (has_events(keyboard) && keyboard->decoder.events.items[keyboard->taken].kind == EVENT_PASTED)
        buffer_add_character(to, keyboard->decoder.events.items[keyboard->taken++].key);
}

bool keyboard_wants_stop(struct keyboard *keyboard, bool (*stops)(const void *context, uint32_t key),
                         const void *context)
{
    const uint32_t first = keyboard->taken;
    while (!signals_caught() && advance(keyboard))
        continue;
    struct event *events = keyboard->decoder.events.items;
    uint32_t end = keyboard->decoder.events.count;
    while (end > first && !(events[end - 1].kind == EVENT_KEY && stops(context, events[end - 1].key)))
        end--;
    /* What the user did not type stays, next to what follows. */
    keyboard->taken = end;
    for (uint32_t i = end; i > first; i--)
        if (events[i - 1].kind == EVENT_RESIZE || events[i - 1].kind == EVENT_HANG_UP)
            events[--keyboard->taken] = events[i - 1];
    return end > first;
}
