/* Copies finished profiles into a builder, for core/model/combine.c. */
#ifndef NCPROF_REPLAY_H
#define NCPROF_REPLAY_H

#include "core/model/builder.h"

struct part {
    struct profile *profile;
    enum side side;
    id_list metrics; /* the part's own, for each of the builder's */

    /* Where its functions, arcs and lines went, while it is being replayed. */
    uint32_t *functions, *arcs, *lines;
};

/* The parts have one body, and those of the side AFTER come first. Their stacks and line finders move to the
 * builder. */
void replay_parts(struct builder *builder, struct part *parts, uint32_t count);

/* Gives a profile of stacks a body of arcs instead, so that it can stand beside one that has no stacks. */
void profile_reduce_to_arcs(struct profile *profile);

#endif
