/* Source lines, found when the first of a binary's is asked for. No file stays open in between. */
#ifndef NCPROF_FORMATS_SYMBOLS_LINES_H
#define NCPROF_FORMATS_SYMBOLS_LINES_H

#include "core/model/builder.h"
#include "formats/symbols/binary.h"

/* The builder's profile owns it. */
struct line_index *line_index_new(struct builder *builder);

/* Starts a binary, to which the following addresses belong. */
void line_index_add_binary(struct line_index *index, const char *path, const struct binary *binary);

/* Addresses in the binary must come in rising order. Returns whether the frame's line can be asked for,
 * which it cannot if another binary has a frame with the same module and address. */
bool line_index_add(struct line_index *index, const struct frame_spec *frame, uint64_t address);

#endif
