/* What both exports need in order to say which function a frame is, and where in it. */
#ifndef NCPROF_FORMATS_WRITE_POSITIONS_H
#define NCPROF_FORMATS_WRITE_POSITIONS_H

#include "core/model/profile.h"

/* Each function's tag, changed where its name, module, stated file and tag would not tell it from another, as
 * can happen in a merge. The caller frees them. */
uint32_t *distinct_tags(const struct profile *profile);

struct position {
    const char *file; /* NULL where it is the function's own */
    uint32_t line;    /* or 0 */
    bool is_found;
};

/* Lines are cheapest to find all at once, so the first call fills `found` for every frame. It starts zeroed.
 */
struct position frame_position(const struct profile *profile, struct position *found, uint32_t frame);

#endif
