/* Adds up one metric of a profile. */
#ifndef NCPROF_CORE_QUERY_TALLY_H
#define NCPROF_CORE_QUERY_TALLY_H

#include "core/model/totals.h"

/* What to add up. With BODY_ARCS, all that a hidden function calls must be hidden too. */
struct selection {
    uint32_t metric;
    bool *dropped; /* for each sample; NULL drops none */
    bool *hidden;  /* for each function; NULL hides none */
};

/* Returns NULL if the user cancelled. */
struct totals *totals_new(const struct profile *profile, const struct selection *selection,
                          const struct progress *progress);

#endif
