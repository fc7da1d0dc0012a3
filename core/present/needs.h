/* How much room a profile asks of the screen, as its heaviest functions show. It is found once, so that
 * columns and panes hold still while the cursor moves and filters come and go. */
#ifndef NCPROF_CORE_PRESENT_NEEDS_H
#define NCPROF_CORE_PRESENT_NEEDS_H

#include "core/query/view.h"

struct needs {
    /* In columns, enough for most. A name's include its index. */
    size_t plain_name, whole_name;
    size_t origin; /* 0 if it would be the same on every row */

    /* In rows. */
    uint32_t functions;
    uint32_t usual_entry, long_entry; /* of a function with its callers and callees */

    bool has_both_kinds; /* of code: the user's and others' */
};

struct needs needs_of(const struct view *view);

/* Enough for both, so that the room for a profile that goes on only grows. */
struct needs needs_join(struct needs a, struct needs b);

#endif
