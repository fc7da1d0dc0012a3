/* Figures. They are doubles: exact for counts up to 2^53, and fractions occur. NAN means unknown. */
#ifndef NCPROF_CORE_MODEL_COST_H
#define NCPROF_CORE_MODEL_COST_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define UNKNOWN ((double)NAN)

/* A comparison has a figure on each side. A lone profile uses only AFTER. */
enum side { AFTER, BEFORE, SIDES };

#define SIDE_BIT(side) ((uint8_t)(1U << (side)))

struct cost {
    double on[SIDES];
};

#define COST_UNKNOWN ((struct cost){{UNKNOWN, UNKNOWN}})

static inline bool is_known(double figure)
{
    return !isnan(figure);
}

static inline double known_or(double figure, double otherwise)
{
    return is_known(figure) ? figure : otherwise;
}

/* Adds to a figure that may be unknown so far. */
static inline void add_figure(double *figure, double amount)
{
    *figure = known_or(*figure, 0) + amount;
}

/* Adds those sides that are known. */
static inline void cost_add_known(struct cost *sum, struct cost more)
{
    for (int side = 0; side < SIDES; side++)
        if (is_known(more.on[side]))
            add_figure(&sum->on[side], more.on[side]);
}

static inline struct cost cost_sum(struct cost a, struct cost b)
{
    return (struct cost){{a.on[AFTER] + b.on[AFTER], a.on[BEFORE] + b.on[BEFORE]}};
}

static inline bool cost_is_known(struct cost cost)
{
    return is_known(cost.on[AFTER]) || is_known(cost.on[BEFORE]);
}

/* How much there is to look at, on both sides together. Orders rows and sizes boxes. */
static inline double cost_weight(struct cost cost)
{
    return fabs(known_or(cost.on[AFTER], 0)) + fabs(known_or(cost.on[BEFORE], 0));
}

#endif
