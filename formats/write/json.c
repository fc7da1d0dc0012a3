/* The JSON report. docs/reports.md gives its keys. */
#include "formats/write/writers.h"

#include <inttypes.h>

#include "core/query/estimates.h"
#include "core/text/escape.h"
#include "core/text/number.h"
#include "formats/write/assembly.h"

static void add_number(struct buffer *json, const char *key, double value)
{
    buffer_add_string(json, ", \"");
    buffer_add_string(json, key);
    buffer_add_string(json, "\": ");
    if (is_known(value))
        number_exact(json, value);
    else
        buffer_add_string(json, "null");
}

static void add_side(struct buffer *json, const char *key, const char *side, double value)
{
    char side_key[32];
    snprintf(side_key, sizeof side_key, "%s_%s", key, side);
    add_number(json, side_key, value);
}

/* In a comparison the key holds the change, and the two sides come beside it. */
static void add_cost(struct buffer *json, const struct view *view, const char *key, struct cost cost)
{
    if (!profile_has(view->profile, HAS_TWO_SIDES)) {
        add_number(json, key, cost.on[AFTER]);
        return;
    }
    add_number(json, key, cost.on[AFTER] - cost.on[BEFORE]);
    add_side(json, key, "before", cost.on[BEFORE]);
    add_side(json, key, "after", cost.on[AFTER]);
}

static void add_marked_cost(struct buffer *json, const struct view *view, const char *key, struct cost cost,
                            bool is_estimate)
{
    add_cost(json, view, key, cost);
    if (is_estimate && cost_is_known(cost))
        buffer_printf(json, ", \"%s_is_estimate\": true", key);
}

static void add_string(struct buffer *json, const char *key, const char *value)
{
    if (*value) {
        buffer_printf(json, ", \"%s\": ", key);
        escape_json(json, value);
    }
}

static void add_metric(struct buffer *json, const struct metric *metric)
{
    buffer_add_string(json, "{\"name\": ");
    escape_json(json, metric->name);
    buffer_add_string(json, ", \"unit\": ");
    escape_json(json, metric->unit_word);
    buffer_add_string(json, "}");
}

static void open_function(struct buffer *json, const struct function *function)
{
    buffer_add_string(json, "{\"index\": ");
    number_exact(json, function->index);
    buffer_add_string(json, ", \"name\": ");
    escape_json(json, function->name);
}

static void add_neighbours(struct buffer *json, const struct view *view, uint32_t function,
                           enum direction way)
{
    buffer_add_string(json, way == CALLERS ? ",\n   \"callers\": [" : ",\n   \"callees\": [");
    for (uint32_t i = 0; i < totals_arc_count(view->totals, function, way); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, function, way, i);
        buffer_add_string(json, i ? ", " : "");
        open_function(json, profile_function(view->profile, arc_far_end(arc, way)));
        add_marked_cost(json, view, "total", arc->total, arc_estimates(view, arc).total);
        add_cost(json, view, "calls", arc->calls);
        buffer_add_string(json, "}");
    }
    buffer_add_string(json, "]");
}

static void add_function(struct buffer *json, const struct view *view, uint32_t id)
{
    const struct function *function = profile_function(view->profile, id);
    open_function(json, function);
    const struct estimates estimated = function_estimates(view, id);
    add_marked_cost(json, view, "self", view->totals->functions[id].self, estimated.self);
    add_marked_cost(json, view, "total", view->totals->functions[id].total, estimated.total);
    add_cost(json, view, "calls", view_calls(view, id));
    add_string(json, "module", function->module);
    add_string(json, "file", function->file);
    if (function->flags & (FUNCTION_NEW | FUNCTION_GONE))
        add_string(json, "only", function->flags & FUNCTION_NEW ? "after" : "before");
    buffer_add_string(json, is_only_inlined(function) ? ", \"inlined\": true" : "");
    if (function->cycle != NO_ID)
        add_number(json, "cycle", profile_function(view->profile, function->cycle)->index);
    add_neighbours(json, view, id, CALLERS);
    add_neighbours(json, view, id, CALLEES);
}

static void add_lines(struct buffer *json, const struct listing_request *request)
{
    const line_list lines = listing_costs(request, NULL);
    buffer_add_string(json, ",\n   \"lines\": [");
    for (uint32_t i = 0; i < lines.count; i++) {
        buffer_add_string(json, i ? ",\n    {\"file\": " : "\n    {\"file\": ");
        escape_json(json, lines.items[i].file);
        add_number(json, "line", lines.items[i].line);
        const struct estimates estimated =
            place_estimates(request->view, request->function, lines.items[i].self, lines.items[i].total);
        add_marked_cost(json, request->view, "self", lines.items[i].self, estimated.self);
        add_marked_cost(json, request->view, "total", lines.items[i].total, estimated.total);
        buffer_add_string(json, "}");
    }
    buffer_add_string(json, "]");
    free(lines.items);
}

