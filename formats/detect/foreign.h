/* Notices a profile of another format in the text that is being read, and keeps its lines from the reader,
 * which might make figures of them. */
#ifndef NCPROF_FORMATS_DETECT_FOREIGN_H
#define NCPROF_FORMATS_DETECT_FOREIGN_H

#include "core/base/dictionary.h"
#include "formats/detect/preview.h"

struct format;

/* Set the first four and zero the rest. Without `format`, every line passes. */
struct foreign {
    const struct format *format;
    const struct format *const *others; /* ends in NULL */
    const struct log_prefix *prefix;
    struct dictionary *notes;

    uint8_t *probes;            /* how often each kind of line has been looked into */
    const struct format *other; /* whose lines these are, or NULL */
    uint64_t other_until;       /* the offset of the end of its last record in sight */
    struct dictionary noted;
};

/* Where another profile starts, the line passes as an empty one. */
bool foreign_lets_pass(struct foreign *foreign, struct text *line, uint64_t line_number,
                       struct lookahead ahead);
void foreign_free(struct foreign *foreign);

#endif
