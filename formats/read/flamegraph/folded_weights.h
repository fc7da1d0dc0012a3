/* Decides whether each line has two weights, before and after, as difffolded.pl writes them.
 *
 * In "main;worker 1 50" the 1 may be a weight or the end of a name. Any line with one number settles it, so
 * lines are held while all have two. A zeroed holder is empty. */
#ifndef NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_WEIGHTS_H
#define NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_WEIGHTS_H

#include "core/base/buffer.h"

struct held_line {
    size_t start, length; /* in `texts` */
    double last_number;
};

struct held_lines {
    struct buffer texts;
    ARRAY(struct held_line) lines;
};

enum weights { ONE_WEIGHT, PERHAPS_TWO_WEIGHTS, TWO_WEIGHTS };

/* `stack` is the line without its last number. Returns false once there are enough lines to decide by. */
bool held_add(struct held_lines *held, struct text stack, double last_number);
struct text held_stack(const struct held_lines *held, uint32_t line);
enum weights held_weights(const struct held_lines *held);
void held_free(struct held_lines *held);

#endif
