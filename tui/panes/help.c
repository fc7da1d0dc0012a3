/* The keys that matter most, and then all that are in force. */
#include "core/text/escape.h"
#include "tui/panes/text_rows.h"

enum { KEYS_WIDTH = 20, NAME_WIDTH = 17, FIRST_KEYS_WIDTH = 14 };

static const struct {
    enum action actions[3];
    const char *help;
} first_keys[] = {
    {{ACTION_DOWN, ACTION_UP}, "move; the other panes follow"},
    {{ACTION_FOLLOW, ACTION_BACK}, "jump to the row's function, and go back; 33 first jumps to [33]"},
    {{ACTION_CALLER, ACTION_CALLEE}, "walk to the heaviest caller, or callee"},
    {{ACTION_SEARCH, ACTION_NARROW}, "search as you type, or narrow the list"},
    {{ACTION_SUMMARY}, "the summary: where the time went, in words"},
    {{ACTION_STACKS, ACTION_FLAME, ACTION_SOURCE},
     "this function in the stacks, the flame graph, the source"},
    {{ACTION_TIMELINE}, "when it happened: the timeline"},
    {{ACTION_MY_CODE, ACTION_GROUP_BY}, "only my code; group by package, file or module"},
    {{ACTION_FOCUS, ACTION_DROP, ACTION_UNDO}, "keep only the samples with this function, drop them, undo"},
    {{ACTION_SORT, ACTION_METRIC}, "the next order, the next metric"},
    {{ACTION_ABOUT}, "the whole name, and where it is from"},
    {{ACTION_NEXT_PANE, ACTION_ZOOM_PANE}, "the next pane; this pane alone"},
    {{ACTION_QUIT}, "leave this help, and then quit"},
};

static void pad_to(struct buffer *line, size_t columns)
{
    buffer_repeat(line, ' ', columns + 1 - MIN_OF(text_columns(buffer_text(line)), columns));
}

static void add_first_keys(text_rows *rows, const struct pane_context *context)
{
    buffer_add_string(text_rows_add(rows), "To start with");
    for (size_t nth = 0; nth < COUNT_OF(first_keys); nth++) {
        struct buffer keys = {0}, *line = text_rows_add(rows);
        for (size_t i = 0; i < COUNT_OF(first_keys[nth].actions) && first_keys[nth].actions[i] != ACTION_NONE;
             i++) {
            buffer_add_string(&keys, i > 0 ? "  " : " ");
            keymap_hint_or_name(context->settings->keymap, first_keys[nth].actions[i], &keys);
        }
        escape_text(line, buffer_text(&keys), context->ascii);
        pad_to(line, FIRST_KEYS_WIDTH);
        buffer_add_string(line, first_keys[nth].help);
        buffer_free(&keys);
    }
    text_rows_add(rows);
    buffer_add_string(text_rows_add(rows), " Every key is below, with the name of its action.");
}

static void add_action(text_rows *rows, const struct pane_context *context, enum action action)
{
    struct buffer keys = {0}, *line = text_rows_add(rows);
    keymap_list_keys(context->settings->keymap, action, &keys);
    buffer_add_string(line, " ");
    escape_text(line, buffer_text(&keys), context->ascii);
    if (line->length > KEYS_WIDTH)
        line = text_rows_add(rows);
    pad_to(line, KEYS_WIDTH);
    buffer_printf(line, "%-*s %s", NAME_WIDTH, action_table[action].name, action_table[action].help);
    buffer_free(&keys);
}

static void help_update(struct pane *pane, const struct pane_context *context)
{
    if (pane->rows)
        return;
    text_rows rows = {0};
    add_first_keys(&rows, context);
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++) {
        if (action_group(action)) {
            text_rows_add(&rows);
            buffer_add_string(text_rows_add(&rows), action_group(action));
        }
        add_action(&rows, context, action);
    }
    pane_set_text_rows(pane, rows);
}

static void help_describe(const struct pane *pane, const struct pane_context *context, struct buffer *title)
{
    (void)pane;
    buffer_printf(title, "%s keys", context->settings->keymap->name);
}

const struct pane_ops help_pane = {
    .name = "help",
    .size = sizeof(struct pane),
    .role = ROLE_PASSING,
    .shown_by = ACTION_HELP,
    .context = CONTEXT_HELP,
    .hints = {ACTION_PAGE_DOWN, ACTION_COMMAND, ACTION_CANCEL},
    .update = help_update,
    .draw = text_rows_draw,
    .describe = help_describe,
    .text_at = text_rows_at,
    .is_landmark = text_rows_is_heading,
};
