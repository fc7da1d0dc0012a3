/* What the loop waits for, and stopping slow work at a real terminal. */
#include <fcntl.h>
#include <unistd.h>

#include "tests/tui/pty.h"
#include "tests/tui/session.h"
#include "tui/terminal/loop.h"
#include "tui/terminal/meter.h"

Test(loop, keys_come_before_the_timer_and_the_timer_before_the_descriptor)
{
    int keys[2], other[2];
    cr_assert(pipe(keys) == 0 && pipe(other) == 0);
    struct keyboard keyboard = {.descriptor = keys[0]};
    /* Where the tests run at a terminal, its size is news. */
    while (keyboard_wait(&keyboard, seconds_now() + 0.01, other[0]) == WAKE_USER)
        cr_assert_eq(keyboard_next(&keyboard).kind, EVENT_RESIZE);
    const double deadline = seconds_now() + 0.02;
    cr_expect_eq(keyboard_wait(&keyboard, deadline, other[0]), WAKE_TIMER);
    cr_expect_geq(seconds_now(), deadline);

    cr_assert(write(other[1], "x", 1) == 1);
    cr_expect_eq(keyboard_wait(&keyboard, INFINITY, other[0]), WAKE_DESCRIPTOR);
    cr_expect_eq(keyboard_wait(&keyboard, deadline, other[0]), WAKE_TIMER);
    cr_assert(write(keys[1], "j", 1) == 1);
    cr_expect_eq(keyboard_wait(&keyboard, deadline, other[0]), WAKE_USER);
    cr_expect_eq(keyboard_next(&keyboard).key, 'j');
    keyboard_free(&keyboard);
}

struct script {
    struct feed feed;
    int master, pipe_in;
    enum wake causes[2];
    unsigned wakes;
};

/* The timer fills the pipe, and the pipe types the key that quits. */
static void follow_script(struct feed *feed, struct browser *browser, enum wake cause)
{
    struct script *script = (struct script *)feed;
    if (cause == WAKE_USER)
        return;
    script->causes[script->wakes++ % 2] = cause;
    if (cause == WAKE_TIMER) {
        feed->deadline = INFINITY;
        browser_tell(browser, "tock");
        cr_assert(write(script->pipe_in, "x", 1) == 1);
    } else {
        feed->descriptor = NO_DESCRIPTOR;
        cr_assert(write(script->master, "q", 1) == 1);
    }
}

Test(loop, a_feed_is_woken_by_its_timer_and_its_descriptor_and_what_it_does_is_drawn)
{
    const struct profile *profile = load_text("main;work 1\n");
    const struct settings *settings = open_browser(profile, "vi")->settings;
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    cr_assert(dup2(terminal, STDIN_FILENO) >= 0 && dup2(terminal, STDOUT_FILENO) >= 0);
    setenv("TERM", "vt100", true);
    int ends[2];
    cr_assert(pipe(ends) == 0);

    struct script script = {{ends[0], seconds_now() + 0.01, follow_script}, master, ends[1]};
    struct error error = {0};
    cr_assert(browse(view_new(profile, 0, NULL, 0, NULL, &error), settings, &script.feed, &error));
    cr_expect(script.wakes == 2 && script.causes[0] == WAKE_TIMER && script.causes[1] == WAKE_DESCRIPTOR);
    struct pty pty = {master};
    pty_await(&pty, "tock");
    buffer_free(&pty.seen);
}

/* Each of the thousand repeats passes all the rows, which takes many seconds on any machine. */
static void expect_slow_work_stopped(const char *map, const char *keys, const char *stop)
{
    run_shell(
        "awk 'BEGIN { for (i = 0; i < 200000; i++) print \"main;f\" i, 1; print \"main;hot 9\" }' >many");
    struct pty *pty = pty_start(format_string("exec ncprof --keymap=%s many", map));
    pty_await(pty, "quit");
    pty_send(pty, keys);
    pty_await(pty, "C-c stops");
    pty_send(pty, stop);
    pty_await(pty, "quit");
    pty_send(pty, "H");
    pty_await(pty, "Moving");
    pty_send(pty, "qq");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(loop, the_interrupt_key_stops_slow_work_and_does_not_quit)
{
    expect_slow_work_stopped("vi", "1\rc/f77777\r999n", "\x03");
}

Test(loop, so_does_that_of_emacs)
{
    expect_slow_work_stopped("emacs",
                             "1\rc\x13"
                             "f77777\r999" ESC "n",
                             "\x03");
}

Test(loop, so_does_the_cancel_key_of_emacs)
{
    expect_slow_work_stopped("emacs",
                             "1\rc\x13"
                             "f77777\r999" ESC "n",
                             "\x07");
}
