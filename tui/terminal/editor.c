#include "tui/terminal/editor.h"

#include <wordexp.h>

#include "tui/terminal/child.h"
#include "tui/terminal/signals.h"

static const char *chosen_editor(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    if (visual && *visual)
        return visual;
    return editor && *editor ? editor : "vi";
}

/* The user's variable may hold options. */
static bool add_editor(command_words *command)
{
    wordexp_t words = {0};
    if (wordexp(chosen_editor(), &words, WRDE_NOCMD) == 0)
        for (size_t i = 0; i < words.we_wordc; i++)
            command_add(command, words.we_wordv[i]);
    wordfree(&words);
    return command->count > 0;
}

bool editor_run(const struct terminal *terminal, const char *path, uint32_t line, struct error *error)
{
    command_words command = {0};
    if (!add_editor(&command))
        return error_set(error, "cannot make a command of the editor '%s'", chosen_editor());
    char position[16];
    snprintf(position, sizeof position, "+%u", (unsigned)line);
    command_add(&command, position);
    command_add(&command, path);
    signals_ignore_keyboard(true);
    terminal_lend();
    struct error cause = {0};
    const bool succeeded = child_run(&command, fileno(terminal->keys), &cause);
    terminal_reclaim(terminal);
    signals_ignore_keyboard(false);
    command_free(&command);
    return succeeded || error_set(error, "editor: %s", cause.message);
}
