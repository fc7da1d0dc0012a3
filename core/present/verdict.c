#include "core/present/verdict.h"

#include "core/runtimes/runtime.h"
#include "core/text/number.h"

static const double LARGE_SHARE = 0.05;

/* Less than this would be written as 0.0%. */
static const double LEAST_SHARE = 0.0005;

static double share_on(const struct view *view, enum category category, enum side side)
{
    return view_category(view, category).on[side] / view->metric->total.on[side];
}

/* Large among what is shown, so that a filter does not leave nothing to say. */
static double prominence(const struct view *view, enum category category)
{
    const struct cost cost = view_category(view, category);
    const struct cost whole = view->selection.dropped ? view->totals->selected : view->metric->total;
    return known_or(fmax(cost.on[AFTER] / whole.on[AFTER], cost.on[BEFORE] / whole.on[BEFORE]), 0);
}

static bool is_much_unnamed(const struct view *view)
{
    double unnamed = 0;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        const struct function *function = profile_function(view->profile, i);
        if (function->flags & FUNCTION_UNNAMED && function->runtime != RUNTIME_KERNEL &&
            function->role == NO_ROLE)
            unnamed += cost_weight(view->totals->functions[i].self);
    }
    return unnamed > cost_weight(view->totals->selected) / 3;
}

struct verdict verdict_of(const struct view *view)
{
    struct verdict verdict = {.is_blind = is_much_unnamed(view_ungrouped(view))};
    for (enum category category = 0; category < CATEGORY_COUNT; category++) {
        if (prominence(view, category) < LEAST_SHARE)
            continue;
        int at = verdict.count++;
        for (; at > 0 && prominence(view, verdict.categories[at - 1]) < prominence(view, category); at--)
            verdict.categories[at] = verdict.categories[at - 1];
        verdict.categories[at] = category;
        verdict.large += prominence(view, category) >= LARGE_SHARE;
    }
    return verdict;
}

bool verdict_is_news(const struct verdict *verdict)
{
    return verdict->large > 1 || (verdict->large == 1 && verdict->categories[0] != CATEGORY_PROGRAM);
}

static void add_percent(struct buffer *to, double share)
{
    if (!isfinite(share))
        buffer_add_string(to, "-");
    else if (share > 0 && share < 0.01)
        number_percent(to, share);
    else
        buffer_printf(to, "%.0f%%", 100 * share);
}

void verdict_add_share(struct buffer *to, const struct view *view, const struct verdict *verdict,
                       enum category category)
{
    buffer_printf(to, "%s ",
                  category == CATEGORY_PROGRAM && verdict->is_blind ? "unknown" : category_name(category));
    if (profile_has(view->profile, HAS_TWO_SIDES)) {
        add_percent(to, share_on(view, category, BEFORE));
        buffer_add_string(to, " -> ");
    }
    add_percent(to, share_on(view, category, AFTER));
}
