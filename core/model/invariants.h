/* What holds of every finished profile and of all totals, whatever the file said. Queries rely on it without
 * looking. Checking reads the whole profile, so the tests and fuzzers do it, and a user's load does not. */
#ifndef NCPROF_CORE_MODEL_INVARIANTS_H
#define NCPROF_CORE_MODEL_INVARIANTS_H

#include "core/model/selection.h"
#include "core/model/totals.h"

/* Each gives the first invariant that does not hold, in words, or NULL. */

/* Of a profile that is ready to be shown, with its own totals. */
const char *profile_broken_invariant(const struct profile *profile);

/* Of the totals of a sound profile. */
const char *totals_broken_invariant(const struct totals *totals, const struct profile *profile,
                                    const struct selection *selection);

#endif
