/* Undoes what saving and pasting do to a line of text. */
#ifndef NCPROF_FORMATS_INPUT_PASTED_H
#define NCPROF_FORMATS_INPUT_PASTED_H

#include "core/base/text.h"

/* No colour code that is taken out is longer than this. */
enum { LONGEST_COLOUR_CODE = 2048 };

/* Takes out colour codes, and turns the no-break spaces with which browsers keep columns into plain ones.
 * Returns the new length. */
size_t pasted_tidy(char *bytes, size_t length);

/* Whether the bytes, which start at a NUL, are binary data. A crash or a rotation can leave NULs in a log. */
bool pasted_is_binary(struct text bytes);

/* Takes off a byte order mark and "> " quoting, and returns how deeply the line was quoted. */
unsigned pasted_unquote(struct text *line);

/* The line without a carriage return, form feeds or blanks at its end. A Markdown fence becomes empty. */
struct text pasted_trim(struct text line);

#endif
