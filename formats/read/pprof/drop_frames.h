/* A pprof file can ask for frames to be cut, such as the inside of its own allocator. */
#ifndef NCPROF_FORMATS_READ_PPROF_DROP_FRAMES_H
#define NCPROF_FORMATS_READ_PPROF_DROP_FRAMES_H

#include "core/model/builder.h"

/* Prunes the functions that match the first pattern and not the second. If the patterns cannot be run over
 * every name, it prunes none, and leaves a note. `size` is the profile's, in bytes. */
void drop_frames(struct builder *builder, struct text drop, struct text keep, uint64_t size);

#endif
