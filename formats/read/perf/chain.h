/* What perf's call chains hold besides addresses of code, in a recording and as text. */
#ifndef NCPROF_FORMATS_READ_PERF_CHAIN_H
#define NCPROF_FORMATS_READ_PERF_CHAIN_H

#include <stdbool.h>
#include <stdint.h>

/* Marks say where the following addresses are. The highest stands where unwinding failed. */
#define PERF_FIRST_MARK ((uint64_t)-4095)
#define PERF_MARK_KERNEL ((uint64_t)-128)
#define PERF_MARK_USER ((uint64_t)-512)
#define PERF_MARK_DEFERRED ((uint64_t)-640)

/* A chain that is followed past its root ends in zeros. */
static inline bool perf_is_code_address(uint64_t address)
{
    return address != 0 && address < PERF_FIRST_MARK;
}

/* By its version, `perf script` prints addresses in memory or offsets in files. Only the first are ever
 * large. */
static inline bool perf_may_be_offset(uint64_t address)
{
    return address <= UINT32_MAX;
}

#endif
