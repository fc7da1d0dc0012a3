#include "core/present/summary.h"

#include <assert.h>

#include "core/present/blame.h"
#include "core/present/table.h"
#include "core/present/verdict.h"
#include "core/text/escape.h"
#include "core/text/number.h"

enum { INDENT = 2, NARROWEST = 24, THIN_SAMPLES = 100 };

/* A culprit with less than this part of its category is not worth a line. */
static const double LEAST_BLAME = 0.02;

struct writer {
    const struct view *view;
    struct task task;
    summary lines;
    size_t columns;
    bool ascii;
    uint32_t category, evidence; /* for the lines being added */
};

static struct buffer *add_line(struct writer *writer, bool is_heading, size_t indent)
{
    array_push(&writer->lines, (struct summary_line){{0}, is_heading, writer->evidence, writer->category});
    buffer_repeat(&array_last(&writer->lines).text, ' ', indent);
    return &array_last(&writer->lines).text;
}

static struct buffer *add_heading(struct writer *writer, uint32_t category, uint32_t evidence)
{
    writer->category = writer->evidence = NO_ID;
    if (writer->lines.count)
        add_line(writer, false, 0);
    writer->category = category;
    writer->evidence = evidence;
    return add_line(writer, true, 0);
}

static void add_wrapped(struct writer *writer, struct text text)
{
    while (text.length) {
        struct text line = text_fit_start(text, writer->columns - INDENT);
        const size_t space = text_find_last(text_head(text, line.length + 1), " ");
        if (line.length < text.length && space != TEXT_NOT_FOUND && space > 0)
            line.length = space;
        buffer_add(add_line(writer, false, INDENT), line);
        text = text_from(text, line.length + text_starts(text_from(text, line.length), " "));
    }
}

PRINTF_LIKE(2, 3) static void add_paragraph(struct writer *writer, const char *format, ...)
{
    struct buffer raw = {0}, escaped = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    escape_text(&escaped, buffer_text(&raw), writer->ascii);
    add_wrapped(writer, buffer_text(&escaped));
    buffer_free(&raw);
    buffer_free(&escaped);
}

/* Starts a line with a share in a column of its own. */
static struct buffer *add_share_line(struct writer *writer, struct culprit culprit)
{
    struct buffer share = {0};
    add_share(&share, writer->view, culprit.cost, culprit.is_estimate);
    struct buffer *line = add_line(writer, false, INDENT);
    array_last(&writer->lines).function = culprit.function;
    buffer_printf(line, "%7s  ", buffer_string(&share));
    buffer_free(&share);
    return line;
}

static void add_culprits(struct writer *writer, const char *title, const struct culprit *culprits,
                         enum category of)
{
    const struct view *view = writer->view;
    const double least = LEAST_BLAME * view_rank(view, view_category(view, of));
    for (int i = 0;
         i < MOST_BLAMED && culprits[i].function != NO_ID && view_rank(view, culprits[i].cost) >= least;
         i++) {
        if (i == 0)
            add_paragraph(writer, "%s", title);
        struct buffer *line = add_share_line(writer, culprits[i]);
        const struct row row = row_new(view, culprits[i].function);
        array_last(&writer->lines).names_function = true;
        add_row_label(line, view, &row, writer->columns - MIN_OF(line->length, writer->columns),
                      writer->ascii);
    }
}

static void add_detail(struct writer *writer, const struct detail *detail)
{
    const struct view *view = writer->view;
    for (uint32_t i = 0; i < view->profile->functions.count && task_goes_on(&writer->task, 1); i++) {
        const struct function *function = profile_function(view->profile, i);
        const struct cost total = view->totals->functions[i].total;
        if (function->role && cost_weight(total) > 0 && strcmp(function->name, detail->function) == 0) {
            const struct culprit culprit = {i, total, function_estimates(view, i).total};
            buffer_add_string(add_share_line(writer, culprit), detail->text);
        }
    }
}

static void add_user_and_system(struct writer *writer, struct cost in_kernel)
{
    struct cost in_user = writer->view->totals->selected;
    for (int side = 0; side < SIDES; side++)
        in_user.on[side] -= in_kernel.on[side];
    buffer_add_string(add_share_line(writer, (struct culprit){writer->evidence, in_user}),
                      "user: outside the kernel");
    buffer_add_string(add_share_line(writer, (struct culprit){writer->evidence, in_kernel}),
                      "system: in the kernel, in whatever category");
}

static const char *advice_for(const struct view *view, enum category category, enum runtime runtime)
{
    /* Advice on the time that a runtime takes would mislead where its idle threads count too. */
    if (view->metric->kind == METRIC_WALL && category == CATEGORY_COLLECTOR && runtime == RUNTIME_GO)
        return "These are the collector's own goroutines. They are always there, and mostly idle.";
    for (const struct advice *row = advice;; row++) {
        assert(row < advice + advice_count);
        if (row->category == category && (row->runtime == runtime || row->runtime == RUNTIME_ANY))
            return row->text;
    }
}

