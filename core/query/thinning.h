/* Picks some thousands out of any number of events, for what need only be estimated. The choice is the same
 * each time. */
#ifndef NCPROF_CORE_QUERY_THINNING_H
#define NCPROF_CORE_QUERY_THINNING_H

#include "core/base/random.h"

/* Set `least`, to the weight of all the events divided by how many are wanted. */
struct thinning {
    double least;
    uint64_t state;
};

/* Returns the weight that the event stands for, or 0 if it is left out. A light one is picked by chance,
 * since threads that take turns would keep step with any rule. */
static inline double thin_out(struct thinning *thinning, double weight)
{
    if (weight >= thinning->least)
        return weight;
    return random_share(&thinning->state) * thinning->least < weight ? thinning->least : 0;
}

#endif
