/* Fits a function's name into a few columns. It loses its return type, its parameters, its clone suffix, its
 * template arguments and its package, in that order, and then the start of its class. Its own name goes last.
 */
#ifndef NCPROF_CORE_TEXT_SHORTEN_H
#define NCPROF_CORE_TEXT_SHORTEN_H

#include "core/base/buffer.h"

struct shortening {
    size_t columns;
    bool ascii;
    bool is_for_box; /* so small that marks of what was left out would crowd out the name */
    struct text
        kept; /* a word of the name itself that must still show, as it tells it from another; or empty */
};

/* Each adds the name, escaped, in at most so many columns. */
void shorten(struct buffer *to, const char *name, struct shortening how);
void shorten_name(struct buffer *to, const char *name, size_t columns, bool ascii);

/* The same for a sentence, in which only its class or last scope comes before the function's own name:
 * "Cart.add", "pricing::rank". */
void shorten_to_mention(struct buffer *to, const char *name, size_t columns, bool ascii);

/* The columns that it takes with just its package, its class and its own name, and with just the last two. */
size_t plain_name_columns(const char *name);
size_t bare_name_columns(const char *name);

/* The first word, after any return type, in which the name differs from the other; empty if it only lacks
 * one. */
struct text name_difference(const char *name, const char *other);

/* Adds escaped text in at most `columns`, marking where its end was cut. */
void shorten_end(struct buffer *to, struct text escaped, size_t columns, bool ascii);

static inline const char *ellipsis(bool ascii)
{
    return ascii ? ".." : "…";
}

#endif
