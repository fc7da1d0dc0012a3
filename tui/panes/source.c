/* The selected function's source, with the cost of each line. */
#include "tui/panes/panes.h"

#include "core/present/tables.h"
#include "core/query/lines.h"
#include "core/text/escape.h"
#include "formats/input/source_file.h"
#include "tui/browser/browser.h"
#include "tui/panes/rows.h"

enum { TAB_COLUMNS = 4, LONGEST_SHOWN = 1024 };

/* The rows are the file's lines, and then any costs that have no line there. */
struct source {
    struct pane pane;
    struct table table; /* an item is a number in `costs`, or NO_ID for a line that cost nothing */
    uint32_t function;
    line_list costs;
    const char *name; /* of the file, as the profile has it */
    struct source_file file;
};

static struct row source_row(const struct table *table, uint32_t item)
{
    const struct source *source = table->source;
    struct row row = row_new(table->view, NO_ID);
    if (item == NO_ID) {
        row.blank = QUANTITY_BIT(QUANTITY_SELF) | QUANTITY_BIT(QUANTITY_TOTAL);
    } else {
        row.self = source->costs.items[item].self;
        row.total = source->costs.items[item].total;
    }
    return row;
}

static void open_file(struct source *source, const char *name)
{
    const struct browser *browser = source->pane.browser;
    if (!source->name || strcmp(source->name, name) != 0)
        source_file_open(&source->file, name, browser->settings->source_folders, &browser->consent.agreed);
    source->name = name;
}

static void show(struct source *source, uint32_t function)
{
    const struct view *view = source->pane.browser->view;
    id_list *rows = &source->table.items;
    free(source->costs.items);
    source->function = function;
    source->costs = function != NO_ID ? view_lines(view, function) : (line_list){0};
    const uint32_t hottest = hottest_line(view, &source->costs);
    open_file(source, source->costs.count ? source->costs.items[hottest].file
                      : function != NO_ID ? profile_function(view->profile, function)->file
                                          : "");
    for (rows->count = 0; rows->count < source->file.lines.count;)
        array_push(rows, NO_ID);
    uint32_t cursor = function != NO_ID ? MAX_OF(profile_function(view->profile, function)->line, 1) - 1 : 0;
    for (uint32_t i = 0; i < source->costs.count; i++) {
        const struct line_totals *cost = &source->costs.items[i];
        const bool has_text = cost->line <= source->file.lines.count && strcmp(cost->file, source->name) == 0;
        if (has_text)
            rows->items[cost->line - 1] = i;
        else
            array_push(rows, i);
        if (i == hottest)
            cursor = has_text ? cost->line - 1 : rows->count - 1;
    }
    source->pane.list.count = rows->count;
    source->pane.list.height = (uint32_t)pane_list_rect(&source->pane).height;
    list_place(&source->pane.list, cursor, source->pane.list.height / 2);
}

static void source_build(struct pane *pane)
{
    struct source *source = (struct source *)pane;
    plain_table(&source->table, pane->browser->view, true);
    source->table.make_row = source_row;
    source->table.source = source;
    source->table.label_title = " line";
    pane->table = &source->table;
    show(source, pane->browser->selected);
}

static void source_release(struct pane *pane)
{
    struct source *source = (struct source *)pane;
    table_free(&source->table);
    free(source->costs.items);
    source_file_free(&source->file);
    *source = (struct source){.pane = *pane};
}

static void source_follow_selection(struct pane *pane)
{
    struct source *source = (struct source *)pane;
    if (source->function != pane->browser->selected)
        show(source, pane->browser->selected);
}

static void source_restore(struct pane *pane, const struct place *place)
{
    if (place->function == ((struct source *)pane)->function)
        list_place(&pane->list, place->row, place->offset);
}

static uint32_t source_function_at(const struct pane *pane, uint32_t row)
{
    (void)row;
    return ((const struct source *)pane)->function;
}

static struct text source_text_at(const struct pane *pane, uint32_t row)
{
    const struct source *source = (const struct source *)pane;
    return row < source->file.lines.count ? source->file.lines.items[row]
                                          : text_of(source->costs.items[source->table.items.items[row]].file);
}

static uint32_t line_number(const struct source *source, uint32_t row)
{
    return row < source->file.lines.count ? row + 1
                                          : source->costs.items[source->table.items.items[row]].line;
}

static void add_withheld(const struct source *source, struct buffer *to)
{
    buffer_add_string(to, "Others may not read this file; ");
    if (!keymap_hint(source->pane.browser->settings->keymap, CONTEXT_EVERYWHERE, ACTION_FOLLOW, to))
        buffer_add_string(to, "follow");
    buffer_printf(to, " asks to open it: %s", buffer_string(&source->file.path));
}

