/* Adds up one metric of a profile. */
#ifndef NCPROF_CORE_QUERY_TALLY_H
#define NCPROF_CORE_QUERY_TALLY_H

#include "core/model/selection.h"
#include "core/model/totals.h"

/* Returns NULL if the user cancelled. The caller frees the totals. */
struct totals *totals_new(const struct profile *profile, const struct selection *selection,
                          const struct progress *progress);

#endif
