/* The line of source that a frame was running: from the profile, or else from its module's binary. */
#ifndef NCPROF_CORE_MODEL_FRAME_LINES_H
#define NCPROF_CORE_MODEL_FRAME_LINES_H

#include "core/model/profile.h"

/* Each gives a line for each frame, with a file that is never NULL, or NULL if cancelled. The caller frees
 * the array. Debug information is slow to search, so ask for many frames at once. */
struct frame_line *lines_of_frames(const struct profile *profile, const id_list *frames,
                                   const struct progress *progress);
struct frame_line *lines_of_all_frames(const struct profile *profile, const struct progress *progress);

#endif
