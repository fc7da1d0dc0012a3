/* Copies finished profiles into a builder, for core/merge/combine.c. */
#ifndef NCPROF_CORE_MERGE_REPLAY_H
#define NCPROF_CORE_MERGE_REPLAY_H

#include "core/merge/combination.h"

/* `profiles` are those of the parts, which have one body and know their metrics. Their samples
 * move to the builder. Returns false if the user cancelled. */
bool replay_parts(struct combination *all, struct profile *const *profiles);

/* Gives a profile of stacks a body of arcs instead, so that it can stand beside one that has no stacks. */
void profile_reduce_to_arcs(struct profile *profile);

#endif
