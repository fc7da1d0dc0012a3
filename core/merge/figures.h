/* Adds up the figures of a merge or a comparison that are not in samples: calls, totals, and a body of arcs.
 */
#ifndef NCPROF_CORE_MERGE_FIGURES_H
#define NCPROF_CORE_MERGE_FIGURES_H

#include "core/merge/combination.h"

/* The parts must know where their functions, arcs and lines go. With `selves_only`, the totals of functions
 * and arcs are left for the caller to work out. Returns false if the user cancelled. */
bool sum_figures(const struct combination *all, bool selves_only);

#endif
