/* Turns the frame lines of `perf script` into the stack of the sample being read. A line is parsed only the
 * first time that it is seen. */
#ifndef NCPROF_FORMATS_READ_PERF_SCRIPT_FRAMES_H
#define NCPROF_FORMATS_READ_PERF_SCRIPT_FRAMES_H

#include "core/base/memo.h"
#include "formats/read/common/reader.h"
#include "formats/read/perf/script_line.h"
#include "formats/read/perf/script_strays.h"

/* A frame is defined only when its sample ends, because the lines below it can give its position and, if
 * it was inlined, its module. */
struct new_frame {
    struct script_frame parsed;
    uint32_t id, depth;
};

/* Set `reader`, and zero the rest. */
struct script_frames {
    struct reader *reader;
    struct memo ids; /* by line */
    ARRAY(struct new_frame) fresh;
    struct dictionary texts; /* that those point into */
    bool has_gaps;           /* the stack holds NO_ID, for a line that is no frame */
    bool has_modules, has_offsets;
    address_list addresses; /* by id, as they were printed */
    struct strays strays;
};

/* Each adds a line's frame to the reader's stack; the first only if it has been seen before. */
static inline bool script_frames_push_known(struct script_frames *frames, struct text line)
{
    const uint32_t id = memo_find(&frames->ids, line);
    if (id != NO_ID)
        reader_push(frames->reader, id);
    return id != NO_ID;
}
void script_frames_push(struct script_frames *frames, struct text line);

/* Gives the last frame the file, line and flags of `position`. */
void script_frames_place_last(struct script_frames *frames, const struct frame_spec *position);

/* Whether a frame's line, at which the text stops, shows that its name is all there. */
bool script_frames_is_whole(const struct script_frames *frames, struct text line);

/* Makes the reader's stack ready for reader_sample. */
void script_frames_end_stack(struct script_frames *frames);

/* Defines what is left in a copy of the builder. */
void script_frames_complete_copy(const struct script_frames *frames, struct builder *copy);

/* Defines what is left, and releases everything. Returns whether there were any frames. */
bool script_frames_finish(struct script_frames *frames);

#endif
