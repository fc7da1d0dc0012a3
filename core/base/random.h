/* Chance that is the same on every run. */
#ifndef NCPROF_CORE_BASE_RANDOM_H
#define NCPROF_CORE_BASE_RANDOM_H

#include <stdint.h>

/* From 0 to just under 1. Any state will do to start with. */
static inline double random_share(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(*state >> 11) * 0x1p-53;
}

#endif
