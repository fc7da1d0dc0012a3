#include "core/query/axis.h"

enum { FEWEST_COLUMNS = 8, MICROSECOND = 1000 };

double axis_least_step(const struct profile *profile, uint32_t id)
{
    const struct metric *metric = &profile->metrics.items[id];
    const struct times *times = &profile->times;
    if (times->base == BY_DUMP)
        return 1;
    const double sampled = metric->unit == UNIT_NANOSECONDS ? metric->total.on[AFTER] : times->end;
    const double interval =
        times_are_sampled(times, &metric->tracks) ? known_or(sampled / metric->samples.on[AFTER], 0) : 0;
    return axis_round_step(fmax(fmin(interval, times->end / FEWEST_COLUMNS), MICROSECOND), BY_CLOCK);
}

double axis_round_step(double step, enum timebase base)
{
    const double unit = base == BY_DUMP ? 1 : pow(10, fmax(floor(log10(step)) - 1, 0));
    return ceil(step / unit) * unit;
}

double axis_plain_step(double least)
{
    const double unit = pow(10, floor(log10(fmax(least, 1))));
    if (least <= 2 * unit)
        return least <= unit ? unit : 2 * unit;
    return least <= 5 * unit ? 5 * unit : 10 * unit;
}

/* A sample may lie at the very end. */
double axis_columns_in_run(const struct times *times, double step)
{
    return times->base == BY_DUMP ? ceil(times->end / step) : floor(times->end / step) + 1;
}

struct axis axis_of_run(const struct profile *profile, uint32_t metric, uint32_t most)
{
    const struct times *times = &profile->times;
    const double length = times->base == BY_DUMP ? times->end : times->end * (1 + 1e-9) + 1;
    const double step =
        axis_round_step(fmax(length / MAX_OF(most, 1), axis_least_step(profile, metric)), times->base);
    return (struct axis){step, 0, (uint32_t)axis_columns_in_run(times, step)};
}
