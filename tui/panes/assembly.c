/* The selected function's instructions, with the cost of each. */
#include "formats/write/assembly.h"

#include "tui/panes/code.h"

enum { CODE_COLUMNS = 52, INDENT = 2 };

struct assembly_pane {
    struct pane pane;
    bool has_other_syntax; /* than the settings say */
};

static const struct assembly *assembly_of(const struct pane *pane)
{
    return pane_rows(pane);
}

static void release_rows(void *assembly)
{
    assembly_free(assembly);
}

static enum syntax syntax_of(const struct pane *pane, const struct pane_context *context)
{
    const bool is_intel = context->settings->code.syntax == SYNTAX_INTEL;
    return is_intel != ((const struct assembly_pane *)pane)->has_other_syntax ? SYNTAX_INTEL : SYNTAX_ATT;
}

static void assembly_update(struct pane *pane, const struct pane_context *context)
{
    if (pane->rows && assembly_of(pane)->function == context->selected)
        return;
    const struct listing_request request = pane_listing(context, context->selected);
    struct assembly *assembly = assembly_new(&request, syntax_of(pane, context));
    pane_set_rows(pane, assembly, release_rows, &assembly->table);
    pane_set_header(pane, assembly->code.trouble.length && assembly->rows.count ? 2 : 1);
    pane->is_private = assembly->is_private;
    list_place(&pane->list, assembly->hottest_row, pane->list.height / 2);
}

static void assembly_restore(struct pane *pane, const struct cursor_mark *mark)
{
    if (mark->function == assembly_of(pane)->function)
        list_place(&pane->list, mark->row, mark->offset);
}

static uint32_t assembly_function_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return assembly_of(pane)->function;
}

static struct text assembly_text_at(const struct pane *pane, uint32_t row)
{
    return assembly_of(pane)->rows.items[row].text;
}

static size_t assembly_lead_at(const struct pane *pane, uint32_t row)
{
    const struct assembly *assembly = assembly_of(pane);
    return (size_t)assembly->address_digits + 1 + assembly->arrows.columns + 1 +
           (assembly_instruction(assembly, row) ? INDENT : 0);
}

static bool assembly_is_landmark(const struct pane *pane, uint32_t row)
{
    const struct instruction_totals *instruction = assembly_instruction(assembly_of(pane), row);
    return instruction && instruction->has_cost;
}

static void draw_margin(struct row_pen *out, uint32_t row)
{
    const struct assembly *assembly = assembly_of(out->pane);
    const uint32_t cursor = out->pane->list.cursor;
    const bool is_target = cursor < assembly->rows.count && assembly->rows.items[cursor].target == row;
    struct buffer address = {0};
    assembly_add_address(&address, assembly, row);
    pen_write(&out->pen, buffer_text(&address),
              out->style | (is_target ? STYLE_ACCENT | STYLE_BOLD : STYLE_FAINT));
    buffer_free(&address);
    for (unsigned column = 0; column < assembly->arrows.columns; column++) {
        const struct arrow_cell cell = arrows_cell(&assembly->arrows, row, column, out->context->ascii);
        pen_put(&out->pen, cell.text, out->style | (cell.is_loop ? STYLE_ACCENT : STYLE_FAINT));
    }
    pen_repeat(&out->pen, " ", 1 + (assembly_instruction(assembly, row) ? INDENT : 0), out->style);
}

static unsigned text_style(const struct assembly_row *row, bool has_cost)
{
    if (row->kind == ROW_OF_PIECE)
        return STYLE_BOLD | STYLE_UNDERLINE;
    if (row->kind != ROW_OF_INSTRUCTION)
        return STYLE_FAINT;
    return has_cost ? STYLE_BOLD : STYLE_PLAIN;
}

static void draw_row(struct row_pen *out, uint32_t number)
{
    const struct assembly *assembly = assembly_of(out->pane);
    const struct row row = table_row(&out->pane->table, number);
    draw_cells(out, &row, assembly->function, NULL);
    const size_t skip = out->pen.skip;
    out->pen.skip = 0;
    draw_margin(out, number);
    out->pen.skip = skip;
    struct buffer text = {0};
    listing_add_line(&text, assembly_text_at(out->pane, number), out->context->ascii);
    draw_searched(out, buffer_text(&text), text_style(&assembly->rows.items[number], !row.blank));
    buffer_free(&text);
}

static void assembly_draw(const struct pane *pane, const struct pane_context *context)
{
    draw_code(pane, context, buffer_text(&assembly_of(pane)->code.trouble), draw_row);
}

static void assembly_pane_write(const struct pane *pane, struct buffer *to)
{
    assembly_write(to, assembly_of(pane));
}

static void assembly_describe(const struct pane *pane, const struct pane_context *context,
                              struct buffer *title)
{
    enum { NAME_COLUMNS = 40 };
    const uint32_t function = assembly_of(pane)->function;
    if (function != NO_ID)
        shorten_name(title, profile_function(context->view->profile, function)->name, NAME_COLUMNS,
                     context->ascii);
}

static struct wish follow(struct pane *pane, const struct view *view)
{
    const struct assembly *assembly = assembly_of(pane);
    const struct instruction_totals *instruction = assembly_instruction(assembly, pane->list.cursor);
    if (!instruction || instruction->code.flow == FLOW_ON || instruction->code.flow == FLOW_RETURN)
        return (struct wish){WISH_TELL, .text = "this row is no call or jump"};
    const struct assembly_row *row = &assembly->rows.items[pane->list.cursor];
    if (row->target != NO_ID) {
        list_jump(&pane->list, row->target);
        return (struct wish){WISH_REMEMBER};
    }
    const uint32_t callee = instruction_callee(view, &assembly->code.pieces.items[row->piece], instruction);
    if (callee == NO_ID)
        return (struct wish){WISH_TELL, .text = "the profile has no cost where this leads"};
    return (struct wish){WISH_SELECT, .function = callee};
}

static struct wish assembly_act(struct pane *pane, const struct pane_context *context, struct request request)
{
    struct assembly_pane *own = (struct assembly_pane *)pane;
    if (request.action == ACTION_FOLLOW)
        return follow(pane, context->view);
    if (request.action != ACTION_SYNTAX)
        return step_to_next_hottest(pane, request);
    enum syntax wanted = syntax_of(pane, context) == SYNTAX_ATT ? SYNTAX_INTEL : SYNTAX_ATT;
    if (request.argument && !syntax_named(text_of(request.argument), &wanted))
        return (struct wish){WISH_COMPLAIN, .text = "syntax"};
    own->has_other_syntax = wanted != context->settings->code.syntax;
    pane_invalidate(pane);
    return (struct wish){WISH_TELL, .text = wanted == SYNTAX_INTEL ? "Intel's syntax" : "AT&T's syntax"};
}

const struct pane_ops assembly_pane = {
    .name = "assembly",
    .size = sizeof(struct assembly_pane),
    .shown_by = ACTION_ASSEMBLY,
    .hints = {ACTION_NEXT_HOTTEST, ACTION_FOLLOW, ACTION_BACK, ACTION_ZOOM_PANE},
    .text_columns = CODE_COLUMNS,
    .shows_code = true,
    .update = assembly_update,
    .draw = assembly_draw,
    .describe = assembly_describe,
    .function_at = assembly_function_at,
    .text_at = assembly_text_at,
    .lead_at = assembly_lead_at,
    .is_landmark = assembly_is_landmark,
    .act = assembly_act,
    .restore = assembly_restore,
    .write = assembly_pane_write,
};
