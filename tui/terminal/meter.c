#include "tui/terminal/meter.h"

#include <math.h>

static const double BLINK_SECONDS = 0.15;

void meter_start(struct meter *meter)
{
    meter->started = meter->shown = seconds_now();
}

bool meter_is_due(struct meter *meter)
{
    const double now = seconds_now();
    if (now - meter->shown < BLINK_SECONDS)
        return false;
    meter->shown = now;
    return true;
}

void meter_describe(const struct meter *meter, double fraction, struct buffer *to)
{
    if (isnan(fraction))
        buffer_printf(to, "%.0f s", floor(meter->shown - meter->started));
    else
        buffer_printf(to, "%.0f%%", floor(100 * fmin(fraction, 1)));
}
