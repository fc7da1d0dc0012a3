/* The one place that cleans and demangles the names of functions. */
#ifndef NCPROF_FORMATS_SYMBOLS_NAMES_H
#define NCPROF_FORMATS_SYMBOLS_NAMES_H

#include "core/model/builder.h"

/* The name_cleaner that every loaded name goes through: C++ and Rust names come out as in the source. */
bool names_clean(const char *name, struct buffer *clean);

/* If the frame's name is a label of V8's, such as "JS:*fib /dir/file.js:1:13", splits it into the
 * function, its file and its line, so that all the compiler's tiers are one function. Python's labels are
 * split likewise. */
void names_split_jit_label(struct frame_spec *frame);

#endif
