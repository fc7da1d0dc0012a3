#include "core/present/verdict.h"

#include "core/text/number.h"

static const double LARGE_SHARE = 0.05;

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

struct verdict verdict_of(const struct view *view)
{
    struct verdict verdict = {0};
    for (enum category category = 0; category < CATEGORY_COUNT; category++) {
        if (prominence(view, category) <= 0)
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

void verdict_add_share(struct buffer *to, const struct view *view, enum category category)
{
    buffer_printf(to, "%s ", category_name(category));
    if (profile_has(view->profile, HAS_TWO_SIDES)) {
        add_percent(to, share_on(view, category, BEFORE));
        buffer_add_string(to, " -> ");
    }
    add_percent(to, share_on(view, category, AFTER));
}
