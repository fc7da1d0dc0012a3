/* Clocks. Only that of a deadline can ever go back. */
#ifndef NCPROF_CORE_BASE_CLOCK_H
#define NCPROF_CORE_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* As pthread_cond_timedwait takes it. */
static inline struct timespec deadline_in(long nanoseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    nanoseconds += now.tv_nsec;
    return (struct timespec){now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static inline double seconds_now(void)
{
    return (double)nanoseconds_now() / 1e9;
}

#endif
