#include "tui/terminal/loop.h"

#include <curses.h>
#include <math.h>

#include "core/text/utf8.h"
#include "tui/browser/layout.h"
#include "tui/screen/screen.h"
#include "tui/terminal/clipboard.h"
#include "tui/terminal/editor.h"
#include "tui/terminal/meter.h"
#include "tui/terminal/signals.h"
#include "tui/terminal/terminal.h"

static const double DOUBLE_CLICK_SECONDS = 0.4;

/* Longer than keys that were typed ahead take to arrive, and shorter than it takes to read a question. */
static const double READING_SECONDS = 0.7;

/* Work that is over sooner leaves the keys that were typed ahead alone, so C-c after a quick key quits. */
static const double QUICK_SECONDS = 0.08;

/* Between looks at the keyboard during slow work. */
static const double LISTENING_SECONDS = 0.005;

struct loop {
    struct terminal terminal;
    struct keyboard keyboard;
    struct browser *browser;
    struct feed *feed;
    struct meter meter;
    double listened_time;
    bool has_painted;
    double answered_time; /* of the paint that followed the user's last event */
    struct event last_click;
    double last_click_time;
    bool is_over;
};

static bool stops_work(const void *context, uint32_t key)
{
    const struct loop *loop = context;
    const struct binding *binding =
        keymap_find(loop->browser->settings->keymap, CONTEXT_EVERYWHERE, &(struct sequence){{key}, 1});
    if (!binding || binding->sequence.length != 1)
        return false;
    /* Stopping the first screen quits, and Esc is often typed ahead for other ends. */
    const bool may_cancel = loop->has_painted && (key != PRESS_ESCAPE || meter_was_shown(&loop->meter));
    return binding->action == ACTION_INTERRUPT || binding->action == ACTION_HALT ||
           (binding->action == ACTION_CANCEL && may_cancel);
}

static bool wants_stop(struct loop *loop)
{
    loop->listened_time = seconds_now();
    if (loop->listened_time - loop->meter.started < QUICK_SECONDS)
        return false;
    return signals_caught() || keyboard_wants_stop(&loop->keyboard, stops_work, loop);
}

static void draw_progress(const struct loop *loop, const char *doing, double fraction)
{
    struct buffer text = {0};
    buffer_printf(&text, " %s, ", doing);
    meter_describe(&loop->meter, fraction, &text);
    buffer_add_string(&text, "  ");
    const struct keymap *keymap = loop->browser->settings->keymap;
    if (keymap_hint(keymap, CONTEXT_EVERYWHERE, ACTION_INTERRUPT, &text) ||
        keymap_hint(keymap, CONTEXT_EVERYWHERE, ACTION_HALT, &text))
        buffer_add_string(&text, " stops");
    struct pen pen = pen_at(loop->browser->screen, loop->browser->screen.height - 1);
    /* Some terminals scroll when their last cell is written. */
    pen.end--;
    pen_write_raw(&pen, buffer_text(&text), STYLE_PLAIN, loop->terminal.ascii);
    pen_repeat(&pen, " ", SIZE_MAX, STYLE_PLAIN);
    refresh();
    buffer_free(&text);
}

static bool report_progress(void *context, const char *doing, double fraction)
{
    struct loop *loop = context;
    if (!doing)
        return !wants_stop(loop);
    if (seconds_now() - loop->listened_time < LISTENING_SECONDS)
        return true;
    if (meter_is_due(&loop->meter))
        draw_progress(loop, doing, fraction);
    return !wants_stop(loop);
}

static bool update(struct loop *loop)
{
    layout_resize(loop->browser, COLS, LINES);
    return browser_update(loop->browser);
}

static void paint(const struct browser *browser)
{
    erase();
    const int cursor = screen_draw(browser);
    curs_set(cursor >= 0);
    leaveok(stdscr, cursor < 0);
    move(LINES - 1, MAX_OF(cursor, 0));
    refresh();
}

static void carry_out_effect(struct loop *loop)
{
    struct browser *browser = loop->browser;
    struct error error = {0};
    if (browser->effect == EFFECT_NONE)
        return;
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
    meter_start(&loop->meter);
}

