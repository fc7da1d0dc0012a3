/* The keys now in force. */
#include "core/text/escape.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

enum { KEYS_WIDTH = 20, NAME_WIDTH = 15 };

struct help {
    struct pane pane;
    ARRAY(struct buffer) lines;
};

static struct buffer *add_line(struct help *help)
{
    array_push(&help->lines, (struct buffer){0});
    return &array_last(&help->lines);
}

static void add_action(struct help *help, enum action action)
{
    const struct browser *browser = help->pane.browser;
    struct buffer keys = {0}, *line = add_line(help);
    keymap_list_keys(browser->settings->keymap, action, &keys);
    buffer_add_string(line, " ");
    escape_text(line, buffer_text(&keys), browser->ascii);
    if (line->length > KEYS_WIDTH)
        line = add_line(help);
    buffer_repeat(line, ' ', KEYS_WIDTH + 1 - MIN_OF(text_columns(buffer_text(line)), KEYS_WIDTH));
    buffer_printf(line, "%-*s %s", NAME_WIDTH, action_table[action].name, action_table[action].help);
    buffer_free(&keys);
}

static void help_build(struct pane *pane)
{
    struct help *help = (struct help *)pane;
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++) {
        if (action_group(action)) {
            if (help->lines.count)
                add_line(help);
            buffer_add_string(add_line(help), action_group(action));
        }
        add_action(help, action);
    }
    pane->list.count = help->lines.count;
}

static void help_release(struct pane *pane)
{
    struct help *help = (struct help *)pane;
    for (uint32_t i = 0; i < help->lines.count; i++)
        buffer_free(&help->lines.items[i]);
    free(help->lines.items);
    *help = (struct help){.pane = *pane};
}

static struct text help_text_at(const struct pane *pane, uint32_t row)
{
    return buffer_text(&((const struct help *)pane)->lines.items[row]);
}

static void help_draw_row(struct pane *pane, struct pen *pen, uint32_t row, unsigned style)
{
    const struct text line = help_text_at(pane, row);
    pen_put(pen, " ", style);
    draw_searched(pane, pen, line, style | (text_starts(line, " ") ? 0 : STYLE_BOLD));
}

static void help_describe(const struct pane *pane, struct buffer *to)
{
    buffer_printf(to, "%s keys", pane->browser->settings->keymap->name);
}

const struct pane_ops help_pane = {
    .name = "help",
    .size = sizeof(struct help),
    .hints = {ACTION_PAGE_DOWN, ACTION_COMMAND, ACTION_CANCEL},
    .build = help_build,
    .release = help_release,
    .draw_row = help_draw_row,
    .describe = help_describe,
    .text_at = help_text_at,
};
