#include "tui/panes/listing.h"

#include "core/present/tables.h"

static struct row listing_row(const struct table *table, uint32_t item)
{
    const struct source_listing *listing = table->source;
    struct row row = row_new(table->view, NO_ID);
    if (item == NO_ID) {
        row.blank = QUANTITY_BIT(QUANTITY_SELF) | QUANTITY_BIT(QUANTITY_TOTAL);
    } else {
        row.self = listing->costs.items[item].self;
        row.total = listing->costs.items[item].total;
    }
    return row;
}

static void release_file(void *file)
{
    source_file_free(file);
    free(file);
}

static struct counted *open_file(const struct pane_context *context, const char *name)
{
    struct source_file *file = alloc_zeroed(1, sizeof *file);
    source_file_open(file, name, context->settings->source_folders, context->agreed);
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

struct source_listing *listing_new(const struct pane_context *context, uint32_t function,
                                   const struct source_listing *earlier)
{
    const struct view *view = context->view;
    struct source_listing *listing = alloc(1, sizeof *listing);
    *listing = (struct source_listing){.function = function, .name = ""};
    line_table(&listing->table, view);
    listing->table.make_row = listing_row;
    listing->table.source = listing;
    listing->table.label_title = "line";
    if (function != NO_ID) {
        listing->costs = view_lines(view, function);
        listing->name = profile_function(view->profile, function)->file;
        listing->hottest_row = MAX_OF(profile_function(view->profile, function)->line, 1) - 1;
    }
    const uint32_t hottest = hottest_line(view, &listing->costs);
    if (listing->costs.count)
        listing->name = listing->costs.items[hottest].file;
    if (earlier && strcmp(earlier->name, listing->name) == 0)
        listing->held_file = counted_hold(earlier->held_file);
    else
        listing->held_file = open_file(context, listing->name);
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

uint32_t listing_line_number(const struct source_listing *listing, uint32_t row)
{
    if (row < listing->file->lines.count)
        return row + 1;
    return listing->costs.items[listing->table.items.items[row]].line;
}

static void add_withheld(const struct source_listing *listing, const struct keymap *keymap, struct buffer *to)
{
    buffer_add_string(to, "Others may not read this file; ");
    if (!keymap_hint(keymap, CONTEXT_EVERYWHERE, ACTION_FOLLOW, to))
        buffer_add_string(to, "follow");
    buffer_printf(to, " asks to open it: %s", buffer_string(&listing->file->path));
}

void listing_add_trouble(const struct source_listing *listing, const struct keymap *keymap, struct buffer *to)
{
    if (listing->table.view->ungrouped)
        buffer_add_string(
            to, "Costs per line are for functions. Open the group in the flat pane to see its own.");
    else if (!*listing->name)
        buffer_add_string(to, "The profile names no source file for this function.");
    else if (listing->file->path.length == 0)
        buffer_printf(to, "File not found; try --source-path=DIR: %s", listing->name);
    else if (listing->file->is_withheld)
        add_withheld(listing, keymap, to);
    else if (listing->costs.count == 0)
        buffer_add_string(to, "The profile has no costs per line for this function.");
}
