/* Undoes what saving and pasting do to a line of text. */
#ifndef NCPROF_PASTED_H
#define NCPROF_PASTED_H

#include "core/util/text.h"

/* Takes off a byte order mark and "> " quoting, and returns how deeply the line was quoted. */
unsigned pasted_unquote(struct text *line);

/* The line without a carriage return, form feeds or blanks at its end. A Markdown fence becomes empty. */
struct text pasted_trim(struct text line);

#endif