/* What the user has to be told first, if anything. */
static bool add_trouble(const struct source *source, struct buffer *to)
{
    if (!*source->name)
        buffer_add_string(to, "The profile names no source file for this function.");
    else if (source->file.path.length == 0)
        buffer_printf(to, "File not found; try --source-path=DIR: %s", source->name);
    else if (source->file.is_withheld)
        add_withheld(source, to);
    else if (source->costs.count == 0)
        buffer_add_string(to, "The profile has no costs per line for this function.");
    return to->length > 0;
}

static int source_header_rows(const struct pane *pane)
{
    const struct source *source = (const struct source *)pane;
    return source->file.lines.count && source->costs.count ? 1 : 2;
}

static void source_draw_header(struct pane *pane, struct rect rect)
{
    struct buffer trouble = {0};
    if (add_trouble((struct source *)pane, &trouble)) {
        struct pen pen = pen_at(rect, 0);
        pen_put(&pen, " ", STYLE_PLAIN);
        pen_write_raw(&pen, buffer_text(&trouble), STYLE_WARNING, pane->browser->ascii);
    }
    if (pane->list.count && rect.height >= source_header_rows(pane))
        draw_table_titles(pane, rect);
    buffer_free(&trouble);
}

static void add_line(struct buffer *to, const struct source *source, uint32_t row, size_t most, bool ascii)
{
    struct text rest = text_head(source_text_at(&source->pane, row), most), piece;
    buffer_printf(to, "%5u  ", (unsigned)line_number(source, row));
    while (scan_until(&rest, "\t", &piece)) {
        const size_t start = to->length;
        escape_text(to, piece, ascii);
        buffer_repeat(to, ' ', TAB_COLUMNS - text_columns(text_from(buffer_text(to), start)) % TAB_COLUMNS);
    }
    escape_text(to, rest, ascii);
}

static void source_draw_row(struct pane *pane, struct pen *pen, uint32_t number, unsigned style)
{
    const struct row row = table_row(pane->table, number);
    struct buffer line = {0};
    add_line(&line, (struct source *)pane, number, LONGEST_SHOWN, pane->browser->ascii);
    draw_cells(pane, pen, &row, " ", style);
    draw_searched(pane, pen, buffer_text(&line), style | (row.blank ? 0 : STYLE_BOLD));
    buffer_free(&line);
}

static void source_write(struct pane *pane, struct buffer *to)
{
    table_measure(pane->table, (struct range){0, pane->list.count});
    table_add_titles(to, pane->table);
    escape_text(to, text_of(((struct source *)pane)->name), false);
    for (uint32_t i = 0; i < pane->list.count; i++) {
        const struct row row = table_row(pane->table, i);
        buffer_add_string(to, "\n");
        table_add_cells(to, pane->table, &row, true);
        add_line(to, (struct source *)pane, i, SIZE_MAX, false);
    }
    buffer_add_string(to, "\n");
}

static void source_describe(const struct pane *pane, struct buffer *to)
{
    buffer_add(to, text_base_name(text_of(((const struct source *)pane)->name)));
}

static bool source_act(struct pane *pane, struct request request)
{
    const struct source_file *file = &((struct source *)pane)->file;
    if (request.action != ACTION_FOLLOW || !file->is_withheld)
        return false;
    consent_ask(pane->browser, buffer_string(&file->path), ACTION_NONE);
    return true;
}

bool source_is_private(const struct pane *pane)
{
    const struct source_file *file = &((const struct source *)pane)->file;
    return file->is_private && !file->is_withheld;
}

bool source_position(struct pane *pane, const char **path, uint32_t *line)
{
    /* The path may lead elsewhere than when the file was read, so it is judged anew. */
    pane_invalidate(pane);
    const struct source *source = (struct source *)pane_ready(pane);
    if (source->file.is_withheld) {
        consent_ask(pane->browser, buffer_string(&source->file.path), ACTION_EDIT);
        return false;
    }
    if (source->file.path.length == 0) {
        struct buffer trouble = {0};
        add_trouble(source, &trouble);
        browser_complain(pane->browser, "%s", buffer_string(&trouble));
        buffer_free(&trouble);
        return false;
    }
    *path = buffer_string(&source->file.path);
    *line = MIN_OF(pane->list.cursor + 1, source->file.lines.count);
    return true;
}

const struct pane_ops source_pane = {
    .name = "source",
    .size = sizeof(struct source),
    .hints = {ACTION_EDIT, ACTION_CALLER, ACTION_CALLEE, ACTION_ZOOM_PANE},
    .build = source_build,
    .release = source_release,
    .follow_selection = source_follow_selection,
    .header_rows = source_header_rows,
    .draw_header = source_draw_header,
    .draw_row = source_draw_row,
    .describe = source_describe,
    .function_at = source_function_at,
    .text_at = source_text_at,
    .act = source_act,
    .restore = source_restore,
    .write = source_write,
};
