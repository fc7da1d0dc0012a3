#include "formats/write/listing.h"

#include <stdio.h>
#include <sys/stat.h>

#include "core/base/scan.h"
#include "core/present/tables.h"
#include "core/text/escape.h"

enum { TAB_COLUMNS = 4 };

static bool read_status(void *status, const char *path)
{
    return stat(path, status) == 0 && S_ISREG(((struct stat *)status)->st_mode);
}

/* Why the numbers of the file's lines may not mean in the base what they do now, or NULL. */
static const char *doubt_about_base(const struct listing_request *request, const char *file)
{
    const struct code_settings *settings = request->settings;
    const enum sameness sameness = view_sameness(request->view, request->function, file);
    struct stat status;
    if (sameness == OTHER_BUILD)
        return "The base ran another build, so its costs are left off these lines.";
    if (sameness == FUNCTIONS_MOVED)
        return "This file's functions have moved since the base, so its costs are left off.";
    if (sameness == SAME_AS_FAR_AS_KNOWN && settings->base_written &&
        source_file_search(file, settings->source_folders, read_status, &status) &&
        status.st_mtime > settings->base_written)
        return "This file is newer than the base, so the base's costs are left off.";
    return NULL;
}

static bool lacks_base(const struct view *view, uint32_t function, const line_list *costs)
{
    for (uint32_t i = 0; i < costs->count; i++)
        if (costs->items[i].total.on[BEFORE] > 0 || costs->items[i].self.on[BEFORE] > 0)
            return false;
    return view->totals->functions[function].total.on[BEFORE] > 0;
}

line_list listing_costs(const struct listing_request *request, const char **reason)
{
    line_list costs = view_lines(request->view, request->function);
    if (!profile_has(request->view->profile, HAS_TWO_SIDES))
        return costs;
    const char *for_all =
        lacks_base(request->view, request->function, &costs) ? "The base has no costs per line." : NULL;
    struct dictionary files = {0};
    for (uint32_t i = 0; i < costs.count; i++)
        dictionary_add(&files, text_of(costs.items[i].file));
    for (uint32_t i = 0; i < files.entries.count; i++) {
        const char *file = dictionary_key(&files, i).start,
                   *doubt = for_all ? for_all : doubt_about_base(request, file);
        if (doubt)
            lines_forget_base(&costs, file);
        if (doubt && reason)
            *reason = doubt;
    }
    dictionary_free(&files);
    return costs;
}

static struct row listing_row(const struct table *table, uint32_t item)
{
    const struct source_listing *listing = table->source;
    if (item == NO_ID)
        return blank_row(table->view);
    struct row row = row_new(table->view, NO_ID);
    row.self = listing->costs.items[item].self;
    row.total = listing->costs.items[item].total;
    row_mark(&row, place_estimates(table->view, listing->function, row.self, row.total));
    return row;
}

static void release_file(void *file)
{
    source_file_free(file);
    free(file);
}

static struct counted *open_file(const struct listing_request *request, const char *name)
{
    struct source_file *file = alloc_zeroed(1, sizeof *file);
    source_file_open(file, name, request->settings->source_folders, request->agreed);
    return counted_new(file, release_file);
}

static void list_rows(struct source_listing *listing, uint32_t hottest)
{
    id_list *rows = &listing->table.items;
    const uint32_t lines = listing->file->lines.count;
    while (rows->count < lines)
        array_push(rows, NO_ID);
    for (uint32_t i = 0; i < listing->costs.count; i++) {
        const struct line_totals *cost = &listing->costs.items[i];
        const bool has_text = cost->line <= lines && strcmp(cost->file, listing->name) == 0;
        if (has_text)
            rows->items[cost->line - 1] = i;
        else
            array_push(rows, i);
        if (i == hottest)
            listing->hottest_row = has_text ? cost->line - 1 : rows->count - 1;
    }
}