static void add_category(struct writer *writer, const struct blame *blame, enum category category)
{
    const struct category_blame *of = &blame->categories[category];
    const uint32_t entry = of->entries[0].function;
    verdict_add_share(add_heading(writer, category, entry != NO_ID ? entry : of->owners[0].function),
                      writer->view, category);
    add_paragraph(writer, "%s", advice_for(writer->view, category, of->runtime));
    for (size_t i = 0; i < detail_count; i++)
        if (details[i].category == category)
            add_detail(writer, &details[i]);
    if (category == CATEGORY_KERNEL && profile_has(writer->view->profile, HAS_STACKS) &&
        writer->view->metric->kind != METRIC_WALL)
        add_user_and_system(writer, blame->in_kernel);
    add_culprits(writer,
                 category == CATEGORY_PROGRAM ? "Your functions with the most of it:"
                                              : "Your functions most to blame:",
                 of->owners, category);
    if (category == CATEGORY_COLLECTOR)
        add_culprits(writer, "Your functions that spend the most on allocating:",
                     blame->categories[CATEGORY_ALLOCATOR].owners, CATEGORY_ALLOCATOR);
    add_culprits(writer, "The calls that lead there:", of->entries, category);
}

static void add_categories(struct writer *writer, const struct blame *blame)
{
    const struct verdict verdict = verdict_of(writer->view);
    for (int i = 0; i < verdict.large; i++)
        add_category(writer, blame, verdict.categories[i]);
    for (int i = verdict.large; i < verdict.count; i++) {
        const uint32_t evidence = blame->categories[verdict.categories[i]].entries[0].function;
        writer->category = verdict.categories[i];
        writer->evidence = evidence;
        verdict_add_share(i == verdict.large ? add_heading(writer, verdict.categories[i], evidence)
                                             : add_line(writer, true, 0),
                          writer->view, verdict.categories[i]);
    }
    if (cost_weight(view_remainder(writer->view)) > 0) {
        struct buffer *line = add_heading(writer, NO_ID, NO_ID);
        buffer_printf(line, "%s ", view_remainder_name(writer->view));
        add_share(line, writer->view, view_remainder(writer->view), false);
    }
}

static void add_notes(struct writer *writer)
{
    const struct profile *profile = writer->view->profile;
    if (profile->notes.count)
        buffer_add_string(add_heading(writer, NO_ID, NO_ID), "Notes on this file");
    for (uint32_t i = 0; i < profile->notes.count; i++)
        add_paragraph(writer, "%s", profile->notes.items[i]);
}

static void add_columns(struct writer *writer)
{
    const struct view *view = writer->view;
    buffer_add_string(add_heading(writer, NO_ID, NO_ID), "The columns");
    add_paragraph(
        writer,
        "self is spent in the function itself, and total in it and all that it calls. Percentages are of "
        "the whole run, except that share is of the function in the middle of the calls pane.");
    if (table_extent(view).known & QUANTITY_BIT(QUANTITY_CALLS))
        add_paragraph(
            writer,
            "calls counts every call. 53/160 is 53 calls along this arc, of 160 to that callee from all "
            "others; per call is how often it is called for each call of its caller.");
    if (profile_has(view->profile, HAS_TWO_SIDES))
        add_paragraph(
            writer,
            "+/- is after less before. ? marks a change of fewer than ten samples, which may be chance.");
    if (!profile_has(view->profile, HAS_PATH_COSTS))
        add_paragraph(
            writer,
            "This file has callers and callees but no stacks, so deeper paths are estimates, marked ~. "
            "A figure that it does not give is shown as -.");
    if (view->sharing)
        add_paragraph(
            writer,
            "~ also marks a total or an arc that rests on sharing a callee's cost among its callers by "
            "their counts of calls. It can be far out: a caller that makes many cheap calls gets the cost "
            "of another's few dear ones. A profiler that records stacks, such as perf, can tell.");
}

static void add_metrics(struct writer *writer)
{
    const struct view *view = writer->view;
    buffer_add_string(add_heading(writer, NO_ID, NO_ID), "What was measured");
    for (uint32_t i = 0; i < view->profile->metrics.count; i++) {
        const struct metric *metric = &view->profile->metrics.items[i];
        add_paragraph(writer, "%s (%s%s)%s%s", metric->name, metric->unit_word,
                      metric == view->metric ? ", shown" : "", *metric->about ? ": " : "", metric->about);
    }
    const double samples = view->metric->samples.on[AFTER];
    if (samples < THIN_SAMPLES)
        add_paragraph(writer,
                      "With only %.0f sample%s this is thin evidence: record for longer before you trust a "
                      "small share.",
                      samples, samples == 1 ? "" : "s");
    add_paragraph(writer, "%s", view->profile->caveat);
}

summary summary_new(const struct view *view, size_t columns, bool ascii)
{
    struct blame blame;
    if (!blame_find(&blame, view))
        return (summary){0};
    struct writer writer = {.view = view,
                            .task = view_task(view, "summarising"),
                            .columns = MAX_OF(columns, NARROWEST),
                            .ascii = ascii};
    add_notes(&writer);
    add_categories(&writer, &blame);
    add_metrics(&writer);
    add_columns(&writer);
    if (writer.task.is_cancelled)
        summary_free(&writer.lines);
    return writer.lines;
}

void summary_free(summary *lines)
{
    for (uint32_t i = 0; i < lines->count; i++)
        buffer_free(&lines->items[i].text);
    free(lines->items);
    *lines = (summary){0};
}
