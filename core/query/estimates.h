/* Which of a view's figures are estimates. Everything that shows a figure asks
 * here, so no two panes or reports can differ. */
#ifndef NCPROF_CORE_QUERY_ESTIMATES_H
#define NCPROF_CORE_QUERY_ESTIMATES_H

#include "core/query/view.h"

/* For each figure, the bits of the sides on which it is an estimate. */
struct estimates {
    uint8_t self, total;
};

struct estimates function_estimates(const struct view *view, uint32_t function);
struct estimates arc_estimates(const struct view *view, const struct arc_totals *arc);

/* Of a line or an instruction of the function. */
struct estimates place_estimates(const struct view *view, uint32_t function, struct cost self,
                                 struct cost total);

/* The sides on which the arc's part of its callee's cost is a guess. */
uint8_t arc_guessed_sides(const struct view *view, const struct arc_totals *arc);

/* A few words on why the function's total is marked, or NULL if it is not. */
const char *estimate_reason(const struct view *view, uint32_t function);

#endif
