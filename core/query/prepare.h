/* Makes a profile ready to be shown: works out what is known of each function, adds up the default metric,
 * and gives each function its index. */
#ifndef NCPROF_CORE_QUERY_PREPARE_H
#define NCPROF_CORE_QUERY_PREPARE_H

#include "core/model/builder.h"
#include "core/model/roster.h"

/* Frees the builder either way. Returns NULL on error; the caller frees the profile. */
struct profile *prepare_profile(struct builder *builder, const struct progress *progress,
                                struct error *error);

/* For a profile from builder_finish, which stays the caller's. It fails only if cancelled. */
bool prepare_finished(struct profile *profile, const struct progress *progress, struct error *error);

/* As prepare_profile, for one of several editions. With no roster, it is the only one. */
struct profile *prepare_edition(struct builder *builder, struct roster *roster,
                                const struct progress *progress, struct error *error);

#endif
