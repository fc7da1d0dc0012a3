/* Hands the terminal to the user's editor. */
#ifndef NCPROF_TUI_TERMINAL_EDITOR_H
#define NCPROF_TUI_TERMINAL_EDITOR_H

#include "tui/terminal/terminal.h"

/* Runs $VISUAL or $EDITOR, and fails if that does. `path` is absolute, so it cannot pass for an option. */
bool editor_run(const struct terminal *terminal, const char *path, uint32_t line, struct error *error);

#endif
