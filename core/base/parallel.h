/* Runs a loop on two cores. */
#ifndef NCPROF_CORE_BASE_PARALLEL_H
#define NCPROF_CORE_BASE_PARALLEL_H

#include <pthread.h>
#include <stdint.h>

#include "core/base/progress.h"

enum { PARALLEL_PARTS = 2 };

struct range {
    uint32_t begin, end;
};

/* Does some of the loop. Calls with the same `part` never overlap, so each part can have its own sums. */
typedef void parallel_work(void *context, unsigned part, struct range range);

/* Covers `range`. Which part gets what depends on the range alone, so sums of fractions repeat exactly.
 * Returns false if the user cancelled; `progress` may be NULL. */
bool parallel_for(struct range range, parallel_work *work, void *context, const struct progress *progress);

/* Does each part's whole range in one call. */
void parallel_each(const struct range ranges[PARALLEL_PARTS], parallel_work *work, void *context);

/* Starts a thread that takes no signals, which must reach the thread that owns the terminal. */
bool parallel_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
