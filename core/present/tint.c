#include "core/present/tint.h"

#include "core/runtimes/clues.h"

/* These keep it quick enough for every row of every paint. */
enum { MOST_STEPS = 12, MOST_CALLERS = 256 };

/* `part` is the cost of the function that the colour is for. */
static uint32_t main_caller(const struct view *view, uint32_t function, double part)
{
    const double total = cost_weight(view->totals->functions[function].total);
    /* All calls enter the kernel by one door, so the heaviest there need not be the one that leads to it. */
    const double least =
        total - (profile_function(view->profile, function)->flags & FUNCTION_KERNEL ? part : total) / 2;
    for (uint32_t i = 0; i < MIN_OF(totals_arc_count(view->totals, function, CALLERS), MOST_CALLERS); i++) {
        const struct arc_totals *arc = totals_arc(view->totals, function, CALLERS, i);
        if (arc->caller != function && cost_weight(arc->total) > least)
            return arc->caller;
    }
    return NO_ID;
}

enum category function_tint(const struct view *view, uint32_t function)
{
    const enum metric_kind kind = effective_kind(view->profile, view->selection.metric);
    const double part = cost_weight(view->totals->functions[function].total);
    uint32_t clues = 0;
    for (int step = 0; step < MOST_STEPS && function != NO_ID && !view_is_mine(view, function); step++) {
        clues |= CLUE_BIT(function_clue(profile_function(view->profile, function), kind));
        /* Without stacks, a category is its own functions' selves. */
        function = profile_has(view->profile, HAS_STACKS) ? main_caller(view, function, part) : NO_ID;
    }
    return category_of_clues(clues);
}
