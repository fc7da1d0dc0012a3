#include "tui/terminal/decoder.h"

#include <math.h>

#include "core/base/scan.h"
#include "core/text/utf8.h"

/* The first is too short to be felt. The second is half a second, and some to spare. */
static const double SHORT_SILENCE = 0.025, LONG_SILENCE = 0.6;

static const char PASTE_START[] = "\x1b[200~", PASTE_END[] = "\x1b[201~";

enum { LONGEST_ESCAPE = 4096, LONGEST_PASTE = 8192, LARGEST_COORDINATE = 1 << 16 };

/* Beside a length in bytes, what measuring the start of some text can give. */
enum { UNFINISHED = 0, ESCAPE_ALONE = 1 };

/* Terminals send these whether or not their terminfo entry says so. */
static const struct spelling common_spellings[] = {
    {"\x1b[A", PRESS_UP},      {"\x1bOA", PRESS_UP},       {"\x1b[B", PRESS_DOWN},
    {"\x1bOB", PRESS_DOWN},    {"\x1b[C", PRESS_RIGHT},    {"\x1bOC", PRESS_RIGHT},
    {"\x1b[D", PRESS_LEFT},    {"\x1bOD", PRESS_LEFT},     {"\x1b[H", PRESS_HOME},
    {"\x1bOH", PRESS_HOME},    {"\x1b[1~", PRESS_HOME},    {"\x1b[7~", PRESS_HOME},
    {"\x1b[F", PRESS_END},     {"\x1bOF", PRESS_END},      {"\x1b[4~", PRESS_END},
    {"\x1b[8~", PRESS_END},    {"\x1b[5~", PRESS_PAGE_UP}, {"\x1b[6~", PRESS_PAGE_DOWN},
    {"\x1b[3~", PRESS_DELETE}, {"\x1b[Z", PRESS_BACK_TAB}, {"\x1bOP", PRESS_F1},
    {"\x1b[11~", PRESS_F1},    {"\x1b[[A", PRESS_F1},      {"\x1bOM", PRESS_ENTER},
};

static void add_event(struct decoder *decoder, enum event_kind kind, uint32_t key)
{
    array_push(&decoder->events, (struct event){kind, key});
}

static bool is_between(char byte, char first, char last)
{
    return byte >= first && byte <= last;
}

static bool is_start_of(struct text text, const char *whole)
{
    return text.length < strlen(whole) && text_starts_with(text_of(whole), text);
}

/* Esc [, then parameters, then a letter or the like. */
static size_t measure_control_sequence(struct text text)
{
    /* The old form of a mouse report, and the Linux console's function keys. */
    if (text_starts(text, "\x1b[M"))
        return text.length < 6 ? UNFINISHED : 6;
    if (text_starts(text, "\x1b[["))
        return text.length < 4 ? UNFINISHED : 4;
    for (size_t i = 2; i < text.length; i++) {
        const char byte = text.start[i];
        /* No key sends Esc [ 3 3 ], so that is an index typed in haste. */
        if (!is_between(byte, ' ', '~') || byte == ']')
            return ESCAPE_ALONE;
        /* rxvt ends its shifted keys in $. */
        if (byte >= '@' || (byte == '$' && i == 3))
            return i + 1;
    }
    return UNFINISHED;
}

/* Esc O, perhaps digits, and a letter. The keypad's small letters are also what a user types after Esc and
 * O, but a user pauses before each. */
static size_t measure_shifted_key(struct text text, unsigned pauses)
{
    size_t end = 2;
    while (end < text.length && (is_digit(text.start[end]) || text.start[end] == ';'))
        end++;
    if (end == text.length)
        return UNFINISHED;
    const char last = text.start[end];
    const bool is_keypad = is_between(last, 'a', 'd') || is_between(last, 'j', 'y');
    const bool is_key = (last && strchr("ABCDEFHMPQRSX", last)) || (is_keypad && pauses < 2);
    return is_key ? end + 1 : ESCAPE_ALONE;
}