struct source_listing *listing_new(const struct listing_request *request,
                                   const struct source_listing *earlier)
{
    const struct view *view = request->view;
    const uint32_t function = request->function;
    struct source_listing *listing = alloc(1, sizeof *listing);
    *listing = (struct source_listing){.function = function, .name = ""};
    line_table(&listing->table, view);
    listing->table.make_row = listing_row;
    listing->table.source = listing;
    listing->table.label_title = "line";
    if (function != NO_ID) {
        listing->costs = listing_costs(request, &listing->without_base);
        listing->name = profile_function(view->profile, function)->file;
        listing->hottest_row = MAX_OF(profile_function(view->profile, function)->line, 1) - 1;
    }
    const uint32_t hottest = hottest_line(view, &listing->costs);
    if (listing->costs.count)
        listing->name = listing->costs.items[hottest].file;
    if (earlier && strcmp(earlier->name, listing->name) == 0)
        listing->held_file = counted_hold(earlier->held_file);
    else
        listing->held_file = open_file(request, listing->name);
    listing->file = counted_thing(listing->held_file);
    list_rows(listing, hottest);
    return listing;
}

void listing_free(struct source_listing *listing)
{
    table_free(&listing->table);
    free(listing->costs.items);
    counted_drop(listing->held_file);
    free(listing);
}

struct text listing_text(const struct source_listing *listing, uint32_t row)
{
    if (row < listing->file->lines.count)
        return listing->file->lines.items[row];
    return text_of(listing->costs.items[listing->table.items.items[row]].file);
}

void listing_add_number(struct buffer *to, const struct source_listing *listing, uint32_t row)
{
    const uint32_t lines = listing->file->lines.count;
    /* As many digits as the last line's number has. */
    const int digits = lines > 0 && lines == listing->table.items.count
                           ? MAX_OF(snprintf(NULL, 0, "%u", (unsigned)lines), 4)
                           : 5;
    const uint32_t number =
        row < lines ? row + 1 : listing->costs.items[listing->table.items.items[row]].line;
    buffer_printf(to, "%*u%*s", digits, (unsigned)number, COLUMN_GAP, "");
}

void listing_add_line(struct buffer *to, struct text line, bool ascii)
{
    for (struct text piece; scan_until(&line, "\t", &piece);) {
        const size_t start = to->length;
        escape_text(to, piece, ascii);
        buffer_repeat(to, ' ', TAB_COLUMNS - text_columns(text_from(buffer_text(to), start)) % TAB_COLUMNS);
    }
    escape_text(to, line, ascii);
}

void listing_add_trouble(struct buffer *to, const struct source_listing *listing, const char *consent)
{
    if (listing->table.view->ungrouped)
        buffer_add_string(
            to, "Costs per line are for functions. Open the group in the flat pane to see its own.");
    else if (!*listing->name && !listing->without_base)
        buffer_add_string(to, "The profile names no source file for this function.");
    else if (listing->file->is_withheld)
        buffer_printf(to, "Others may not read this file; %s: %s", consent,
                      buffer_string(&listing->file->path));
    else if (listing->without_base)
        buffer_add_string(to, listing->without_base);
    else if (listing->file->path.length == 0)
        buffer_printf(to, "File not found; try --source-path=DIR: %s", listing->name);
    else if (listing->costs.count == 0)
        buffer_add_string(to, "The profile has no costs per line for this function.");
}

void listing_write(struct buffer *to, const struct source_listing *listing, uint32_t context)
{
    struct table table = listing->table;
    const uint32_t count = table.items.count, lines = listing->file->lines.count;
    table_measure(&table, (struct range){0, count});
    table_write_cells(to, &table, NULL);
    escape_text(to, text_of(listing->name), false);
    struct task task = view_task(table.view, "writing");
    uint32_t last_cost = NO_ID, next_cost = 0, next_row = NO_ID;
    for (uint32_t i = 0; i < count && task_goes_on(&task, 32); i++) {
        while (next_cost < lines && (next_cost < i || table.items.items[next_cost] == NO_ID))
            next_cost++;
        last_cost = table.items.items[i] != NO_ID ? i : last_cost;
        const bool is_near = (last_cost != NO_ID && i - last_cost <= context) ||
                             (next_cost < lines && next_cost - i <= context);
        if (!is_near && context != UINT32_MAX)
            continue;
        const struct row row = table_row(&table, i);
        buffer_add_string(to, next_row != NO_ID && next_row != i ? "\n\n" : "\n");
        table_write_cells(to, &table, &row);
        listing_add_number(to, listing, i);
        listing_add_line(to, listing_text(listing, i), false);
        next_row = i + 1;
    }
    buffer_add_string(to, "\n");
}
