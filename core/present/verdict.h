/* The split of a run in one line: "garbage collector 77% · scheduler 12% · program 11%". */
#ifndef NCPROF_CORE_PRESENT_VERDICT_H
#define NCPROF_CORE_PRESENT_VERDICT_H

#include "core/query/view.h"

struct verdict {
    enum category categories[CATEGORY_COUNT]; /* those with a share worth writing, largest first */
    int count;
    int large;     /* how many of them are large enough to speak of */
    bool is_blind; /* so much code has no names that what is in no other category may not be the program */
};

struct verdict verdict_of(const struct view *view);

/* Whether it says more than that the program ran. */
bool verdict_is_news(const struct verdict *verdict);

/* Adds "scheduler 12%", or in a comparison "scheduler 30% -> 12%". */
void verdict_add_share(struct buffer *to, const struct view *view, const struct verdict *verdict,
                       enum category category);

#endif
