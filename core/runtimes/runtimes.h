/* Applies what ncprof knows about language runtimes and system libraries to a profile's functions. */
#ifndef NCPROF_CORE_RUNTIMES_RUNTIMES_H
#define NCPROF_CORE_RUNTIMES_RUNTIMES_H

#include "core/model/profile.h"
#include "core/runtimes/knowledge.h"

/* Sets each function's role, and FUNCTION_LIBRARY. */
void runtimes_classify(struct profile *profile);

/* Each function's enum category under that metric, for the caller to free. */
uint8_t *runtimes_categories(const struct profile *profile, uint32_t metric);

/* A few words on what a well-known function does, or NULL. */
static inline const char *function_meaning(const struct function *function)
{
    return roles[function->role].meaning;
}

#endif
