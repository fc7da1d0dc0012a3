/* The summary's section for each large category: what it is, what to do, and who is behind it. */
#include "core/present/page.h"

#include "core/model/measures.h"
#include "core/present/cells.h"
#include "core/query/estimates.h"
#include "core/runtimes/clues.h"

/* A culprit with less than this part of its category is not worth a line. */
static const double LEAST_BLAME = 0.02;

static double least_blame(const struct page *page, enum category category)
{
    return LEAST_BLAME * view_rank(page->view, view_category(page->view, category));
}

/* That of the heaviest function in the category, unless that is C's, or else that of the user's code. */
static enum runtime_id runtime_behind(const struct page *page, enum category category)
{
    const struct view *view = page->view;
    enum runtime_id runtime = RUNTIME_NATIVE;
    double heaviest = 0;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        const struct function *function = profile_function(view->profile, i);
        if (function->role == NO_ROLE || function_role(function)->category != category)
            continue;
        if (cost_weight(view->totals->functions[i].total) > heaviest) {
            heaviest = cost_weight(view->totals->functions[i].total);
            runtime = function->runtime;
        }
    }
    const uint32_t owner = page->blame.categories[category].owners[0].function;
    return runtime == RUNTIME_NATIVE && owner != NO_ID ? profile_function(view->profile, owner)->runtime
                                                       : runtime;
}

static const char *advice_on(const struct page *page, enum category category)
{
    const struct view *view = page->view;
    if (category == CATEGORY_WAITING && measure_is_census(view->metric))
        return "Many in one place, and more in a later dump, point to a leak. A few, or a pool of a fixed "
               "size, are most likely waiting for work.";
    if (category == CATEGORY_LOCKS && strcmp(view->metric->measures, MEASURES_LOCK_HOLDERS) == 0)
        return "Others had to wait while these held a lock. Hold it for less long, or split the data that it "
               "guards. If it is a channel's, send fewer and larger messages, or use several channels.";
    return runtime_advice(runtime_behind(page, category), category,
                          effective_kind(view->profile, view->selection.metric));
}

static void add_parts(struct page *page, enum category category)
{
    const struct view *view = page->view;
    for (uint32_t i = 0; i < view->profile->functions.count && task_goes_on(&page->task, 1); i++) {
        const struct function *function = profile_function(view->profile, i);
        if (function->role == NO_ROLE)
            continue;
        const struct role *role = function_role(function);
        const struct culprit part = {i, view->totals->functions[i].total, function_estimates(view, i).total};
        if (role->traits & TRAIT_PART && role->category == category && view_order(view, part.cost) > 0 &&
            view_rank(view, part.cost) >= least_blame(page, category))
            buffer_add_string(page_share_line(page, part), role->meaning);
    }
}

static void add_user_and_system(struct page *page)
{
    const struct cost in_kernel = page->blame.in_kernel;
    struct cost in_user = page->view->totals->selected;
    for (int side = 0; side < SIDES; side++)
        in_user.on[side] -= in_kernel.on[side];
    buffer_add_string(page_share_line(page, (struct culprit){page->evidence, in_user}),
                      "user: outside the kernel");
    buffer_add_string(page_share_line(page, (struct culprit){page->evidence, in_kernel}),
                      "system: in the kernel, in whatever category");
}

static uint32_t evidence_of(const struct category_blame *of)
{
    return of->entries[0].function != NO_ID ? of->entries[0].function : of->owners[0].function;
}

static void add_category(struct page *page, enum category category)
{
    const struct view *view = page->view;
    const struct category_blame *of = &page->blame.categories[category];
    const char *advice = advice_on(page, category);
    verdict_add_share(page_heading(page, category, evidence_of(of)), view, &page->verdict, category);
    page_paragraph(page, "%s", advice ? advice : "");
    add_parts(page, category);
    if (category == CATEGORY_KERNEL && profile_has(view->profile, HAS_STACKS) && !view->ungrouped &&
        effective_kind(view->profile, view->selection.metric) != METRIC_WALL)
        add_user_and_system(page);
    page_culprits(page, "Most of it is under:", of->owners, MOST_BLAMED, least_blame(page, category));
    page_culprits(page, "It is reached through:", of->entries, MOST_BLAMED, least_blame(page, category));
}

/* In a comparison, only what has changed. */
static bool gets_a_section(const struct page *page, int nth)
{
    const enum category category = page->verdict.categories[nth];
    return nth < page->verdict.large && category != CATEGORY_PROGRAM &&
           view_order(page->view, view_category(page->view, category)) > 0;
}

/* A line each. That all of it is the program is no news. */
static void add_the_rest(struct page *page)
{
    const struct verdict *verdict = &page->verdict;
    bool is_first = true;
    for (int i = 0; i < verdict->count; i++) {
        const enum category category = verdict->categories[i];
        const bool is_program = category == CATEGORY_PROGRAM;
        if (gets_a_section(page, i) || (is_program && verdict->count == 1))
            continue;
        page->category = category;
        page->evidence = is_program ? NO_ID : evidence_of(&page->blame.categories[category]);
        struct buffer *line = is_first ? page_heading(page, category, page->evidence) : page_line(page, true);
        verdict_add_share(line, page->view, verdict, category);
        if (is_program && verdict->is_blind)
            page_paragraph(
                page, "So much code has no names that a collector, an allocator or a lock could be in this.");
        is_first = false;
    }
}

void add_categories(struct page *page)
{
    const struct view *view = page->view;
    const struct verdict *verdict = &page->verdict;
    for (int i = 0; i < verdict->large; i++)
        if (gets_a_section(page, i))
            add_category(page, verdict->categories[i]);
    add_the_rest(page);
    if (cost_weight(view_remainder(view)) > 0) {
        struct buffer *line = page_heading(page, NO_ID, NO_ID);
        buffer_printf(line, "%s ", view_remainder_name(view));
        add_share(line, view, view_remainder(view), false);
    }
}
