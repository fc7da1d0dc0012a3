/* Whoever wants to see a profile while its pipe is still open. Each call comes on the thread of the load. */
#ifndef NCPROF_FORMATS_READ_COMMON_WATCHER_H
#define NCPROF_FORMATS_READ_COMMON_WATCHER_H

#include "core/model/profile.h"

enum watching {
    WATCH_ON,
    WATCH_EDITION, /* it wants the profile so far */
    WATCH_NO_MORE, /* the input is to end here */
};

struct watcher {
    /* It is asked many times a second, once the input is known to be live. */
    enum watching (*ask)(void *context);
    /* Takes over an edition. It is NULL if there is nothing to show yet. */
    void (*take)(void *context, struct profile *edition);
    void *context;
    bool is_live; /* from the start, since ncprof itself records */
};

#endif
