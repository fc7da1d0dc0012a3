/* One function's whole name, however long, and where it is from. */
#include "core/runtimes/runtime.h"
#include "core/text/escape.h"
#include "tui/panes/text_rows.h"

enum { INDENT = 2, NARROWEST = 16 };

struct about {
    struct pane pane;
    uint32_t function;
    bool is_chosen;
    int width; /* that its rows are wrapped to */
};

void about_pane_choose(struct pane *pane, uint32_t function)
{
    struct about *about = (struct about *)pane;
    about->function = function;
    about->is_chosen = function != NO_ID;
    pane_clear(pane);
    pane->list.cursor = 0;
}

/* It breaks after a blank where it can, and loses nothing. */
static void add_section(text_rows *rows, const struct about *about, const char *title, struct text raw,
                        bool ascii)
{
    struct buffer escaped = {0};
    escape_text(&escaped, raw, ascii);
    if (raw.length)
        buffer_add_string(text_rows_add(rows), title);
    for (struct text rest = buffer_text(&escaped); rest.length;) {
        struct text line = text_fit_start(rest, (size_t)MAX_OF(about->width - INDENT - 2, NARROWEST));
        const size_t blank = text_find_last(line, " ");
        if (line.length < rest.length && blank != TEXT_NOT_FOUND && blank > line.length / 2)
            line.length = blank + 1;
        buffer_printf(text_rows_add(rows), "%*s%.*s", INDENT, "", TEXT_ARGS(line));
        rest = text_from(rest, line.length);
    }
    buffer_free(&escaped);
}

static text_rows describe(const struct about *about, const struct pane_context *context)
{
    const struct function *function = profile_function(context->view->profile, about->function);
    const char *meaning = function_role(function)->meaning;
    text_rows rows = {0};
    struct buffer place = {0}, package = {0};
    buffer_add_string(&place, function->file);
    if (place.length && function->line)
        buffer_printf(&place, ":%u", (unsigned)function->line);
    if (!context->view->ungrouped)
        function_add_package(&package, function);
    add_section(&rows, about, "Name", text_of(function->name), context->ascii);
    add_section(&rows, about, "What it is", text_of(meaning ? meaning : ""), context->ascii);
    add_section(&rows, about, "File", buffer_text(&place), context->ascii);
    add_section(&rows, about, "Module", text_of(function->module), context->ascii);
    add_section(&rows, about, "Package", buffer_text(&package), context->ascii);
    add_section(&rows, about, "Whose",
                text_of(view_is_mine(context->view, about->function) ? "yours" : "not yours"),
                context->ascii);
    buffer_free(&place);
    buffer_free(&package);
    return rows;
}

static void about_update(struct pane *pane, const struct pane_context *context)
{
    struct about *about = (struct about *)pane;
    if (!about->is_chosen)
        about->function = context->selected;
    if (pane->rows && about->width == pane->rect.width)
        return;
    about->width = pane->rect.width;
    pane_set_text_rows(pane, about->function != NO_ID ? describe(about, context) : (text_rows){0});
}

static uint32_t about_function_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return ((const struct about *)pane)->function;
}

const struct pane_ops about_pane = {
    .name = "about",
    .size = sizeof(struct about),
    .role = ROLE_PASSING,
    .shown_by = ACTION_ABOUT,
    .hints = {ACTION_COPY, ACTION_CANCEL},
    .update = about_update,
    .draw = text_rows_draw,
    .function_at = about_function_at,
    .text_at = text_rows_at,
    .is_landmark = text_rows_is_heading,
};
