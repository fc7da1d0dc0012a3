#include "tui/terminal/terminal.h"

#include <curses.h>
#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "tui/terminal/signals.h"

/* Last, since it defines everyday words as macros. */
#include <term.h>

enum { FAREWELL_MILLISECONDS = 200 };

static const char PASTE_ON[] = "\x1b[?2004h", PASTE_OFF[] = "\x1b[?2004l";
static const char MOUSE_ON[] = "\x1b[?1006h\x1b[?1000h\x1b[?1002h",
                  MOUSE_OFF[] = "\x1b[?1002l\x1b[?1000l\x1b[?1006l";

/* All that it takes to give the terminal back, made ready since a signal handler cannot call curses. */
static struct {
    volatile sig_atomic_t is_open, is_lent;
    struct termios modes;
    char bytes[256];
    size_t length;
} farewell;

static FILE *open_keys(void)
{
    return isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
}

static void close_keys(FILE *keys)
{
    if (keys && keys != stdin)
        fclose(keys);
}

bool terminal_is_present(void)
{
    FILE *keys = isatty(STDOUT_FILENO) ? open_keys() : NULL;
    const bool is_present = keys != NULL;
    close_keys(keys);
    return is_present;
}

bool terminal_is_capable(struct error *error)
{
    static const char advice[] =
        "set TERM to your terminal's type, such as xterm-256color, or print a report with --report=flat";
    const char *type = getenv("TERM");
    int status;
    if (!type || !*type)
        return error_set(error, "TERM is not set: %s", advice);
    if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
        return error_set(error, "TERM=%.40s is not known on this machine: %s", type, advice);
    const bool can_move = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return can_move || error_set(error, "a terminal of TERM=%.40s cannot move its cursor: %s", type, advice);
}

/* Many entries leave out bracketed paste, and a terminal of this family ignores a mode that it lacks. */
static bool knows_modes(void)
{
    const char *move_cursor = tigetstr("cup");
    return move_cursor && text_starts(text_of(move_cursor), "\x1b[");
}

static void send_mode(const char *mode)
{
    if (knows_modes()) {
        fputs(mode, stdout);
        fflush(stdout);
    }
}

static int add_to_farewell(int byte)
{
    if (farewell.length < sizeof farewell.bytes)
        farewell.bytes[farewell.length++] = (char)byte;
    return byte;
}

static void prepare_farewell(void)
{
    const char *const parts[] = {knows_modes() ? PASTE_OFF : NULL,
                                 knows_modes() ? MOUSE_OFF : NULL,
                                 tigetstr("sgr0"),
                                 tigetstr("cnorm"),
                                 tigetstr("rmkx"),
                                 tigetstr("rmcup")};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            tputs(parts[i], 1, add_to_farewell);
}

bool terminal_open(struct terminal *terminal, struct error *error)
{
    const char *no_colour = getenv("NO_COLOR");
    *terminal = (struct terminal){.keys = open_keys(), .ascii = strcmp(nl_langinfo(CODESET), "UTF-8") != 0};
    /* Before curses starts, or it would handle these itself, and it does not know of the modes above. */
    signals_serve_browser(true);
    if (terminal->keys && tcgetattr(STDOUT_FILENO, &farewell.modes) == 0) {
        farewell.is_open = true;
        terminal->curses = newterm(NULL, stdout, terminal->keys);
    }
    if (!terminal->curses) {
        farewell.is_open = false;
        close_keys(terminal->keys);
        return error_set(error, "cannot use this terminal; print a report with --report=flat");
    }
    prepare_farewell();
    /* Only in raw mode do C-s, C-o, C-v and C-x C-c arrive. */
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    idlok(stdscr, TRUE);
    typeahead(-1);
    tcgetattr(STDOUT_FILENO, &terminal->modes);
    terminal->colours = palette_prepare(!no_colour || !*no_colour);
    send_mode(PASTE_ON);
    return true;
}

void terminal_insist(const struct terminal *terminal)
{
    tcsetattr(STDOUT_FILENO, TCSANOW, &terminal->modes);
}

void terminal_lend(void)
{
    send_mode(PASTE_OFF);
    send_mode(MOUSE_OFF);
    endwin();
    farewell.is_lent = true;
    signals_serve_browser(false);
}

void terminal_reclaim(const struct terminal *terminal)
{
    /* A job that is killed while it is stopped has no right to the terminal any more. */
    if (signals_caught())
        return;
    signals_serve_browser(true);
    farewell.is_lent = false;
    refresh();
    send_mode(PASTE_ON);
    if (terminal->has_mouse)
        send_mode(MOUSE_ON);
}

void terminal_close(struct terminal *terminal)
{
    if (!farewell.is_lent)
        terminal_lend();
    farewell.is_open = false;
    delscreen(terminal->curses);
    close_keys(terminal->keys);
}

/* A terminal that has stopped taking output may be the very reason for the hurry. */
static void send_farewell(void)
{
    const int flags = fcntl(STDOUT_FILENO, F_GETFL);
    fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
    for (struct text rest = {farewell.bytes, farewell.length}; rest.length;) {
        poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, FAREWELL_MILLISECONDS);
        const ssize_t count = write(STDOUT_FILENO, rest.start, rest.length);
        if (count <= 0)
            break;
        rest = text_from(rest, (size_t)count);
    }
    fcntl(STDOUT_FILENO, F_SETFL, flags);
}

void terminal_abandon(void)
{
    const pid_t foreground = tcgetpgrp(STDOUT_FILENO);
    if (!farewell.is_open || (foreground > 0 && foreground != getpgrp()))
        return;
    send_farewell();
    tcsetattr(STDOUT_FILENO, TCSANOW, &farewell.modes);
}

void terminal_use_mouse(struct terminal *terminal, bool wanted)
{
    terminal->has_mouse = wanted && knows_modes() && tigetstr("kmous");
    send_mode(terminal->has_mouse ? MOUSE_ON : MOUSE_OFF);
}

void terminal_suspend(const struct terminal *terminal, bool with_pipeline)
{
    terminal_lend();
    kill(with_pipeline ? 0 : getpid(), SIGTSTP);
    terminal_reclaim(terminal);
}
