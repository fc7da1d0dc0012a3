#include "tui/terminal/keyboard.h"

#include <curses.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/select.h>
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
        {"kcuu1", PRESS_UP},      {"kcud1", PRESS_DOWN},   {"kcuf1", PRESS_RIGHT},   {"kcub1", PRESS_LEFT},
        {"khome", PRESS_HOME},    {"kend", PRESS_END},     {"kpp", PRESS_PAGE_UP},   {"knp", PRESS_PAGE_DOWN},
        {"kbs", PRESS_BACKSPACE}, {"kdch1", PRESS_DELETE}, {"kcbt", PRESS_BACK_TAB}, {"kent", PRESS_ENTER},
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

/* Positive if there are bytes, 0 if none came in that time, and negative if a signal did. */
static int await_bytes(const struct keyboard *keyboard, double seconds, const sigset_t *mask)
{
    struct timespec span = {0};
    if (isfinite(seconds) && seconds > 0)
        span = (struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(keyboard->descriptor, &readable);
    return pselect(keyboard->descriptor + 1, &readable, NULL, NULL, isfinite(seconds) ? &span : NULL, mask);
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
    const int ready = await_bytes(keyboard, 0, NULL);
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
static void sleep_until_news(struct keyboard *keyboard, double seconds)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    check_size(keyboard);
    if (!has_events(keyboard) && !signals_are_waiting())
        await_bytes(keyboard, seconds, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

bool keyboard_wait(struct keyboard *keyboard, double seconds)
{
    const double start = seconds_now();
    for (gather(keyboard); !has_events(keyboard) && !signals_are_waiting(); gather(keyboard)) {
        const double left = fmax(start, keyboard->last_byte_time) + seconds - seconds_now();
        const double until_lapse = seconds_until_lapse(keyboard);
        if (left <= 0 && !isfinite(until_lapse))
            return true;
        sleep_until_news(keyboard, isfinite(until_lapse) ? until_lapse : left);
    }
    return false;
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
    const uint32_t seen = keyboard->decoder.events.count;
    while (!signals_caught() && advance(keyboard))
        continue;
    for (uint32_t i = seen; i < keyboard->decoder.events.count; i++) {
        const struct event *event = &keyboard->decoder.events.items[i];
        if (event->kind == EVENT_KEY && stops(context, event->key)) {
            keyboard->taken = i + 1;
            return true;
        }
    }
    return false;
}