static void click(struct loop *loop, struct event event)
{
    const bool is_double = event.x == loop->last_click.x && event.y == loop->last_click.y &&
                           seconds_now() - loop->last_click_time < DOUBLE_CLICK_SECONDS;
    const struct request request = {is_double ? ACTION_FOLLOW : ACTION_NONE};
    /* The first click may have moved the panes, so the second is not aimed anew. */
    if (is_double && !prompt_is_open(&loop->browser->prompt)) {
        browser_act(loop->browser, request);
        browser_finish(loop->browser);
    } else if (!browser_point(loop->browser, event.x, event.y, true, request)) {
        return;
    }
    loop->last_click = event;
    loop->last_click_time = is_double ? 0 : seconds_now();
}

static void turn_wheel(struct loop *loop, struct event event)
{
    if (browser_turn_wheel(loop->browser, event.x, event.y, event.kind == EVENT_WHEEL_UP))
        loop->last_click_time = 0;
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
    else if (event.kind == EVENT_CLICK)
        click(loop, event);
    else if (event.kind == EVENT_DRAG)
        browser_drag(browser, event.x);
    else if (event.kind == EVENT_WHEEL_UP || event.kind == EVENT_WHEEL_DOWN)
        turn_wheel(loop, event);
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
    while (goes_on(loop)) {
        const struct event event = keyboard_next(&loop->keyboard);
        if (event.kind == EVENT_NONE)
            break;
        handle(loop, event);
    }
    if (goes_on(loop) && signals_take_stop()) {
        terminal_suspend(&loop->terminal, false);
        meter_start(&loop->meter);
    }
}

/* When the question on the screen will have been in view for long enough, if no key comes. */
static double reading_deadline(const struct loop *loop)
{
    if (!consent_awaits_reading(loop->browser))
        return INFINITY;
    return fmax(loop->answered_time, loop->keyboard.last_byte_time) + READING_SECONDS;
}

static enum wake wait_and_act(struct loop *loop)
{
    struct feed *feed = loop->feed;
    const enum wake cause =
        keyboard_wait(&loop->keyboard, fmin(reading_deadline(loop), feed->deadline), feed->descriptor);
    meter_start(&loop->meter);
    if (cause == WAKE_USER)
        take_events(loop);
    if (cause == WAKE_DESCRIPTOR)
        terminal_insist(&loop->terminal);
    if (feed->wake && goes_on(loop) && (cause != WAKE_TIMER || seconds_now() >= feed->deadline)) {
        feed->wake(feed, loop->browser, cause);
        carry_out_effect(loop);
    }
    if (cause == WAKE_TIMER && seconds_now() >= reading_deadline(loop))
        consent_note_read(loop->browser);
    return cause;
}

static void run(struct loop *loop)
{
    enum wake cause = WAKE_USER;
    meter_start(&loop->meter);
    while (goes_on(loop) && update(loop)) {
        paint(loop->browser);
        loop->has_painted = true;
        if (cause == WAKE_USER)
            loop->answered_time = seconds_now();
        cause = wait_and_act(loop);
    }
}

bool browse(struct view *view, const struct settings *settings, struct feed *feed, struct error *error)
{
    struct feed no_feed = {NO_DESCRIPTOR, INFINITY};
    struct loop loop = {.browser = browser_new(view, settings), .feed = feed ? feed : &no_feed};
    const struct progress progress = {report_progress, &loop};
    if (!terminal_open(&loop.terminal, error)) {
        browser_free(loop.browser);
        return false;
    }
    keyboard_open(&loop.keyboard, fileno(loop.terminal.keys));
    loop.browser->progress = &progress;
    loop.browser->live = (struct liveness){.has_more = feed != NULL, .is_recording = feed != NULL};
    loop.browser->ascii = loop.terminal.ascii;
    loop.browser->colours = loop.terminal.colours;
    if (settings->mouse)
        terminal_use_mouse(&loop.terminal, true);
    run(&loop);
    terminal_close(&loop.terminal);
    keyboard_free(&loop.keyboard);
    browser_free(loop.browser);
    return true;
}
