/* What ncprof knows about language runtimes and system libraries, applied to a profile's functions. */
#ifndef NCPROF_RUNTIMES_H
#define NCPROF_RUNTIMES_H

#include "core/model/category.h"
#include "core/model/profile.h"

/* Sets each function's role, and FUNCTION_LIBRARY. */
void runtimes_classify(struct profile *profile);

/* Each function's enum category under that metric, for the caller to free. */
uint8_t *runtimes_categories(const struct profile *profile, uint32_t metric);

#endif