/* A terminal's answer to some earlier program: Esc ] or Esc P, and text up to a bell or Esc \. */
static size_t measure_reply(struct text text)
{
    if (text.length > 2 && !is_digit(text.start[2]) && text.start[2] != '>' && text.start[2] != '!')
        return ESCAPE_ALONE;
    for (size_t i = 2; i < text.length; i++) {
        const struct text rest = text_from(text, i);
        if (text_starts(rest, "\a"))
            return i + 1;
        if (text_starts(rest, "\x1b\\"))
            return i + 2;
        if ((unsigned char)text.start[i] < ' ' && !text_is(rest, "\x1b"))
            return ESCAPE_ALONE;
    }
    return UNFINISHED;
}

static size_t measure_sequence(const struct decoder *decoder, struct text text)
{
    if (text.length == 1)
        return UNFINISHED;
    if (text.start[1] == '[')
        return measure_control_sequence(text);
    if (text.start[1] == 'O')
        return measure_shifted_key(text, decoder->pauses);
    if ((text.start[1] == ']' || text.start[1] == 'P') && !decoder->escape_came_alone)
        return measure_reply(text);
    return ESCAPE_ALONE;
}

/* `x` and `y` count from 1. */
static struct event mouse_event(uint64_t button, uint64_t x, uint64_t y)
{
    enum { MODIFIERS = 4 | 8 | 16, LEFT = 0, LEFT_MOVED = 32, WHEEL_UP = 64, WHEEL_DOWN = 65 };
    struct event event = {EVENT_UNUSED, 0, (int)MIN_OF(x, LARGEST_COORDINATE) - 1,
                          (int)MIN_OF(y, LARGEST_COORDINATE) - 1};
    button &= ~(uint64_t)MODIFIERS;
    if (button == LEFT)
        event.kind = EVENT_CLICK;
    else if (button == LEFT_MOVED)
        event.kind = EVENT_DRAG;
    else if (button == WHEEL_UP)
        event.kind = EVENT_WHEEL_UP;
    else if (button == WHEEL_DOWN)
        event.kind = EVENT_WHEEL_DOWN;
    return event;
}

static struct event meaning_of(struct text sequence)
{
    for (size_t i = 0; i < COUNT_OF(common_spellings); i++)
        if (text_is(sequence, common_spellings[i].bytes))
            return (struct event){EVENT_KEY, common_spellings[i].key};
    if (scan_literal(&sequence, "\x1b[M"))
        return mouse_event((uint8_t)(sequence.start[0] - ' '), (uint8_t)(sequence.start[1] - ' '),
                           (uint8_t)(sequence.start[2] - ' '));
    uint64_t button, x, y;
    if (scan_literal(&sequence, "\x1b[<") && scan_integer(&sequence, &button) &&
        scan_literal(&sequence, ";") && scan_integer(&sequence, &x) && scan_literal(&sequence, ";") &&
        scan_integer(&sequence, &y) && text_is(sequence, "M"))
        return mouse_event(button, x, y);
    return (struct event){EVENT_UNUSED};
}

/* Each take_ function returns how many bytes it used, or UNFINISHED. With `is_all`, no more are to come. */
static size_t take_sequence(struct decoder *decoder, struct text text, bool is_all)
{
    const size_t length = measure_sequence(decoder, text);
    if (length == UNFINISHED && !is_all && text.length < LONGEST_ESCAPE)
        return UNFINISHED;
    if (length <= ESCAPE_ALONE) {
        add_event(decoder, EVENT_KEY, PRESS_ESCAPE);
        return ESCAPE_ALONE;
    }
    if (text_starts(text, PASTE_START))
        decoder->paste = (struct paste){.is_open = true};
    array_push(&decoder->events, meaning_of(text_head(text, length)));
    return length;
}

static bool is_part_of_character(struct text text)
{
    for (size_t i = 1; i < text.length; i++)
        if ((text.start[i] & 0xc0) != 0x80)
            return false;
    return text.length < character_length((unsigned char)text.start[0]);
}

static size_t take_typed(struct decoder *decoder, struct text text, bool is_all)
{
    /* The Linux console spells S-Tab as Esc Tab, which is more often two keys. */
    const bool is_two_keys = decoder->escape_came_alone && text_starts(text, "\x1b\t");
    bool may_grow = is_part_of_character(text);
    for (uint32_t i = 0; i < decoder->spellings.count && !is_two_keys; i++) {
        const struct spelling *spelling = &decoder->spellings.items[i];
        if (text_starts(text, spelling->bytes)) {
            add_event(decoder, EVENT_KEY, spelling->key);
            return strlen(spelling->bytes);
        }
        may_grow |= is_start_of(text, spelling->bytes);
    }
    if (may_grow && !is_all)
        return UNFINISHED;
    if (text.start[0] == PRESS_ESCAPE)
        return take_sequence(decoder, text, is_all);
    struct text rest = text;
    const uint32_t character = scan_character(&rest);
    if (character != INVALID_CHARACTER)
        add_event(decoder, EVENT_KEY, character);
    return text.length - rest.length;
}

