/* Stacks that have lost their outer frames make the totals of outer functions too low. */
#ifndef NCPROF_CORE_MODEL_SHORT_STACKS_H
#define NCPROF_CORE_MODEL_SHORT_STACKS_H

#include "core/model/profile.h"

struct lost_callers {
    double share;
    const char *cause; /* as in "12.0% of the stacks CAUSE, so ..." */
    const char *cure;  /* a sentence, or empty */
};

/* Adds a note. If the share is large, the totals of the metrics so far are marked as estimates. */
void profile_note_short_stacks(struct profile *profile, struct lost_callers stacks);

#endif
