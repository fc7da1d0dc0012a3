/* Copies text for the user, who may be at another machine, behind tmux or screen. */
#ifndef NCPROF_TUI_TERMINAL_CLIPBOARD_H
#define NCPROF_TUI_TERMINAL_CLIPBOARD_H

#include "core/base/buffer.h"

/* Adds to `message` what is known to have happened. A terminal does not say whether it obeyed. */
void clipboard_copy(struct text text, struct buffer *message);

#endif
