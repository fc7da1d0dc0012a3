/* Makes a profile's text safe to show: it stays text, whatever bytes it holds. */
#ifndef NCPROF_CORE_TEXT_ESCAPE_H
#define NCPROF_CORE_TEXT_ESCAPE_H

#include <stdint.h>

#include "core/base/buffer.h"

/* Adds the text with control characters, bidirectional controls and invalid UTF-8 spelt out, as
 * \x1b or \u202e. With `ascii`, so is everything else outside ASCII. */
void escape_text(struct buffer *to, struct text text, bool ascii);

/* Adds the text as a JSON string, quotes included. */
void escape_json(struct buffer *to, const char *string);

/* The columns that escaped text takes on a terminal. */
size_t text_columns(struct text escaped);

/* The longest start, or end, of escaped text that fits in `columns`. */
struct text text_fit_start(struct text escaped, size_t columns);
struct text text_fit_end(struct text escaped, size_t columns);

#endif
