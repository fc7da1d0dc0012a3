/* Writes the comments that share out a folded stack's weight by source lines, and by what labels said of its
 * category. */
#ifndef NCPROF_FORMATS_WRITE_FOLDED_PARTS_H
#define NCPROF_FORMATS_WRITE_FOLDED_PARTS_H

#include "core/base/memo.h"
#include "core/query/entrances.h"
#include "formats/write/positions.h"

struct folded_parts {
    const struct view *view;
    struct position *positions;
    struct spelt_position *spelt; /* for each frame */
    struct memo last_samples;     /* from a stack's functions to the last sample that has them */
    uint32_t *earlier; /* for each sample, the one before it that has them; NULL if no stack needs parts */
    struct entrances entrances; /* zeroed unless labels bear on categories */
    struct dictionary files;

    /* Of the stack that is being written. */
    ARRAY(struct found_part) found;
    struct hash_index index;
    struct buffer lines;
};

struct folded_parts folded_parts_new(const struct view *view);
void folded_parts_free(struct folded_parts *parts);

/* `functions` and `stack` are the same stack, as ids and as it is written. Adds nothing if it needs no parts.
 */
void folded_parts_write(struct folded_parts *parts, struct buffer *to, const id_list *functions,
                        struct text stack);

#endif
