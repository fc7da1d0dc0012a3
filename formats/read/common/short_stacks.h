/* Stacks that have lost their outer frames make the totals of outer functions too low. */
#ifndef NCPROF_FORMATS_READ_COMMON_SHORT_STACKS_H
#define NCPROF_FORMATS_READ_COMMON_SHORT_STACKS_H

#include "core/model/builder.h"

/* Says so of that share of the stacks: "12.0% of the stacks CAUSE, so ... CURE". If it is large, the totals
 * of the metrics so far are marked as estimates. `cure` may be empty. */
void note_short_stacks(struct builder *builder, double share, const char *cause, const char *cure);

#endif
