/* Turns speedscope's lists of indexes into samples. Frames may be used before they are defined, and some are
 * no functions but labels. */
#ifndef NCPROF_FORMATS_READ_SPEEDSCOPE_STACKS_H
#define NCPROF_FORMATS_READ_SPEEDSCOPE_STACKS_H

#include "core/base/id_map.h"
#include "formats/read/common/reader.h"
#include "formats/read/speedscope/dotnet.h"

/* A frame, once it is defined. */
struct speedscope_frame {
    enum pseudo_frame kind;
    uint32_t label; /* in `label_texts`, for a pseudo frame */
};

/* Set `reader`, and zero the rest. */
struct speedscope_stacks {
    struct reader *reader;
    struct id_map frames; /* by index */
    ARRAY(struct speedscope_frame) definitions;
    uint32_t highest_used;
    id_list stack;                /* frames' indexes, root first */
    struct dictionary label_sets; /* the bytes of each struct label_set */
    id_list labels;               /* what the builder calls each of those */
    struct dictionary label_texts;
};

/* Defines the frame with the next index. */
void stacks_define_frame(struct speedscope_stacks *stacks, struct text name, struct text file, uint32_t line);

/* The sample for `stack`, which it empties. `part` counts the file's profiles. */
uint32_t stacks_take(struct speedscope_stacks *stacks, uint32_t part);

/* Fails if a frame was used and never defined. */
bool stacks_finish(const struct speedscope_stacks *stacks, const struct text *part_names);
void stacks_free(struct speedscope_stacks *stacks);

#endif
