#include "formats/write/writers.h"

#include "core/base/sort.h"

enum { FLUSH_BYTES = 64 * 1024 };

const struct report_kind report_kinds[] = {
    {"flat", "each function's self and total", write_flat},
    {"graph", "callers and callees, in gprof's layout", write_graph},
    {"tree", "the call tree, top-down", write_tree},
    {"summary", "where the cost went, in words", write_summary, .holds_notes = true},
    {"source", "a function's lines, with their costs", write_source, .shows_code = true},
    {"assembly", "a function's instructions, with their costs", write_assembly, .shows_code = true},
    {"folded", "folded stacks", write_folded},
    {"json", "every function and arc, for programs", write_json, .shows_code = true},
    {"pprof", "pprof's protobuf, gzipped", write_pprof, .is_binary = true},
    {0},
};

const struct report_kind *report_kind_named(struct text name)
{
    for (const struct report_kind *kind = report_kinds; kind->name; kind++)
        if (text_is(name, kind->name))
            return kind;
    return NULL;
}

void report_list_kinds(struct buffer *to, const char *separator)
{
    for (const struct report_kind *kind = report_kinds; kind->name; kind++)
        buffer_printf(to, "%s%s", kind == report_kinds ? "" : separator, kind->name);
}

static void drain(struct report *report)
{
    fwrite(buffer_string(&report->text), 1, report->text.length, report->file);
    buffer_cut(&report->text, 0);
}

bool report_cancel(struct report *report)
{
    report->is_stopped = true;
    return error_cancel(report->error);
}

bool report_flush(struct report *report)
{
    if (report->text.length >= FLUSH_BYTES) {
        drain(report);
        report->is_stopped |= ferror(report->file) != 0;
        if (!progress_report(report->progress, "writing", UNKNOWN))
            report_cancel(report);
    }
    return !report->is_stopped;
}

bool report_write(const struct report_kind *kind, const struct view *view,
                  const struct report_options *options, FILE *file, const struct progress *progress,
                  struct error *error)
{
    struct report report = {
        .view = view, .options = options, .file = file, .progress = progress, .error = error};
    const bool ok = kind->write(&report) && !error_is_set(error);
    if (ok)
        drain(&report);
    buffer_free(&report.text);
    return ok;
}

bool report_needs_stacks(struct report *report)
{
    if (profile_has(report->view->profile, HAS_STACKS))
        return true;
    return error_set(report->error,
                     "this report needs whole stacks, and the profile has only callers and callees");
}

id_list report_functions_by_index(const struct view *view)
{
    keyed_list order = {0};
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        const struct function *function = profile_function(view->profile, i);
        if (view_lists(view, i) || (function->flags & FUNCTION_CYCLE && !view_hides(view, i)))
            array_push(&order, (struct keyed){function->index, i});
    }
    sort_keyed(order.items, order.count);
    id_list functions = {0};
    for (uint32_t i = 0; i < order.count; i++)
        array_push(&functions, order.items[i].id);
    free(order.items);
    return functions;
}
