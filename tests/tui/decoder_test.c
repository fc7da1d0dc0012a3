#include <math.h>

#include "tests/support/support.h"
#include "tui/terminal/decoder.h"

#define ESC "\x1b"
#define PASTED(text) ESC "[200~" text ESC "[201~"

/* In a script, these stand for a silence of half a second, and for one of a minute. */
#define LATE "\x01"
#define SILENCE "\x02"

static void stay_silent(struct decoder *decoder, double seconds)
{
    while (decoder_patience(decoder) <= seconds)
        decoder_lapse(decoder);
}

static void describe(struct buffer *to, struct event event)
{
    if (event.kind == EVENT_KEY || event.kind == EVENT_PASTED) {
        buffer_add_string(to, event.kind == EVENT_PASTED ? "+" : "");
        sequence_describe(to, &(struct sequence){{event.key}, 1});
        buffer_add_string(to, " ");
    } else if (event.kind == EVENT_CLICK || event.kind == EVENT_WHEEL_DOWN) {
        buffer_printf(to, "%s(%d,%d) ", event.kind == EVENT_CLICK ? "click" : "wheel", event.x, event.y);
    }
}

/* The keys, clicks and pasted characters that a script gives, each with a blank after it. */
static const char *decoded(const char *script)
{
    struct decoder decoder = {0};
    decoder_learn(&decoder, ESC "[15~", PRESS_F1 + 4);
    decoder_learn(&decoder, ESC "\t", PRESS_BACK_TAB);
    for (; *script; script++) {
        if (*script == LATE[0] || *script == SILENCE[0])
            stay_silent(&decoder, *script == LATE[0] ? 0.5 : 60);
        else
            decoder_feed(&decoder, (struct text){script, 1});
    }
    struct buffer events = {0};
    for (uint32_t i = 0; i < decoder.events.count; i++)
        describe(&events, decoder.events.items[i]);
    const char *copy = format_string("%s", buffer_string(&events));
    buffer_free(&events);
    decoder_free(&decoder);
    return copy;
}

Test(decoder, a_sequence_is_the_same_wherever_it_is_split)
{
    const char *const cases[][2] = {
        {ESC "OD", "Left "},
        {ESC "[A", "Up "},
        {ESC "[6~", "PgDn "},
        {ESC "[15~", "F5 "},
        {ESC "[[A", "F1 "},
        {ESC "[1;5D", ""},
        {ESC "[7$", ""},
        {ESC "O2Q", ""},
        {ESC "[<0;12;300M", "click(11,299) "},
        {ESC "[<0;12;3m", ""},
        {ESC "[Maq\xa0", "wheel(80,127) "},
        {"名", "名 "},
        {PASTED("wé\r"), "+w +é "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *bytes = cases[i][0], *wanted = format_string("a %sb ", cases[i][1]), *everywhere = "";
        for (int at = 0; bytes[at]; at++) {
            cr_expect_str_eq(decoded(format_string("a%.*s" LATE "%sb", at, bytes, bytes + at)), wanted);
            everywhere = format_string("%s%c" LATE, everywhere, bytes[at]);
        }
        cr_expect_str_eq(decoded(format_string("a%sb", everywhere)), wanted);
    }
}

Test(decoder, escape_is_announced_at_once_and_settled_later)
{
    struct decoder decoder = {0};
    decoder_feed(&decoder, text_of(ESC));
    stay_silent(&decoder, 0.05);
    cr_assert_eq(decoder.events.count, 1);
    cr_expect_eq(decoder.events.items[0].kind, EVENT_LIKELY_ESCAPE);
    stay_silent(&decoder, 1);
    cr_assert_eq(decoder.events.count, 2);
    cr_expect(decoder.events.items[1].kind == EVENT_KEY && decoder.events.items[1].key == PRESS_ESCAPE);
    cr_expect(isinf(decoder_patience(&decoder)));
    decoder_free(&decoder);
}

Test(decoder, keys_typed_after_escape_are_not_lost)
{
    const char *const cases[][2] = {
        {ESC "x", "Esc x "},
        {ESC LATE "<", "Esc < "},
        {ESC ESC LATE "OD", "Esc Left "},
        {ESC SILENCE "OD", "Esc O D "},
        {ESC LATE "O" SILENCE, "Esc O "},
        {ESC LATE "O" LATE "j", "Esc O j "},
        {ESC "O/", "Esc O / "},
        {ESC LATE "P", "Esc P "},
        {ESC "Pj", "Esc P j "},
        {ESC LATE "[33]", "Esc [ 3 3 ] "},
        {ESC "[3\r", "Esc [ 3 Enter "},
        {ESC "[3" ESC "[B", "Esc [ 3 Down "},
        {ESC LATE "\t", "Esc Tab "},
        {ESC "\t", "S-Tab "},
        {ESC LATE "Oq", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(decoded(cases[i][0]), cases[i][1], "case %zu: %s", i, decoded(cases[i][0]));
}

Test(decoder, a_paste_holds_no_keys)
{
    cr_expect_str_eq(decoded(PASTED("\na\r\n\tb\x03\x7f" ESC "[A\xff\n") "q"), "+a +Space +b +[ +A q ");
    cr_expect_str_eq(decoded(PASTED("a" SILENCE "w\r" SILENCE "q")), "+a +w +Space +q ");
    cr_expect_str_eq(decoded(ESC "[200~a" ESC SILENCE "[201~q"), "+a q ");
}

Test(decoder, a_paste_that_never_ends_can_be_left)
{
    cr_expect_str_eq(decoded(ESC "[200~a" SILENCE "\x03" SILENCE "q"), "+a C-c q ");
    cr_expect_str_eq(decoded(ESC "[200~a" SILENCE ESC SILENCE "q"), "+a Esc q ");
}

Test(decoder, any_bytes_are_settled_in_the_end)
{
    static const char bytes[] = ESC ESC ESC "[[[OP]M<;~\\$20011a\r\a\xc3\xa9";
    uint64_t seed = 1;
    struct decoder decoder = {0};
    for (int i = 0; i < 50000; i++) {
        decoder_feed(&decoder, (struct text){&bytes[random_below(&seed, sizeof bytes)], 1});
        if (random_below(&seed, 20) == 0) {
            stay_silent(&decoder, 60);
            cr_assert(decoder.pending.length == 0 || decoder.paste.is_open);
        }
    }
    decoder_free(&decoder);
}
