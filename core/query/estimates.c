#include "core/query/estimates.h"

#include "core/query/cycles.h"
#include "core/query/sharing.h"

static struct sharing sharing_of(const struct view *view, uint32_t function)
{
    return view->sharing ? view->sharing[function] : (struct sharing){0};
}

static struct guesses guesses_of(const struct view *view, uint32_t function)
{
    return view->totals->guesses ? view->totals->guesses[function] : (struct guesses){0};
}

static bool is_flagged(const struct view *view, uint32_t function)
{
    return profile_function(view->profile, function)->flags & FUNCTION_TOTAL_ESTIMATED;
}

static bool is_blurred(const struct view *view, uint32_t function)
{
    return profile_function(view->profile, function)->flags & FUNCTION_BLURRED;
}

static unsigned sides_with_some(struct cost cost)
{
    unsigned sides = 0;
    for (int side = 0; side < SIDES; side++)
        if (known_or(cost.on[side], 0) != 0)
            sides |= SIDE_BIT(side);
    return sides;
}

/* The sides on which the file cannot give the total. There is no doubt about what costs nothing. */
static unsigned inexact_sides(const struct view *view, uint32_t function)
{
    if (!is_flagged(view, function))
        return 0;
    const struct function_totals *totals = view->totals->functions;
    return sides_with_some(totals[function].total) |
           sides_with_some(totals[cycle_or_self(view->profile, function)].total);
}

static const struct estimates ALL_ESTIMATES = {SIDE_BIT(AFTER) | SIDE_BIT(BEFORE),
                                               SIDE_BIT(AFTER) | SIDE_BIT(BEFORE)};

static const struct estimates TOTAL_ESTIMATES = {0, SIDE_BIT(AFTER) | SIDE_BIT(BEFORE)};

struct estimates function_estimates(const struct view *view, uint32_t function)
{
    if (view->metric->is_estimate)
        return ALL_ESTIMATES;
    if (view->metric->lacks_callers)
        return TOTAL_ESTIMATES;
    const struct sharing sharing = sharing_of(view, function);
    return (struct estimates){(uint8_t)(sharing.self | guesses_of(view, function).self),
                              (uint8_t)(sharing.total | inexact_sides(view, function))};
}

uint8_t arc_guessed_sides(const struct view *view, const struct arc_totals *arc)
{
    const unsigned bridged = guesses_of(view, arc->caller).arcs_out & guesses_of(view, arc->callee).arcs_in;
    return (uint8_t)(bridged | (sharing_of(view, arc->callee).shared & sides_with_some(arc->calls)));
}

struct estimates arc_estimates(const struct view *view, const struct arc_totals *arc)
{
    if (view->metric->is_estimate)
        return ALL_ESTIMATES;
    if (view->metric->lacks_callers)
        return TOTAL_ESTIMATES;
    const unsigned guessed = arc_guessed_sides(view, arc);
    unsigned total = guessed | (sharing_of(view, arc->callee).total & sides_with_some(arc->calls));
    const uint32_t entered = cycle_or_self(view->profile, arc->callee);
    /* Within a recursion that the file cannot resolve, the arcs are no surer than the functions. */
    const bool is_unresolved = (is_flagged(view, arc->caller) && is_flagged(view, arc->callee)) ||
                               (is_blurred(view, arc->caller) && is_blurred(view, arc->callee));
    if (entered == arc->callee && is_unresolved)
        total |= sides_with_some(arc->total);
    unsigned self = 0;
    for (int side = 0; side < SIDES; side++)
        if (view->totals->functions[entered].self.on[side] != 0)
            self |= guessed & SIDE_BIT(side);
    return (struct estimates){(uint8_t)self, (uint8_t)total};
}

struct estimates place_estimates(const struct view *view, uint32_t function, struct cost self,
                                 struct cost total)
{
    if (view->metric->is_estimate)
        return ALL_ESTIMATES;
    if (view->metric->lacks_callers)
        return TOTAL_ESTIMATES;
    struct estimates estimated = {0};
    for (int side = 0; side < SIDES && is_blurred(view, function); side++)
        if (total.on[side] > known_or(self.on[side], 0))
            estimated.total |= (uint8_t)SIDE_BIT(side);
    return estimated;
}

const char *estimate_reason(const struct view *view, uint32_t function)
{
    if (view->metric->is_estimate || view->metric->lacks_callers)
        return NULL; /* a note gives it */
    if (guesses_of(view, function).self)
        return "~ self has a guessed share of what is hidden";
    if (!function_estimates(view, function).total || !cost_is_known(view->totals->functions[function].total))
        return NULL;
    if (profile_function(view->profile, function)->cycle != NO_ID)
        return "~ total leaves out the rest of its cycle";
    if (view->ungrouped)
        return "~ a group's total cannot be told without stacks";
    if (sharing_of(view, function).total)
        return "~ total is guessed from counts of calls";
    return "~ total may be blurred by recursion";
}
