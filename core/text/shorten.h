/* Fits a function's name into a few columns. */
#ifndef NCPROF_CORE_TEXT_SHORTEN_H
#define NCPROF_CORE_TEXT_SHORTEN_H

#include "core/base/buffer.h"

/* Adds the name, escaped, in at most `columns`. It loses its parameters, then its template arguments,
 * then its package path and outer scopes, before any of the function's own name. */
void shorten_name(struct buffer *to, const char *name, size_t columns, bool ascii);

/* The same for a box so small that marks of what was left out would crowd out the name. */
void shorten_to_label(struct buffer *to, const char *name, size_t columns, bool ascii);

/* The same for a sentence, in which only its class or last scope comes before the function's own name:
 * "Cart.add", "pricing::rank". */
void shorten_to_mention(struct buffer *to, const char *name, size_t columns, bool ascii);

/* Adds escaped text in at most `columns`, marking where its end was cut. */
void shorten_end(struct buffer *to, struct text escaped, size_t columns, bool ascii);

#endif
