/* Decides when work has gone on long enough to show its progress, and what to say. */
#ifndef NCPROF_TUI_TERMINAL_METER_H
#define NCPROF_TUI_TERMINAL_METER_H

#include "core/base/buffer.h"
#include "core/base/clock.h"

struct meter {
    double started, shown; /* in seconds */
};

void meter_start(struct meter *meter);

/* True once the work has outlasted a blink, and then a few times a second. */
bool meter_is_due(struct meter *meter);

static inline bool meter_was_shown(const struct meter *meter)
{
    return meter->shown > meter->started;
}

/* Adds "34%", or the seconds so far where the end is not known. */
void meter_describe(const struct meter *meter, double fraction, struct buffer *to);

#endif
