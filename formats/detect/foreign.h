/* Notices a profile of another format in the text that is being read, and keeps its lines from the reader,
 * which might make figures of them. */
#ifndef NCPROF_FORMATS_DETECT_FOREIGN_H
#define NCPROF_FORMATS_DETECT_FOREIGN_H

#include "core/base/dictionary.h"
#include "formats/detect/preview.h"

struct format;

enum { LINE_KIND_BITS = 7, PROBES_OF_A_KIND = 16 };

/* Set the first four and zero the rest. Without `format`, every line passes. */
struct foreign {
    const struct format *format;
    const struct format *const *others; /* ends in NULL */
    const struct log_prefix *prefix;
    struct dictionary *notes;

    uint8_t probes[1 << LINE_KIND_BITS]
                  [1 << LINE_KIND_BITS]; /* how many lines of each kind were looked into */
    const struct format *other;          /* whose lines these are, or NULL */
    uint64_t other_until;                /* the offset of the end of its last record in sight */
    struct dictionary noted;
};

/* Asking every format about every line would take ten times as long as reading. But a new format brings new
 * kinds of line, so it is enough to ask about the first few of each kind, by its first and last bytes. */
static inline uint8_t *foreign_probes_of(struct foreign *foreign, struct text line)
{
    const unsigned mask = (1 << LINE_KIND_BITS) - 1;
    return &foreign->probes[(unsigned)line.start[0] & mask][(unsigned)line.start[line.length - 1] & mask];
}

/* Whether the line has to go through foreign_lets_pass. */
static inline bool foreign_is_wary(struct foreign *foreign, struct text line)
{
    return foreign->other || (line.length && *foreign_probes_of(foreign, line) < PROBES_OF_A_KIND);
}

/* Where another profile starts, the line passes as an empty one. */
bool foreign_lets_pass(struct foreign *foreign, struct text *line, uint64_t line_number,
                       struct lookahead ahead);
void foreign_free(struct foreign *foreign);

#endif
