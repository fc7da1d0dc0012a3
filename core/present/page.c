#include "core/present/page.h"

#include "core/model/measures.h"
#include "core/present/cells.h"
#include "core/runtimes/runtime.h"
#include "core/text/escape.h"
#include "core/text/shorten.h"

enum { INDENT = 2, REMARK_MARGIN = 11, NAME_COLUMNS = 48, STOP_COLUMNS = 36 };

struct buffer *page_line(struct page *page, bool is_heading)
{
    array_push(&page->lines, (struct summary_line){{0}, is_heading, page->evidence, page->category});
    buffer_repeat(&array_last(&page->lines).text, ' ', is_heading ? 0 : INDENT);
    return &array_last(&page->lines).text;
}

static void start_section(struct page *page, uint32_t category, uint32_t evidence)
{
    if (page->lines.count)
        array_push(&page->lines, (struct summary_line){{0}, false, NO_ID, NO_ID});
    page->category = category;
    page->evidence = evidence;
}

struct buffer *page_heading(struct page *page, uint32_t category, uint32_t evidence)
{
    start_section(page, category, evidence);
    return page_line(page, true);
}

static void add_wrapped(struct page *page, struct text raw, bool is_heading, size_t margin)
{
    struct buffer escaped = {0};
    escape_text(&escaped, raw, page->ascii);
    for (struct text text = buffer_text(&escaped); text.length;) {
        struct text line = text_fit_start(text, page->columns - INDENT - margin);
        const size_t space = text_find_last(text_head(text, line.length + 1), " ");
        if (line.length < text.length && space != TEXT_NOT_FOUND && space > 0)
            line.length = space;
        struct buffer *to = page_line(page, is_heading);
        buffer_repeat(to, ' ', margin);
        buffer_add(to, line);
        text = text_from(text, line.length + text_starts(text_from(text, line.length), " "));
    }
    buffer_free(&escaped);
}

void page_paragraph(struct page *page, const char *format, ...)
{
    struct buffer raw = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    add_wrapped(page, buffer_text(&raw), false, 0);
    buffer_free(&raw);
}

void page_lead(struct page *page, uint32_t category, uint32_t evidence, struct text text)
{
    start_section(page, category, evidence);
    add_wrapped(page, text, true, 0);
}

void page_remark(struct page *page, struct text text)
{
    add_wrapped(page, text, false, REMARK_MARGIN);
}

struct buffer *page_share_line(struct page *page, struct culprit culprit)
{
    struct buffer share = {0};
    add_share(&share, page->view, culprit.cost, culprit.is_estimate);
    struct buffer *line = page_line(page, false);
    array_last(&page->lines).function = culprit.function;
    buffer_printf(line, "%7s  ", buffer_string(&share));
    buffer_free(&share);
    return line;
}

void page_name_function(struct page *page, uint32_t function, size_t spare)
{
    struct summary_line *line = &array_last(&page->lines);
    const struct row row = row_new(page->view, function);
    const size_t room = page->columns - MIN_OF(text_columns(buffer_text(&line->text)), page->columns);
    line->function = function;
    line->names_function = true;
    add_row_label(&line->text, page->view, &row, room - MIN_OF(spare, room / 2), page->ascii);
}

static void add_meaning(struct page *page, uint32_t function)
{
    const char *meaning = function_role(profile_function(page->view->profile, function))->meaning;
    struct buffer *line = &array_last(&page->lines).text;
    if (meaning && text_columns(buffer_text(line)) + strlen("  ") + strlen(meaning) <= page->columns)
        buffer_printf(line, "  %s", meaning);
}

void page_culprits(struct page *page, const char *title, const struct culprit *culprits, int count,
                   double least)
{
    for (int shown = 0; shown < count && culprits[shown].function != NO_ID; shown++) {
        if (view_rank(page->view, culprits[shown].cost) < least)
            break;
        if (shown == 0 && title)
            page_paragraph(page, "%s", title);
        page_share_line(page, culprits[shown]);
        page_name_function(page, culprits[shown].function, 0);
        add_meaning(page, culprits[shown].function);
    }
}

void phrase_function(struct buffer *to, const struct page *page, uint32_t id)
{
    const struct function *function = profile_function(page->view->profile, id);
    shorten_to_mention(to, function->name, NAME_COLUMNS, page->ascii);
    add_index(to, function);
    /* Its name may not say whose it is. */
    const struct home *home = &page->view->profile->homes.items[function->home];
    const bool is_telling = home->is_package || (function->flags & FUNCTION_UNNAMED && *home->name);
    if (is_telling && !page->owners->may_own[id] && !page->view->ungrouped)
        buffer_printf(to, " (%s)", home->name);
}

void phrase_route(struct buffer *to, const struct page *page, const struct route *route)
{
    if (route->count < 2)
        return;
    const char *arrow = page->ascii ? " > " : " → ", *gap = page->ascii ? ".." : "…";
    if (!is_known(route->share))
        buffer_add_string(to, " By the heaviest callers, the path is ");
    else
        buffer_add_string(to, route->share > 0.9 ? " The path is " : " The heaviest path is ");
    for (int i = 0; i < route->count; i++) {
        buffer_add_string(to, i > 0 ? arrow : "");
        if (route->stops[i].follows_gap)
            buffer_printf(to, "%s%s", gap, arrow);
        shorten_to_mention(to, profile_function(page->view->profile, route->stops[i].function)->name,
                           STOP_COLUMNS, page->ascii);
    }
    buffer_add_string(to, ".");
}

bool phrase_whole(struct buffer *to, const struct view *view)
{
    const struct metric *metric = view->metric;
    const bool is_time = metric->unit == UNIT_NANOSECONDS;
    const char *what = is_time && metric->kind != METRIC_DELAY ? "time" : metric->name;
    if (*metric->measures && metric->kind != METRIC_OTHER && metric->kind != METRIC_DELAY &&
        strcmp(metric->measures, MEASURES_WALL_TIME) != 0)
        what = metric->measures;
    if (strcmp(metric->name, METRIC_NAME_OFF_CPU) == 0)
        what = "time off the CPU";
    buffer_printf(to, "%s%s", text_starts(text_of(what), "all ") ? "" : "the ", what);
    return text_ends(text_of(what), "s") || text_holds(text_of(what), "s ");
}
