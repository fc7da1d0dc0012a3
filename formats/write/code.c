/* The reports of source and of assembly. */
#include "formats/write/writers.h"

#include "core/present/heading.h"
#include "core/present/tables.h"
#include "core/query/matching.h"
#include "core/text/escape.h"
#include "formats/write/assembly.h"

/* Lines that are shown around one with a cost. */
enum { SOURCE_CONTEXT = 5 };

struct listing_request report_listing(const struct report *report, uint32_t function)
{
    static const struct dictionary none;
    return (struct listing_request){report->view, function, &report->options->code, &none};
}

bool *report_chosen_functions(struct report *report)
{
    const struct view *view = report->view;
    struct task task = view_task(view, "matching");
    bool *chosen = matching_functions(view->profile, report->options->function, &task, report->error);
    bool has_any = false;
    for (uint32_t i = 0; chosen && i < view->profile->functions.count; i++) {
        chosen[i] &= view_lists(view, i);
        has_any |= chosen[i];
    }
    if (has_any)
        return chosen;
    if (chosen)
        error_set(report->error, "no function that is listed matches --function=%s",
                  report->options->function);
    free(chosen);
    return NULL;
}

/* Those that were asked for, or else the hottest, by self and then total. The caller frees the items. */
static id_list list_functions(struct report *report)
{
    const struct view *view = report->view;
    bool *chosen = report->options->function ? report_chosen_functions(report) : NULL;
    struct table table = {0};
    if (!error_is_set(report->error) && !flat_table(&table, view, chosen))
        report_cancel(report);
    free(chosen);
    if (!report->options->function)
        table.items.count = MIN_OF(table.items.count, 1);
    if (table.items.count == 0)
        error_set(report->error, "no function is listed");
    return table.items;
}

/* Adds the rows, or else what keeps them from being shown. Returns whether there were any. */
typedef bool code_writer(struct buffer *to, const struct listing_request *request, struct buffer *trouble);

static bool add_source(struct buffer *to, const struct listing_request *request, struct buffer *trouble)
{
    struct source_listing *listing = listing_new(request, NULL);
    const bool has_rows = listing->costs.count > 0;
    listing_add_trouble(trouble, listing, "--source-path=DIR allows it");
    if (has_rows)
        listing_write(to, listing, SOURCE_CONTEXT);
    listing_free(listing);
    return has_rows;
}

static bool add_assembly(struct buffer *to, const struct listing_request *request, struct buffer *trouble)
{
    struct assembly *assembly = assembly_new(request, request->settings->syntax);
    const bool has_rows = assembly->rows.count > 0;
    buffer_add(trouble, buffer_text(&assembly->code.trouble));
    if (has_rows)
        assembly_write(to, assembly);
    assembly_free(assembly);
    return has_rows;
}

static void add_title(struct buffer *to, const struct view *view, uint32_t id, struct text trouble)
{
    const struct function *function = profile_function(view->profile, id);
    buffer_add_string(to, "\n");
    escape_text(to, text_of(function->name), false);
    add_index(to, function);
    buffer_add_string(to, is_only_inlined(function) ? ", inlined\n" : "\n");
    escape_text(to, trouble, false);
    buffer_add_string(to, trouble.length ? "\n" : "");
}

/* It fails, with the first function's trouble, unless there is something to show for one of them. */
static bool write_code(struct report *report, code_writer *add_rows)
{
    id_list functions = list_functions(report);
    struct buffer rows = {0}, trouble = {0};
    struct error first = {0};
    bool has_any = false;
    heading_write(&report->text, report->view);
    for (uint32_t i = 0; i < functions.count && (!has_any || report_flush(report)); i++) {
        const struct listing_request request = report_listing(report, functions.items[i]);
        buffer_cut(&rows, 0);
        buffer_cut(&trouble, 0);
        has_any |= add_rows(&rows, &request, &trouble);
        add_title(&report->text, report->view, functions.items[i], buffer_text(&trouble));
        buffer_add(&report->text, buffer_text(&rows));
        if (i == 0)
            error_set(&first, "%.100s: %s", profile_function(report->view->profile, functions.items[i])->name,
                      buffer_string(&trouble));
    }
    if (!view_goes_on(report->view, "writing", 1))
        report_cancel(report);
    else if (!has_any && functions.count)
        error_pass(report->error, &first, NULL);
    free(functions.items);
    buffer_free(&rows);
    buffer_free(&trouble);
    return has_any;
}

bool write_source(struct report *report)
{
    return write_code(report, add_source);
}

bool write_assembly(struct report *report)
{
    return write_code(report, add_assembly);
}
