/* The one pass over the samples that gives a body of stacks its totals. */
#ifndef NCPROF_TALLY_H
#define NCPROF_TALLY_H

#include "core/model/totals.h"

/* Fills the functions, arcs and categories of zeroed totals. Returns false if the user cancelled. */
bool tally_samples(struct totals *totals, const struct profile *profile, const struct selection *selection,
                   const struct progress *progress);

#endif
