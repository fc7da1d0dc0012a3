/* The keys now in force. */
#include "core/text/escape.h"
#include "tui/panes/rows.h"

enum { KEYS_WIDTH = 20, NAME_WIDTH = 15 };

typedef ARRAY(struct buffer) help_lines;

static struct buffer *add_line(help_lines *lines)
{
    array_push(lines, (struct buffer){0});
    return &array_last(lines);
}

static void add_action(help_lines *lines, const struct pane_context *context, enum action action)
{
    struct buffer keys = {0}, *line = add_line(lines);
    keymap_list_keys(context->settings->keymap, action, &keys);
    buffer_add_string(line, " ");
    escape_text(line, buffer_text(&keys), context->ascii);
    if (line->length > KEYS_WIDTH)
        line = add_line(lines);
    buffer_repeat(line, ' ', KEYS_WIDTH + 1 - MIN_OF(text_columns(buffer_text(line)), KEYS_WIDTH));
    buffer_printf(line, "%-*s %s", NAME_WIDTH, action_table[action].name, action_table[action].help);
    buffer_free(&keys);
}

static void release_rows(void *argument)
{
    help_lines *lines = argument;
    for (uint32_t i = 0; i < lines->count; i++)
        buffer_free(&lines->items[i]);
    free(lines->items);
    free(lines);
}

static void help_update(struct pane *pane, const struct pane_context *context)
{
    if (pane->rows)
        return;
    help_lines *lines = alloc_zeroed(1, sizeof *lines);
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++) {
        if (action_group(action)) {
            if (lines->count)
                add_line(lines);
            buffer_add_string(add_line(lines), action_group(action));
        }
        add_action(lines, context, action);
    }
    pane_set_rows(pane, lines, release_rows, NULL);
    pane->list.count = lines->count;
}

static struct text help_text_at(const struct pane *pane, uint32_t row)
{
    return buffer_text(&((const help_lines *)pane_rows(pane))->items[row]);
}

static void draw_row(struct row_pen *out, uint32_t row)
{
    const struct text line = help_text_at(out->pane, row);
    pen_put(&out->pen, " ", out->style);
    draw_searched(out, line, text_starts(line, " ") ? 0 : STYLE_BOLD);
}

static void help_draw(const struct pane *pane, const struct pane_context *context)
{
    draw_rows(pane, context, draw_row);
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
    .hints = {ACTION_PAGE_DOWN, ACTION_COMMAND, ACTION_CANCEL},
    .update = help_update,
    .draw = help_draw,
    .describe = help_describe,
    .text_at = help_text_at,
};
