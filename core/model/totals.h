/* One metric of a profile added up: per function, per arc and per category. Totals look the same
 * for both bodies, and hold all that the flat profile and the call graph need, so that neither
 * scans samples again. */
#ifndef NCPROF_CORE_MODEL_TOTALS_H
#define NCPROF_CORE_MODEL_TOTALS_H

#include "core/model/category.h"
#include "core/model/profile.h"

struct function_totals {
    struct cost self, total;
    bool listed; /* it is on a selected stack, or the profile has no stacks */
};

struct arc_totals {
    uint32_t caller, callee;
    struct cost self, total, calls;
};

/* Where arcs cannot say whose a hidden function's cost is, it is shared out. Each holds the SIDE_BITs of the
 * sides on which that has touched a function's self, or some arc from it, or to it. */
struct guesses {
    uint8_t self, arcs_out, arcs_in;
};

enum direction { CALLEES, CALLERS, DIRECTIONS };

struct totals {
    struct function_totals *functions;
    ARRAY(struct arc_totals) arcs;
    struct cost categories[CATEGORY_COUNT];
    struct cost selected;    /* all the samples that are not dropped; for arcs, all the known selves */
    struct guesses *guesses; /* for each function, or NULL if there are none */
    /* For each direction, arc numbers grouped by function, and where each function's group starts. */
    uint32_t *grouped[DIRECTIONS], *group_starts[DIRECTIONS];
};

void totals_free(struct totals *totals);

static inline uint32_t totals_arc_count(const struct totals *totals, uint32_t function, enum direction way)
{
    return totals->group_starts[way][function + 1] - totals->group_starts[way][function];
}

static inline const struct arc_totals *totals_arc(const struct totals *totals, uint32_t function,
                                                  enum direction way, uint32_t nth)
{
    return &totals->arcs.items[totals->grouped[way][totals->group_starts[way][function] + nth]];
}

/* The function that the arc leads to, going that way. */
static inline uint32_t arc_far_end(const struct arc_totals *arc, enum direction way)
{
    return way == CALLEES ? arc->callee : arc->caller;
}

static inline enum direction direction_reversed(enum direction way)
{
    return way == CALLEES ? CALLERS : CALLEES;
}

#endif
