/* Makes one profile of several. A comparison is one profile too, with a figure on each side wherever a
 * lone profile has one, so that every query, filter and pane serves both without a join. */
#ifndef NCPROF_CORE_MERGE_COMBINE_H
#define NCPROF_CORE_MERGE_COMBINE_H

#include "core/base/error.h"
#include "core/model/profile.h"

/* A profile of stacks need only have been finished, not prepared; a merge of just one gives it back as it is.
 * Both free the profiles that they are given, and return NULL on error. `metric` is the one that the
 * user asked for, or NULL: it must be in every profile, as otherwise their default metrics must. */
struct profile *profile_merge(struct profile *const *profiles, uint32_t count, const char *metric,
                              const struct progress *progress, struct error *error);
struct profile *profile_compare(struct profile *before, struct profile *after, const char *metric,
                                const struct progress *progress, struct error *error);

/* Whether profile_merge would take the two, with no metric asked for. It frees neither. */
bool profile_may_merge(const struct profile *first, const struct profile *other, struct error *error);

#endif
