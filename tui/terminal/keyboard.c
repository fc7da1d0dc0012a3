#include "tui/terminal/keyboard.h"

#include <curses.h>
#include <signal.h>
#include <sys/select.h>

#include "core/util/utf8.h"
#include "tui/terminal/signals.h"

/* How long the rest of a sequence may take to come, once it has plainly begun. */
enum { STRAGGLER_MILLISECONDS = 200, LONGEST_ESCAPE = 4096, MOST_MOUSE_EVENTS = 8 };

/* Terminals send these whether or not their terminfo entry says so. */
static const struct {
    uint32_t key;
    int code;
    const char *sequences[4];
} special_keys[] = {
    {PRESS_UP, KEY_UP, {"[A", "OA"}},
    {PRESS_DOWN, KEY_DOWN, {"[B", "OB"}},
    {PRESS_RIGHT, KEY_RIGHT, {"[C", "OC"}},
    {PRESS_LEFT, KEY_LEFT, {"[D", "OD"}},
    {PRESS_HOME, KEY_HOME, {"[H", "OH", "[1~", "[7~"}},
    {PRESS_END, KEY_END, {"[F", "OF", "[4~", "[8~"}},
    {PRESS_PAGE_UP, KEY_PPAGE, {"[5~"}},
    {PRESS_PAGE_DOWN, KEY_NPAGE, {"[6~"}},
    {PRESS_DELETE, KEY_DC, {"[3~"}},
    {PRESS_BACK_TAB, KEY_BTAB, {"[Z"}},
    {PRESS_F1, KEY_F0 + 1, {"OP", "[11~", "[[A"}},
    {PRESS_ENTER, KEY_ENTER, {"OM"}},
    {PRESS_BACKSPACE, KEY_BACKSPACE, {0}},
};

static int read_code(int milliseconds)
{
    wtimeout(stdscr, milliseconds);
    return getch();
}

static void add_key(struct keyboard *keyboard, uint32_t key)
{
    array_push(&keyboard->queue, (struct event){EVENT_KEY, key});
}

/* Curses gathers the events that come together, and hands them out last first. */
static void add_mouse(struct keyboard *keyboard)
{
    MEVENT events[MOST_MOUSE_EVENTS];
    int count = 0;
    while (count < MOST_MOUSE_EVENTS && getmouse(&events[count]) == OK)
        count++;
    while (count-- > 0) {
        const mmask_t state = events[count].bstate;
        const enum event_kind kind = state & BUTTON1_PRESSED   ? EVENT_CLICK
                                     : state & BUTTON4_PRESSED ? EVENT_WHEEL_UP
                                     : state & BUTTON5_PRESSED ? EVENT_WHEEL_DOWN
                                                               : EVENT_NONE;
        if (kind != EVENT_NONE)
            array_push(&keyboard->queue, (struct event){kind, 0, events[count].x, events[count].y});
    }
}

static void add_special(struct keyboard *keyboard, int code)
{
    if (code == KEY_RESIZE)
        array_push(&keyboard->queue, (struct event){EVENT_RESIZE});
    else if (code == KEY_MOUSE)
        add_mouse(keyboard);
    else if (code > KEY_F0 + 1 && code <= KEY_F0 + 12)
        add_key(keyboard, (uint32_t)(PRESS_F1 + code - KEY_F0 - 1));
    for (size_t i = 0; i < COUNT_OF(special_keys); i++)
        if (special_keys[i].code == code)
            add_key(keyboard, special_keys[i].key);
}

static bool ends_sequence(struct text sequence)
{
    const char last = sequence.start[sequence.length - 1];
    if (sequence.start[0] == ']' || sequence.start[0] == 'P')
        return last == '\a' || text_ends(sequence, "\x1b\\");
    return (last < ' ' || last >= '@') && !text_is(sequence, "[[");
}

