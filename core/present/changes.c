/* The start of a comparison's summary: which of the user's functions got faster and slower. */
#include "core/present/page.h"

#include "core/present/cells.h"
#include "core/text/escape.h"

enum { MOST_CHANGES = 6 };
enum way { LESS, MORE, WAYS };

/* A change of less than this share of the run is not worth a line, however sure. */
static const double WORTH_A_LINE = 0.002;

/* With this part of a function's change, its own cost or one callee explains it. */
static const double EXPLAINS = 0.6;

struct changes {
    struct culprit of_way[WAYS][MOST_CHANGES];
    uint32_t noisy; /* how many others changed within the noise */
};

static bool explains(const struct view *view, struct cost part, struct cost whole)
{
    return view_figure(view, part) / view_figure(view, whole) >= EXPLAINS;
}

/* A function's own cost, unless its total has changed by way of many callees, none of which would be listed.
 */
static struct cost whole_change(const struct page *page, uint32_t function)
{
    const struct view *view = page->view;
    const struct cost own = page->owners->costs[function], total = view->totals->functions[function].total;
    if (!page->owners->may_own[function] || !(view_order(view, total) > fmax(view_order(view, own), 0)) ||
        explains(view, own, total))
        return own;
    for (uint32_t i = 0; i < totals_arc_count(view->totals, function, CALLEES); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, function, CALLEES, i);
        const bool is_sure = view_order(view, arc->total) > 0 && explains(view, arc->total, total);
        const bool is_listed = page->owners->may_own[arc->callee] && view_order(view, arc->total) > 0;
        if (arc->callee != function && (is_sure || is_listed))
            return own;
    }
    return total;
}

static struct changes find_changes(struct page *page)
{
    const struct view *view = page->view;
    const struct owners *owners = page->owners;
    const struct cost run = view_scaled(view, view->metric->total);
    struct changes changes = {0};
    for (enum way way = 0; way < WAYS; way++)
        culprits_clear(changes.of_way[way], MOST_CHANGES);
    for (uint32_t i = 0; i < view->profile->functions.count && task_goes_on(&page->task, 1); i++) {
        if (!view_lists(view, i) || (owners->any_may_own && !owners->may_own[i]))
            continue;
        const struct culprit change = {i, whole_change(page, i), owners->guessed && owners->guessed[i]};
        changes.noisy += view_change_is_noise(view, change.cost);
        if (view_rank(view, change.cost) >= WORTH_A_LINE * known_or(fmax(run.on[BEFORE], run.on[AFTER]), 0))
            culprits_consider(changes.of_way[view_figure(view, change.cost) > 0 ? MORE : LESS], MOST_CHANGES,
                              change, view);
    }
    return changes;
}

static void add_from_to(struct buffer *to, const struct view *view, struct cost cost, bool is_estimate)
{
    const struct cost shown = view_scaled(view, cost);
    buffer_add_string(to, is_estimate ? "from ~" : "from ");
    add_amount(to, view, shown.on[BEFORE]);
    buffer_add_string(to, is_estimate ? " to ~" : " to ");
    add_amount(to, view, shown.on[AFTER]);
}

static const char *way_word(const struct view *view, enum way way)
{
    static const char *const of_time[WAYS] = {[LESS] = "Faster", [MORE] = "Slower"};
    static const char *const of_others[WAYS] = {[LESS] = "Less", [MORE] = "More"};
    const bool is_time = view->metric->unit == UNIT_NANOSECONDS || view->metric->kind == METRIC_CPU;
    return is_time && !view->scaling.by_share ? of_time[way] : of_others[way];
}

static void add_whole_run(struct buffer *to, const struct view *view)
{
    const struct cost run = view->selection.dropped ? view->totals->selected : view->metric->total;
    if (view->scaling.by_share || !is_known(view_figure(view, run)))
        return;
    buffer_add_string(to, view->selection.dropped ? " In all that is shown, " : " In all, ");
    phrase_whole(to, view);
    buffer_add_string(to, " went ");
    add_from_to(to, view, run, view->metric->total_is_estimate);
    buffer_add_string(to, ".");
}

static void add_largest(struct page *page, struct culprit largest, uint32_t noisy)
{
    struct buffer text = {0};
    const char *whose = page->owners->any_may_own ? " in your code" : "";
    if (largest.function != NO_ID) {
        const struct route route =
            route_find(page->view, page->owners, largest.function, CATEGORY_COUNT, &page->task);
        buffer_printf(&text, "The largest change%s is ", whose);
        phrase_function(&text, page, largest.function);
        buffer_add_string(&text, ", ");
        add_from_to(&text, page->view, largest.cost, largest.is_estimate);
        buffer_add_string(&text, ".");
        phrase_route(&text, page, &route);
    } else {
        buffer_printf(&text, "Nothing%s changed by %s.", whose, noisy ? "more than the noise" : "much");
    }
    add_whole_run(&text, page->view);
    page_lead(page, NO_ID, largest.function, buffer_text(&text));
    buffer_free(&text);
}

static void add_change(struct page *page, struct culprit change)
{
    const struct view *view = page->view;
    struct buffer size = {0}, sides = {0};
    buffer_add_string(&size, change.is_estimate ? "~" : "");
    buffer_add_string(&size, view_figure(view, change.cost) > 0 ? "+" : "");
    add_amount(&size, view, view_figure(view, change.cost));
    buffer_add_string(&sides, "  ");
    add_from_to(&sides, view, change.cost, change.is_estimate);
    buffer_printf(page_line(page, false), "%9s  ", buffer_string(&size));
    page_name_function(page, change.function, sides.length);
    struct buffer *line = &array_last(&page->lines).text;
    if (text_columns(buffer_text(line)) + sides.length <= page->columns)
        buffer_add(line, buffer_text(&sides));
    buffer_free(&size);
    buffer_free(&sides);
}

static void add_way(struct page *page, const struct culprit *changes, enum way way)
{
    if (changes[0].function == NO_ID)
        return;
    struct buffer *title = page_heading(page, NO_ID, changes[0].function);
    buffer_add_string(title, way_word(page->view, way));
    if (page->owners->any_may_own && page->owners->libraries_cost)
        buffer_add_string(title, ", with the libraries that they call");
    for (int i = 0; i < MOST_CHANGES && changes[i].function != NO_ID; i++)
        add_change(page, changes[i]);
}

void add_changes(struct page *page)
{
    const struct changes changes = find_changes(page);
    const struct culprit less = changes.of_way[LESS][0], more = changes.of_way[MORE][0];
    const bool has_both = less.function != NO_ID && more.function != NO_ID;
    const bool is_more = has_both ? view_rank(page->view, more.cost) > view_rank(page->view, less.cost)
                                  : more.function != NO_ID;
    add_largest(page, is_more ? more : less, changes.noisy);
    add_way(page, changes.of_way[is_more ? MORE : LESS], is_more ? MORE : LESS);
    add_way(page, changes.of_way[is_more ? LESS : MORE], is_more ? LESS : MORE);
    page->evidence = NO_ID;
    if (changes.noisy && (less.function != NO_ID || more.function != NO_ID))
        page_paragraph(page, "%u more changed by no more than chance would.", (unsigned)changes.noisy);
}
