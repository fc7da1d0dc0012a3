/* What profilers put into the text of a folded frame beside its name: marks, source positions and threads. */
#ifndef NCPROF_FOLDED_FRAME_H
#define NCPROF_FOLDED_FRAME_H

#include "core/model/builder.h"

#define FOLDED_KERNEL_MARK "_[k]"

enum { FOLDED_MOST_LABELS = 2 };

/* Its texts are parts of the one given. */
struct frame_spec folded_frame(struct text text);

/* Whether the text, at the root of a stack, starts a process or a thread. */
bool folded_is_label(struct text text);

/* Takes those off the stack, and gives their number. */
uint32_t folded_scan_labels(struct text *stack, struct label_spec labels[FOLDED_MOST_LABELS]);

#endif
