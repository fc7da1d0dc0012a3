#include "tui/terminal/loop.h"

#include <curses.h>
#include <math.h>

#include "core/text/utf8.h"
#include "tui/browser/layout.h"
#include "tui/screen/screen.h"
#include "tui/terminal/clipboard.h"
#include "tui/terminal/editor.h"
#include "tui/terminal/keyboard.h"
#include "tui/terminal/meter.h"
#include "tui/terminal/signals.h"
#include "tui/terminal/terminal.h"

enum { WHEEL_ROWS = 3 };
static const double DOUBLE_CLICK_SECONDS = 0.4;

/* Longer than keys that were typed ahead take to arrive, and shorter than it takes to read a question. */
static const double READING_SECONDS = 0.7;

struct loop {
    struct terminal terminal;
    struct keyboard keyboard;
    struct browser *browser;
    struct meter meter;
    struct event last_click;
    double last_click_time;
    bool is_over;
};

static bool stops_work(const void *keymap, uint32_t key)
{
    const struct binding *binding = keymap_find(keymap, CONTEXT_EVERYWHERE, &(struct sequence){{key}, 1});
    return binding && binding->sequence.length == 1 &&
           (binding->action == ACTION_INTERRUPT || binding->action == ACTION_CANCEL);
}

static bool show_progress(void *context, const char *doing, double fraction)
{
    struct loop *loop = context;
    if (!meter_is_due(&loop->meter))
        return true;
    const struct keymap *keymap = loop->browser->settings->keymap;
    struct buffer text = {0};
    buffer_printf(&text, " %s, ", doing);
    meter_describe(&loop->meter, fraction, &text);
    buffer_add_string(&text, "  ");
    if (keymap_hint(keymap, CONTEXT_EVERYWHERE, ACTION_INTERRUPT, &text))
        buffer_add_string(&text, " stops");
    struct pen pen = pen_at(loop->browser->screen, loop->browser->screen.height - 1);
    pen_write_raw(&pen, buffer_text(&text), STYLE_PLAIN, loop->terminal.ascii);
    pen_repeat(&pen, " ", SIZE_MAX, STYLE_PLAIN);
    refresh();
    buffer_free(&text);
    return !signals_caught() && !keyboard_wants_stop(&loop->keyboard, stops_work, keymap);
}

static void paint(struct loop *loop)
{
    layout_resize(loop->browser, COLS, LINES);
    erase();
    const int cursor = screen_draw(loop->browser);
    curs_set(cursor >= 0);
    leaveok(stdscr, cursor < 0);
    move(LINES - 1, MAX_OF(cursor, 0));
    refresh();
}

static void carry_out_effect(struct loop *loop)
{
    struct browser *browser = loop->browser;
    struct error error = {0};
    if (browser->effect == EFFECT_QUIT) {
        loop->is_over = true;
    } else if (browser->effect == EFFECT_SUSPEND) {
        terminal_suspend(&loop->terminal, true);
    } else if (browser->effect == EFFECT_REPAINT) {
        clearok(curscr, TRUE);
    } else if (browser->effect == EFFECT_MOUSE) {
        terminal_use_mouse(&loop->terminal, !loop->terminal.has_mouse);
        browser_tell(browser, "the mouse is %s", loop->terminal.has_mouse ? "on" : "off");
    } else if (browser->effect == EFFECT_COPY) {
        struct buffer message = {0};
        clipboard_copy(buffer_text(&browser->effect_text), &message);
        browser_tell(browser, "%s", buffer_string(&message));
        buffer_free(&message);
    } else if (browser->effect == EFFECT_EDIT &&
               !editor_run(&loop->terminal, buffer_string(&browser->effect_text), browser->effect_line,
                           &error)) {
        browser_complain(browser, "%s", error.message);
    }
    browser->effect = EFFECT_NONE;
}

static void use_mouse(struct loop *loop, struct event event)
{
    struct browser *browser = loop->browser;
    const bool is_click = event.kind == EVENT_CLICK;
    const bool is_double = is_click && event.x == loop->last_click.x && event.y == loop->last_click.y &&
                           seconds_now() - loop->last_click_time < DOUBLE_CLICK_SECONDS;
    if (prompt_is_open(&browser->prompt) || !layout_point(browser, event.x, event.y, is_click))
        return;
    buffer_cut(&browser->message, 0);
    loop->last_click = event;
    loop->last_click_time = is_click && !is_double ? seconds_now() : 0;
    if (is_double)
        browser_act(browser, (struct request){.action = ACTION_FOLLOW});
    else if (!is_click)
        browser_act(browser,
                    (struct request){event.kind == EVENT_WHEEL_UP ? ACTION_UP : ACTION_DOWN, WHEEL_ROWS});
}

static void paste(struct loop *loop, uint32_t first)
{
    struct buffer text = {0};
    buffer_add_character(&text, first);
    keyboard_take_pasted(&loop->keyboard, &text);
    browser_paste(loop->browser, buffer_text(&text));
    buffer_free(&text);
}

static void take_input(struct loop *loop, struct event event)
{
    struct browser *browser = loop->browser;
    if (event.kind == EVENT_KEY && event.key == PRESS_ESCAPE && trial_keep(browser))
        return;
    trial_take_back(browser);
    if (event.kind == EVENT_KEY)
        browser_press(browser, event.key);
    else if (event.kind == EVENT_LIKELY_ESCAPE)
        trial_start(browser);
    else if (event.kind == EVENT_PASTED)
        paste(loop, event.key);
    else if (event.kind != EVENT_UNUSED)
        use_mouse(loop, event);
}

static void handle(struct loop *loop, struct event event)
{
    meter_start(&loop->meter);
    if (event.kind == EVENT_RESIZE) {
        resizeterm(event.y, event.x);
        layout_resize(loop->browser, COLS, LINES);
    } else if (event.kind == EVENT_HANG_UP) {
        loop->is_over = true;
    } else {
        take_input(loop, event);
    }
    carry_out_effect(loop);
}

static bool goes_on(const struct loop *loop)
{
    return !loop->is_over && !signals_caught();
}

/* Keys typed ahead are all taken before the next paint, so that a slow link never falls behind. */
static void take_events(struct loop *loop)
{
    const double patience = consent_awaits_reading(loop->browser) ? READING_SECONDS : INFINITY;
    if (keyboard_wait(&loop->keyboard, patience)) {
        consent_note_read(loop->browser);
        return;
    }
    for (struct event event; goes_on(loop) && (event = keyboard_next(&loop->keyboard)).kind != EVENT_NONE;)
        handle(loop, event);
    if (goes_on(loop) && signals_take_stop())
        terminal_suspend(&loop->terminal, false);
}

bool browse(struct view *view, const struct settings *settings, struct error *error)
{
    struct loop loop = {.browser = browser_new(view, settings)};
    const struct progress progress = {show_progress, &loop};
    if (!terminal_open(&loop.terminal, error)) {
        browser_free(loop.browser);
        return false;
    }
    keyboard_open(&loop.keyboard, fileno(loop.terminal.keys));
    loop.browser->progress = &progress;
    loop.browser->ascii = loop.terminal.ascii;
    loop.browser->has_colour = loop.terminal.has_colour;
    if (settings->mouse)
        terminal_use_mouse(&loop.terminal, true);
    while (goes_on(&loop)) {
        paint(&loop);
        take_events(&loop);
    }
    terminal_close(&loop.terminal);
    keyboard_free(&loop.keyboard);
    browser_free(loop.browser);
    return true;
}
