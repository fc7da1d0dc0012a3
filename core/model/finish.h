/* Completes a profile that the builder has filled: the run's totals, what is known of each function,
 * and the indexes. */
#ifndef NCPROF_FINISH_H
#define NCPROF_FINISH_H

#include "core/model/profile.h"
#include "core/util/error.h"

bool finish_profile(struct profile *profile, const struct progress *progress, struct error *error);

#endif
