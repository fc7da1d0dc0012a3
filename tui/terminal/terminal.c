#include "tui/terminal/terminal.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "core/util/buffer.h"
#include "tui/terminal/signals.h"
#include "tui/widgets/pen.h"

/* Last, since it defines everyday words as macros. */
#include <term.h>

/* Long enough for the bytes of one key to arrive together, and too short to be felt after Esc. */
enum { ESCAPE_MILLISECONDS = 25 };

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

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

bool terminal_open(struct terminal *terminal, struct error *error)
{
    const char *no_colour = getenv("NO_COLOR");
    *terminal = (struct terminal){.keys = open_keys(), .ascii = strcmp(nl_langinfo(CODESET), "UTF-8") != 0};
    terminal->curses = terminal->keys ? newterm(NULL, stdout, terminal->keys) : NULL;
    if (!terminal->curses) {
        close_keys(terminal->keys);
        return error_set(error, "cannot use this terminal; print a report with --report=flat");
    }
    /* Only in raw mode do C-s, C-o, C-v and C-x C-c arrive. */
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    idlok(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_MILLISECONDS);
    mouseinterval(0);
    pen_prepare_colours(!no_colour || !*no_colour);
    terminal->has_colour = COLORS > 0;
    return true;
}

void terminal_abandon(void)
{
    if (stdscr && !isendwin())
        endwin();
}

void terminal_close(struct terminal *terminal)
{
    terminal_abandon();
    delscreen(terminal->curses);
    close_keys(terminal->keys);
}

void terminal_use_mouse(struct terminal *terminal, bool wanted)
{
    terminal->has_mouse =
        mousemask(wanted ? BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0,
                  NULL) != 0;
}

void terminal_suspend(void)
{
    /* Curses's own handler gives the terminal back, and takes it again afterwards. The whole group stops,
     * as it would for the terminal's own C-z. */
    kill(0, SIGTSTP);
}

void terminal_copy(struct text text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("\x1b]52;c;", stdout);
    for (; text.length; text = text_from(text, 3)) {
        const size_t count = MIN_OF(text.length, 3);
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? (unsigned char)text.start[i] : 0);
        for (size_t i = 0; i < 4; i++)
            putchar(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    putchar('\a');
    fflush(stdout);
}

static const char *terminal_editor(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    return visual && *visual ? visual : editor && *editor ? editor : "vi";
}

static int run(char *const *arguments, int keys)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, keys, STDIN_FILENO);
    pid_t child;
    const int failure = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    signals_forget_keyboard();
    return failure;
}

bool terminal_edit(const struct terminal *terminal, const char *path, uint32_t line, struct error *error)
{
    /* The user's variable may hold options. The path, which is the profile's text, is only ever an argument.
     */
    wordexp_t words = {0};
    if (wordexp(terminal_editor(), &words, WRDE_NOCMD) != 0 || words.we_wordc == 0) {
        wordfree(&words);
        return error_set(error, "cannot make a command of the editor '%s'", terminal_editor());
    }
    char position[16], **arguments = alloc_zeroed(words.we_wordc + 3, sizeof *arguments);
    snprintf(position, sizeof position, "+%u", (unsigned)line);
    memcpy(arguments, words.we_wordv, words.we_wordc * sizeof *arguments);
    arguments[words.we_wordc] = position;
    arguments[words.we_wordc + 1] = alloc_string(path);
    endwin();
    const int failure = run(arguments, fileno(terminal->keys));
    refresh();
    if (failure)
        error_set(error, "cannot run %s: %s", arguments[0], strerror(failure));
    free(arguments[words.we_wordc + 1]);
    free(arguments);
    wordfree(&words);
    return !failure;
}
