#include "tui/terminal/clipboard.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "tui/terminal/child.h"

/* screen drops a longer command, or a longer piece that it is to pass on. */
enum { LONGEST_FOR_SCREEN = 700, SCREEN_PIECE = 76 };

static bool variable_starts(const char *name, const char *start)
{
    const char *value = getenv(name);
    return value && *value && text_starts(text_of(value), start);
}

static void add_base64(struct buffer *to, struct text text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; text.length; text = text_from(text, 3)) {
        const size_t count = MIN_OF(text.length, 3);
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? (unsigned char)text.start[i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_add(to, i <= count ? (struct text){&digits[group >> (18 - 6 * i) & 63], 1} : text_of("="));
    }
}

/* OSC 52. screen swallows that, but passes on what is wrapped as a device control string. */
static void ask_terminal(struct text text)
{
    struct buffer request = {0};
    buffer_add_string(&request, "\x1b]52;c;");
    add_base64(&request, text);
    buffer_add_string(&request, "\a");
    fputs(buffer_string(&request), stdout);
    if (variable_starts("TERM", "screen") || variable_starts("STY", ""))
        for (struct text rest = buffer_text(&request); rest.length; rest = text_from(rest, SCREEN_PIECE))
            printf("\x1bP%.*s\x1b\\", TEXT_ARGS(text_head(rest, SCREEN_PIECE)));
    fflush(stdout);
    buffer_free(&request);
}

/* `words` ends in NULL. */
static bool run_with_input(const char *const *words, struct text input)
{
    FILE *file = tmpfile();
    if (!file)
        return false;
    command_words command = {0};
    for (; *words; words++)
        command_add(&command, *words);
    fprintf(file, "%.*s", TEXT_ARGS(input));
    const bool succeeded = fflush(file) == 0 && lseek(fileno(file), 0, SEEK_SET) == 0 &&
                           child_run_briefly(&command, fileno(file), &(struct error){0});
    command_free(&command);
    fclose(file);
    return succeeded;
}

/* By default tmux ignores a program's OSC 52. With -w, which came in tmux 3.2, it sends its own. */
static bool give_to_tmux(struct text text)
{
    return run_with_input((const char *[]){"tmux", "load-buffer", "-w", "-", NULL}, text) ||
           run_with_input((const char *[]){"tmux", "load-buffer", "-", NULL}, text);
}

/* screen reads $, ^, \ and quotes in its commands, so all that is not plainly text goes in octal. */
static bool give_to_screen(struct text text)
{
    struct buffer word = {0};
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.start[i];
        const bool is_plain = byte < 0x80 && (isalnum(byte) || byte == '_');
        buffer_printf(&word, is_plain ? "%c" : "\\%03o", byte);
    }
    const char *const words[] = {"screen", "-X", "register", ".", buffer_string(&word), NULL};
    const bool is_sent = word.length <= LONGEST_FOR_SCREEN && run_with_input(words, text_of(""));
    buffer_free(&word);
    return is_sent;
}

/* It tries every way, since tmux and screen may be nested, and a terminal inherits their variables. */
void clipboard_copy(struct text text, struct buffer *message)
{
    const bool is_in_screen = variable_starts("STY", "") && give_to_screen(text);
    ask_terminal(text);
    if (variable_starts("TMUX", "") && give_to_tmux(text))
        buffer_printf(message, "copied %.*s to tmux's buffer", TEXT_ARGS(text));
    else if (is_in_screen)
        buffer_printf(message, "sent %.*s to screen's buffer", TEXT_ARGS(text));
    else if (variable_starts("TERM", "tmux") || variable_starts("TERM", "screen"))
        buffer_printf(message, "asked the terminal to copy (tmux needs set-clipboard on): %.*s",
                      TEXT_ARGS(text));
    else
        buffer_printf(message, "asked the terminal to copy %.*s", TEXT_ARGS(text));
}