/* Line ends and tabs between text become one blank, and other controls are dropped. */
static void add_pasted(struct decoder *decoder, uint32_t character)
{
    struct paste *paste = &decoder->paste;
    if (!key_is_text(character)) {
        paste->owes_blank |= paste->length && (character == '\r' || character == '\n' || character == '\t');
        paste->control_count++;
        paste->last_control = character;
        return;
    }
    paste->has_stalled = false;
    if (paste->length >= LONGEST_PASTE)
        return;
    if (paste->owes_blank)
        add_event(decoder, EVENT_PASTED, ' ');
    add_event(decoder, EVENT_PASTED, character);
    paste->owes_blank = false;
    paste->length++;
}

static size_t take_pasted(struct decoder *decoder, struct text text)
{
    if (text_starts(text, PASTE_END)) {
        decoder->paste.is_open = false;
        return strlen(PASTE_END);
    }
    if (is_start_of(text, PASTE_END) || is_part_of_character(text))
        return UNFINISHED;
    struct text rest = text;
    add_pasted(decoder, scan_character(&rest));
    return text.length - rest.length;
}

static void decode(struct decoder *decoder, bool is_all)
{
    while (decoder->pending.length) {
        const struct text text = buffer_text(&decoder->pending);
        const size_t used =
            decoder->paste.is_open ? take_pasted(decoder, text) : take_typed(decoder, text, is_all);
        if (used == UNFINISHED)
            return;
        buffer_splice(&decoder->pending, 0, used, text_of(""));
        decoder->pauses = 0;
        decoder->escape_came_alone = false;
    }
}

void decoder_learn(struct decoder *decoder, const char *bytes, uint32_t key)
{
    if (bytes && *bytes)
        array_push(&decoder->spellings, (struct spelling){bytes, key});
}

void decoder_feed(struct decoder *decoder, struct text bytes)
{
    for (; bytes.length; bytes = text_from(bytes, 1)) {
        buffer_add(&decoder->pending, text_head(bytes, 1));
        decoder->is_paused = false;
        decode(decoder, false);
    }
}

double decoder_patience(const struct decoder *decoder)
{
    if (decoder->paste.is_open)
        return decoder->is_paused ? INFINITY : LONG_SILENCE;
    if (decoder->pending.length == 0)
        return INFINITY;
    return decoder->is_paused ? LONG_SILENCE : SHORT_SILENCE;
}

/* Time alone never ends a paste, since its rest would then be taken as keys. If its end is lost, a key such
 * as C-c, Esc or Enter gets the user out: it shows itself by the long silence on both sides. */
static void note_stalled_paste(struct decoder *decoder)
{
    struct paste *paste = &decoder->paste;
    if (paste->has_stalled && text_is(buffer_text(&decoder->pending), "\x1b")) {
        paste->is_open = false;
        decode(decoder, true);
    } else if (paste->has_stalled && paste->control_count && decoder->pending.length == 0) {
        paste->is_open = false;
        if (paste->last_control != INVALID_CHARACTER)
            add_event(decoder, EVENT_KEY, paste->last_control);
    }
    paste->has_stalled = true;
    paste->control_count = 0;
    decoder->is_paused = true;
}

void decoder_lapse(struct decoder *decoder)
{
    if (decoder->paste.is_open) {
        note_stalled_paste(decoder);
    } else if (decoder->is_paused) {
        decode(decoder, true);
    } else {
        decoder->is_paused = true;
        decoder->pauses++;
        if (text_is(buffer_text(&decoder->pending), "\x1b")) {
            decoder->escape_came_alone = true;
            add_event(decoder, EVENT_LIKELY_ESCAPE, PRESS_ESCAPE);
        }
    }
}

void decoder_free(struct decoder *decoder)
{
    free(decoder->spellings.items);
    free(decoder->events.items);
    buffer_free(&decoder->pending);
}