static void add_instruction(struct buffer *json, const struct view *view, uint32_t function,
                            const struct instruction_totals *instruction)
{
    struct buffer text = {0};
    instruction_add_text(&text, view, instruction, SIZE_MAX);
    buffer_printf(json, "{\"address\": \"0x%" PRIx64 "\"", instruction->code.address);
    add_string(json, "text", buffer_string(&text));
    const struct estimates estimated = place_estimates(view, function, instruction->self, instruction->total);
    add_marked_cost(json, view, "self", instruction->self, estimated.self || instruction->is_estimate);
    add_marked_cost(json, view, "total", instruction->total, estimated.total);
    buffer_add_string(json, "}");
    buffer_free(&text);
}

/* Of code that the function is only inlined into, it lists just the instructions with a cost. */
static void add_instructions(struct buffer *json, const struct listing_request *request)
{
    struct function_code code =
        view_instructions(request->view, request->function, request->settings->syntax);
    const char *separator = "\n    ";
    add_string(json, "code_note", buffer_string(&code.trouble));
    buffer_add_string(json, code.pieces.count ? ",\n   \"instructions\": [" : "");
    for (uint32_t nth = 0; nth < code.pieces.count; nth++) {
        const struct piece *piece = &code.pieces.items[nth];
        for (uint32_t i = piece->instructions.begin; i < piece->instructions.end; i++) {
            if (!piece->is_own && !code.instructions.items[i].has_cost)
                continue;
            buffer_add_string(json, separator);
            add_instruction(json, request->view, request->function, &code.instructions.items[i]);
            separator = ",\n    ";
        }
    }
    buffer_add_string(json, code.pieces.count ? "]" : "");
    function_code_free(&code);
}

static void add_functions(struct report *report, const id_list *functions, bool cycles, const bool *with_code)
{
    const char *separator = "\n  ";
    buffer_add_string(&report->text, cycles ? ",\n \"cycles\": [" : ",\n \"functions\": [");
    for (uint32_t i = 0; i < functions->count && report_flush(report); i++) {
        if (view_lists(report->view, functions->items[i]) == cycles)
            continue;
        buffer_add_string(&report->text, separator);
        add_function(&report->text, report->view, functions->items[i]);
        if (with_code && with_code[functions->items[i]]) {
            const struct listing_request request = report_listing(report, functions->items[i]);
            add_lines(&report->text, &request);
            add_instructions(&report->text, &request);
        }
        buffer_add_string(&report->text, "}");
        separator = ",\n  ";
    }
    buffer_add_string(&report->text, "]");
}

static void add_category(struct buffer *json, const struct view *view, const char *name, struct cost total)
{
    buffer_printf(json, "{\"name\": \"%s\"", name);
    add_cost(json, view, "total", total);
    buffer_add_string(json, "}");
}

static void add_categories(struct buffer *json, const struct view *view)
{
    buffer_add_string(json, ",\n \"categories\": [");
    add_category(json, view, category_name(CATEGORY_PROGRAM), view_category(view, CATEGORY_PROGRAM));
    for (enum category category = 0; category < CATEGORY_COUNT; category++) {
        if (category != CATEGORY_PROGRAM && cost_weight(view_category(view, category)) > 0) {
            buffer_add_string(json, ", ");
            add_category(json, view, category_name(category), view_category(view, category));
        }
    }
    if (cost_weight(view_remainder(view)) > 0) {
        buffer_add_string(json, ", ");
        add_category(json, view, view_remainder_name(view), view_remainder(view));
    }
    buffer_add_string(json, "]");
}

static void add_head(struct buffer *json, const struct view *view)
{
    const struct profile *profile = view->profile;
    buffer_add_string(json, "{\"format\": ");
    escape_json(json, profile->format);
    buffer_add_string(json, ",\n \"metrics\": [");
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        buffer_add_string(json, i ? ", " : "");
        add_metric(json, &profile->metrics.items[i]);
    }
    buffer_add_string(json, "],\n \"metric\": ");
    add_metric(json, view->metric);
    add_marked_cost(json, view, "total", view->metric->total,
                    view->metric->total_is_estimate || view->metric->is_estimate);
    add_number(json, "duration", view->given->duration);
    buffer_add_string(json, ",\n \"notes\": [");
    for (uint32_t i = 0; i < profile->notes.count; i++) {
        buffer_add_string(json, i ? ", " : "");
        escape_json(json, profile->notes.items[i].text);
    }
    buffer_add_string(json, "]");
}

bool write_json(struct report *report)
{
    bool *with_code = report->options->function ? report_chosen_functions(report) : NULL;
    if (error_is_set(report->error))
        return false;
    id_list functions = report_functions_by_index(report->view);
    add_head(&report->text, report->view);
    add_categories(&report->text, report->view);
    add_functions(report, &functions, false, with_code);
    add_functions(report, &functions, true, NULL);
    buffer_add_string(&report->text, "}\n");
    free(functions.items);
    free(with_code);
    return view_goes_on(report->view, "writing", 1) || report_cancel(report);
}
