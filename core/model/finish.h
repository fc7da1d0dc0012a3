/* Completes a profile that the builder has filled: the run's totals, and what its metrics measure. */
#ifndef NCPROF_CORE_MODEL_FINISH_H
#define NCPROF_CORE_MODEL_FINISH_H

#include "core/base/error.h"
#include "core/model/profile.h"

bool finish_profile(struct profile *profile, struct error *error);

#endif
