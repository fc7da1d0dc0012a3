#include "tui/panes/rows.h"

#include "core/base/scan.h"
#include "core/present/tint.h"
#include "core/text/escape.h"
#include "tui/panes/finding.h"
#include "tui/panes/sideways.h"

enum { START_NAME_COLUMNS = 24 };

/* Where the origins line up, counted from the start of the labels; 0 if there is no room for that. */
static size_t origin_column(const struct pane *pane, const struct pane_context *context)
{
    const struct needs *needs = context->needs;
    const size_t lead = pane->ops->marks_trail ? 2 : 0, beside = ORIGIN_GAP + needs->origin;
    if (needs->origin == 0 || pane->ops->shows_tree || pane->sideways ||
        pane->label_columns < lead + needs->plain_name + beside)
        return 0;
    return MIN_OF(pane->label_columns - beside, lead + MIN_OF(needs->whole_name, 2 * needs->plain_name)) +
           ORIGIN_GAP;
}

/* One for each row in view, or NULL if they are not of functions. */
static struct caption *make_captions(const struct pane *pane, const struct pane_context *context)
{
    const struct range rows = list_visible(&pane->list);
    if (!pane_lists_functions(pane))
        return NULL;
    const size_t column = origin_column(pane, context);
    struct caption *captions = alloc(range_length(rows), sizeof *captions);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const size_t lead = pane_lead(pane, row);
        captions[row - rows.begin] = (struct caption){
            pane_function_at(pane, row),
            pane->sideways ? SIZE_MAX : pane->label_columns - MIN_OF(lead, pane->label_columns),
            column - MIN_OF(lead, column)};
    }
    captions_make(captions, range_length(rows), context->view, column > 0 || pane->sideways, context->ascii);
    return captions;
}

void draw_rows(const struct pane *pane, const struct pane_context *context,
               void (*draw_row)(struct row_pen *out, uint32_t row))
{
    const struct range rows = list_visible(&pane->list);
    struct caption *captions = make_captions(pane, context);
    for (uint32_t nth = 0; nth < range_length(rows); nth++) {
        const bool is_at_cursor = rows.begin + nth == pane->list.cursor;
        const unsigned style = is_at_cursor && context->has_focus ? STYLE_CURSOR : 0;
        struct row_pen out = {pane,  context,      pen_at(pane_list_rect(pane), (int)nth),
                              style, is_at_cursor, captions ? &captions[nth] : NULL};
        draw_row(&out, rows.begin + nth);
        out.pen.skip = 0;
        pen_repeat(&out.pen, " ", style ? SIZE_MAX : 0, style);
        if (captions)
            caption_free(&captions[nth]);
    }
    free(captions);
}

void draw_table_titles(const struct pane *pane)
{
    const struct rect rect = pane_header_rect(pane);
    struct pen pen = pen_at(rect, rect.height - 1);
    struct buffer titles = {0};
    buffer_add_string(&titles, " ");
    for (int i = 0; i < pane->table.column_count; i++) {
        if (pane->table.is_dropped[i])
            continue;
        table_add_title(&titles, &pane->table, i);
        buffer_repeat(&titles, ' ', COLUMN_GAP);
    }
    buffer_add_string(&titles, pane->table.label_title);
    pen_write(&pen, buffer_text(&titles), STYLE_FAINT);
    buffer_free(&titles);
}

unsigned function_colour(const struct view *view, uint32_t function, enum category category)
{
    const uint32_t home = profile_function(view->profile, function)->home;
    if (category != CATEGORY_PROGRAM)
        return STYLE_CATEGORY + category;
    return view_is_mine(view, function) ? STYLE_OWN + home % OWN_HUES : STYLE_LIBRARY + home % LIBRARY_HUES;
}

/* Without the focus, a mark shows where the cursor is. */
static void draw_mark(struct row_pen *out, const char *mark)
{
    if (!mark && out->is_at_cursor && !out->context->has_focus)
        pen_put(&out->pen, out->context->ascii ? "*" : "▌", STYLE_ACCENT);
    else
        pen_put(&out->pen, mark ? mark : " ", out->style);
}

void draw_gutter(struct row_pen *out)
{
    draw_mark(out, NULL);
    out->pen.skip = sideways_skip(out->pane);
}

static unsigned cell_style(const struct row_pen *out, const struct row *row, uint32_t function,
                           const struct column *column)
{
    const struct view *view = out->context->view;
    if (column->form != FORM_BAR) {
        const int trend = cell_trend(view, row, column);
        return out->style | (trend ? (unsigned)(STYLE_TREND + 2 * trend) : STYLE_PLAIN);
    }
    /* In reverse video, blocks would show what is left of the bar. */
    if (out->context->colours == NO_COLOURS)
        return out->context->ascii ? out->style : STYLE_PLAIN;
    return (out->style & STYLE_CURSOR) |
           (function != NO_ID ? function_colour(view, function, function_tint(view, function)) : STYLE_FAINT);
}

