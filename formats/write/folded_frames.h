/* Spells each function as a frame of folded stacks, and says in comments what the spelling does not. */
#ifndef NCPROF_FORMATS_WRITE_FOLDED_FRAMES_H
#define NCPROF_FORMATS_WRITE_FOLDED_FRAMES_H

#include "formats/write/writers.h"

struct folded_frames {
    struct dictionary texts; /* no two functions share one */
    uint32_t *numbers;       /* of each function's text */
    struct buffer comments;
};

/* For the functions that are wanted. */
struct folded_frames folded_frames_new(const struct view *view, const bool *wanted);
void folded_frames_free(struct folded_frames *frames);

#endif
