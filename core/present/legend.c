/* The end of the summary: what was measured, and how to read the columns. */
#include "core/present/page.h"

#include "core/model/measures.h"
#include "core/present/table.h"

enum { THIN_SAMPLES = 100 };

static void add_columns(struct page *page)
{
    const struct view *view = page->view;
    buffer_add_string(page_heading(page, NO_ID, NO_ID), "The columns");
    page_paragraph(
        page,
        "self is spent in the function itself, and total in it and all that it calls. Percentages are of "
        "the whole run, except that share is of the function in the middle of the calls pane.");
    if (table_extent(view).known & QUANTITY_BIT(QUANTITY_CALLS))
        page_paragraph(
            page,
            "calls counts every call. 53/160 is 53 calls along this arc, of 160 to that callee from all "
            "others; per call is how often it is called for each call of its caller.");
    if (profile_has(view->profile, HAS_TWO_SIDES))
        page_paragraph(page,
                       "+/- is %s. own is a function of yours with the libraries that it "
                       "calls. ? marks a change that is within the noise: given the samples behind it, two "
                       "runs of one program would differ by as much more than once in a hundred times.",
                       view_time_choice(view).is_against_rest ? "the share of the range less that of the rest"
                                                              : "after less before");
    if (!profile_has(view->profile, HAS_PATH_COSTS))
        page_paragraph(
            page, "This file has callers and callees but no stacks, so deeper paths are estimates, marked ~. "
                  "A figure that it does not give is shown as -.");
    if (view->sharing)
        page_paragraph(
            page,
            "~ also marks a total or an arc that rests on sharing a callee's cost among its callers by "
            "their counts of calls. It can be far out: a caller that makes many cheap calls gets the cost "
            "of another's few dear ones. A profiler that records stacks, such as perf, can tell.");
}

static void add_metrics(struct page *page)
{
    const struct view *view = page->view;
    buffer_add_string(page_heading(page, NO_ID, NO_ID), "What was measured");
    for (uint32_t i = 0; i < view->profile->metrics.count; i++) {
        const struct metric *metric = &view->profile->metrics.items[i];
        page_paragraph(page, "%s (%s%s)%s%s", metric->name, metric->unit_word,
                       metric == view->metric ? ", shown" : "", *metric->about ? ": " : "", metric->about);
    }
    const double samples = view->metric->samples.on[AFTER];
    if (samples < THIN_SAMPLES && !measure_is_census(view->metric))
        page_paragraph(page,
                       "With only %.0f %s%s this is thin evidence: record for longer before you trust a "
                       "small share.",
                       samples, observation_word(view->metric), samples == 1 ? "" : "s");
    page_paragraph(page, "%s", view->profile->caveat);
}

void add_legend(struct page *page)
{
    add_metrics(page);
    add_columns(page);
}
