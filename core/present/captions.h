/* What the rows of functions that are in view together are called. Rows that would read alike show what
 * differs: a word of the name, or else the file or the module. */
#ifndef NCPROF_CORE_PRESENT_CAPTIONS_H
#define NCPROF_CORE_PRESENT_CAPTIONS_H

#include "core/present/cells.h"

enum { ORIGIN_GAP = 2 };

struct caption {
    uint32_t function; /* given; it may be NO_ID, which leaves the caption empty */
    size_t columns;    /* given; SIZE_MAX shortens nothing */
    size_t origin_at;  /* given: the column in which origins line up, or 0 */

    /* Escaped. They fit in the columns together, with ORIGIN_GAP before the last. */
    struct buffer name;
    struct buffer marks;  /* its index, and so on */
    struct buffer origin; /* its file or module; often empty */
};

/* With `has_origins` every row gets its origin where that fits, and otherwise only those that need one. */
void captions_make(struct caption *captions, uint32_t count, const struct view *view, bool has_origins,
                   bool ascii);
void caption_free(struct caption *caption);

/* The columns that each function would take, among the others, with its plain name and all that tells it
 * apart. */
void captions_measure(size_t *columns, const uint32_t *functions, uint32_t count, const struct view *view);

/* The end of the path of its file or its module, whichever says more. */
struct text function_origin(const struct view *view, uint32_t id);

#endif
