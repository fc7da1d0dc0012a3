/* How long work tells the user that it is going on, and learns that they want it stopped. */
#ifndef NCPROF_CORE_BASE_PROGRESS_H
#define NCPROF_CORE_BASE_PROGRESS_H

#include <stdbool.h>

struct progress {
    /* Called often, and only on the thread that began the work. `fraction` is NAN where the end is not
     * known, and `doing` is NULL in a last question after the work. Returns false to cancel. */
    bool (*report)(void *context, const char *doing, double fraction);
    void *context;
    /* Each is 0 to let the work choose. A test sets them to make small work go the way of large. */
    unsigned parts;            /* of every parallel loop */
    unsigned steps_per_report; /* see core/base/task.h */
};

/* What is being done until the first byte comes. */
#define PROGRESS_WAITING "waiting for"

/* Whether to go on. `progress` may be NULL. */
static inline bool progress_report(const struct progress *progress, const char *doing, double fraction)
{
    return !progress || progress->report(progress->context, doing, fraction);
}

#endif