/* A sequence that terminfo does not know is swallowed whole, or its [ would open a prompt. */
static void add_sequence(struct keyboard *keyboard, char introducer)
{
    struct buffer sequence = {0};
    buffer_repeat(&sequence, introducer, 1);
    bool is_whole = false;
    for (int code; !is_whole && sequence.length < LONGEST_ESCAPE &&
                   (code = read_code(STRAGGLER_MILLISECONDS)) != ERR;) {
        buffer_repeat(&sequence, (char)code, 1);
        is_whole = code >= KEY_MIN || ends_sequence(buffer_text(&sequence));
    }
    /* No key sends Esc [ 3 3 ], so that was typed in haste. */
    const char last = sequence.bytes[sequence.length - 1];
    if (!is_whole || (introducer == '[' && (last == ']' || last == '\r'))) {
        add_key(keyboard, PRESS_ESCAPE);
        for (size_t i = 0; i < sequence.length; i++)
            add_key(keyboard, (unsigned char)sequence.bytes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(special_keys); i++)
        for (size_t j = 0; j < COUNT_OF(special_keys[i].sequences) && special_keys[i].sequences[j]; j++)
            if (text_is(buffer_text(&sequence), special_keys[i].sequences[j]))
                add_key(keyboard, special_keys[i].key);
    buffer_free(&sequence);
}

static void add_escape(struct keyboard *keyboard)
{
    const int next = read_code(0);
    if (next == '[' || next == 'O' || next == ']' || next == 'P') {
        add_sequence(keyboard, (char)next);
        return;
    }
    add_key(keyboard, PRESS_ESCAPE);
    if (next != ERR)
        ungetch(next);
}

static void add_character(struct keyboard *keyboard, int first)
{
    char bytes[4] = {(char)first};
    size_t length = 1;
    for (int code; length < character_length((unsigned char)first) &&
                   (code = read_code(STRAGGLER_MILLISECONDS)) != ERR;) {
        if ((code & ~0x3f) != 0x80) {
            ungetch(code);
            break;
        }
        bytes[length++] = (char)code;
    }
    const uint32_t character = scan_character(&(struct text){bytes, length});
    if (character != INVALID_CHARACTER)
        add_key(keyboard, character);
}

/* Returns whether there was anything to read. */
static bool read_one(struct keyboard *keyboard)
{
    const int code = read_code(0);
    if (code == PRESS_ESCAPE)
        add_escape(keyboard);
    else if (code >= KEY_MIN)
        add_special(keyboard, code);
    else if (code != ERR)
        add_character(keyboard, code);
    return code != ERR;
}

/* Signals are let in only while it sleeps, so that none can slip in between the check and the sleep. */
static void wait_and_read(struct keyboard *keyboard)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    if (!signals_caught() && !read_one(keyboard)) {
        fd_set readable;
        FD_ZERO(&readable);
        FD_SET(keyboard->descriptor, &readable);
        /* A terminal that is ready and gives nothing has been hung up. */
        if (pselect(keyboard->descriptor + 1, &readable, NULL, NULL, NULL, &usual) > 0 && !read_one(keyboard))
            array_push(&keyboard->queue, (struct event){EVENT_HANG_UP});
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

struct event keyboard_next(struct keyboard *keyboard, bool waits)
{
    if (keyboard->taken == keyboard->queue.count) {
        keyboard->taken = keyboard->queue.count = 0;
        while (keyboard->queue.count == 0 && read_one(keyboard))
            continue;
        if (waits && keyboard->queue.count == 0)
            wait_and_read(keyboard);
    }
    return keyboard->taken < keyboard->queue.count ? keyboard->queue.items[keyboard->taken++]
                                                   : (struct event){EVENT_NONE};
}

bool keyboard_wants_stop(struct keyboard *keyboard, bool (*stops)(const void *context, uint32_t key),
                         const void *context)
{
    const uint32_t seen = keyboard->queue.count;
    while (read_one(keyboard))
        continue;
    for (uint32_t i = seen; i < keyboard->queue.count; i++) {
        if (keyboard->queue.items[i].kind == EVENT_KEY && stops(context, keyboard->queue.items[i].key)) {
            keyboard->taken = i + 1;
            return true;
        }
    }
    return false;
}

void keyboard_free(struct keyboard *keyboard)
{
    free(keyboard->queue.items);
}
