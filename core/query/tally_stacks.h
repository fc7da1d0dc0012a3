/* The one pass over the samples that gives a body of stacks its totals. */
#ifndef NCPROF_CORE_QUERY_TALLY_STACKS_H
#define NCPROF_CORE_QUERY_TALLY_STACKS_H

#include "core/query/tally.h"

/* Fills the functions, arcs and categories of zeroed totals. Returns false if the user cancelled. */
bool tally_samples(struct totals *totals, const struct profile *profile, const struct selection *selection,
                   const struct progress *progress);

#endif
