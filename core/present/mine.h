/* What was taken to be the user's code. */
#ifndef NCPROF_CORE_PRESENT_MINE_H
#define NCPROF_CORE_PRESENT_MINE_H

#include "core/query/view.h"

/* Adds the heaviest homes of the user's functions, as "shop, main and 3 more", and returns whether there is
 * any. The text is not escaped. */
bool mine_describe(struct buffer *to, const struct view *view);

#endif
