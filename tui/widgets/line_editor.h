/* One line of text being typed. A zeroed editor is empty. */
#ifndef NCPROF_TUI_WIDGETS_LINE_EDITOR_H
#define NCPROF_TUI_WIDGETS_LINE_EDITOR_H

#include "core/base/buffer.h"
#include "keymaps/actions.h"

/* Earlier entries of one kind, oldest first. */
typedef ARRAY(char *) line_history;

struct line_editor {
    struct buffer text;
    size_t cursor; /* in bytes */
    struct buffer cut, draft;
    uint32_t age; /* of the history's entry being shown; 0 for the draft */
};

void line_editor_set(struct line_editor *editor, struct text text);
void line_editor_insert(struct line_editor *editor, uint32_t character);

/* Returns whether the action is one that changes the text, and not just the cursor. */
bool line_editor_act(struct line_editor *editor, enum action action, const line_history *history);
void line_editor_free(struct line_editor *editor);

void line_history_add(line_history *history, const char *entry);
void line_history_free(line_history *history);

#endif