void draw_cells(struct row_pen *out, const struct row *row, uint32_t function, const char *mark)
{
    const struct table *table = &out->pane->table;
    struct buffer cell = {0};
    draw_mark(out, mark);
    for (int i = 0; i < table->column_count; i++) {
        if (table->is_dropped[i])
            continue;
        buffer_cut(&cell, 0);
        table_add_cell(&cell, table, row, i, out->context->ascii);
        /* Blanks in a colour would cost bytes and show nothing. */
        const struct text filled = trim_end(buffer_text(&cell));
        pen_write(&out->pen, filled, cell_style(out, row, function, &table->columns[i]));
        pen_repeat(&out->pen, " ", cell.length - filled.length + COLUMN_GAP, out->style);
    }
    out->pen.skip = sideways_skip(out->pane);
    buffer_free(&cell);
}

static const struct search *highlighted(const struct row_pen *out)
{
    static const struct search nothing;
    if (out->context->highlighted)
        return out->context->highlighted;
    /* Every row that is left is in that module, file or package, and no part of its name shows it. */
    return pane_narrowing(out->pane)->is_by_field ? &nothing : pane_narrowing(out->pane);
}

static bool find_match(const struct row_pen *out, struct text text, struct text *found)
{
    const struct search *search = highlighted(out);
    if (!out->caption)
        return find_in_text(search, text, found);
    return search_matches(search, out->caption->function) && !search->is_by_field &&
           finder_find(&search->finder, text, found);
}

bool draw_searched(struct row_pen *out, struct text text, unsigned added_style)
{
    const unsigned style = out->style | added_style;
    bool has_any = false;
    /* A pattern would take the rest of the text for a new start. */
    const bool may_repeat = !highlighted(out)->finder.pattern;
    for (struct text found;
         pen_room(&out->pen) && (may_repeat || !has_any) && find_match(out, text, &found) && found.length;
         has_any = true) {
        const size_t at = (size_t)(found.start - text.start);
        pen_write(&out->pen, text_head(text, at), style);
        pen_write(&out->pen, found, STYLE_MATCH);
        text = text_from(text, at + found.length);
    }
    pen_write(&out->pen, text, style);
    return has_any;
}

void draw_caption(struct row_pen *out, unsigned added_style)
{
    const struct caption *caption = out->caption;
    const struct view *view = out->context->view;
    if (out->context->needs->has_both_kinds && view_is_mine(view, caption->function) &&
        !view_shows_only_mine(view))
        added_style |= STYLE_BOLD;
    const size_t columns = text_columns(buffer_text(&caption->name)) + caption->marks.length;
    /* What matched may be in a part of the name that there is no room for, and then the index shows it. */
    const bool is_hidden = !draw_searched(out, buffer_text(&caption->name), added_style) &&
                           search_matches(highlighted(out), caption->function);
    const bool is_quiet = !(out->style & STYLE_CURSOR);
    pen_write(&out->pen, text_head(buffer_text(&caption->marks), 1), out->style);
    struct text marks = text_from(buffer_text(&caption->marks), 1);
    const bool is_inlined = scan_suffix(&marks, INLINED_MARK);
    pen_write(&out->pen, marks, is_hidden ? STYLE_MATCH : out->style);
    pen_put(&out->pen, is_inlined ? INLINED_MARK : "", is_quiet ? STYLE_FAINT : out->style);
    if (caption->origin.length == 0)
        return;
    const size_t latest =
        caption->columns - MIN_OF(text_columns(buffer_text(&caption->origin)), caption->columns);
    const size_t start = MAX_OF(columns + ORIGIN_GAP, MIN_OF(caption->origin_at, latest));
    pen_repeat(&out->pen, " ", start - columns, out->style);
    pen_write(&out->pen, buffer_text(&caption->origin), is_quiet ? STYLE_FAINT : out->style);
}

static void draw_table_row(struct row_pen *out, uint32_t number)
{
    const struct row row = table_row(&out->pane->table, number);
    draw_cells(out, &row, row.function, NULL);
    pen_repeat(&out->pen, " ", row.indent, out->style);
    if (out->caption) {
        draw_caption(out, 0);
        return;
    }
    struct buffer text = {0};
    escape_text(&text, row.text, out->context->ascii);
    draw_searched(out, buffer_text(&text), 0);
    buffer_free(&text);
}

void draw_table(const struct pane *pane, const struct pane_context *context)
{
    draw_table_titles(pane);
    draw_rows(pane, context, draw_table_row);
}

void describe_tree(const struct pane *pane, const struct pane_context *context, struct buffer *title)
{
    const struct tree *tree = pane_tree(pane);
    const struct profile *profile = context->view->profile;
    buffer_add_string(title, tree->way == CALLEES ? "top-down" : "bottom-up");
    if (tree->start != NO_ID) {
        buffer_add_string(title, " from ");
        shorten_name(title, profile_function(profile, tree->start)->name, START_NAME_COLUMNS, context->ascii);
    }
    if (!profile_has(profile, HAS_PATH_COSTS))
        buffer_add_string(title, ", ~ estimated");
}
