/* Looks at lines that have not been read yet, cleaned as a reader will get them. */
#ifndef NCPROF_FORMATS_DETECT_PREVIEW_H
#define NCPROF_FORMATS_DETECT_PREVIEW_H

#include "formats/input/log_prefix.h"

/* Some of what follows the line that is being read. */
struct lookahead {
    struct text text;
    uint64_t offset; /* of its start, in the input */
};

/* Set `rest`, and `prefix` if there is one. */
struct preview {
    struct text rest;
    const struct log_prefix *prefix; /* lines without it are passed over */

    struct text line;     /* never empty */
    struct text previous; /* as a sniffer wants it, whether or not the text is double-spaced */
    unsigned quote_depth;
    bool follows_blank;
    uint64_t passed_over;
};

/* Moves to the next line that is not empty. */
bool preview_next(struct preview *preview);

/* Where the line ends in the input, if the preview began with `ahead`. */
static inline uint64_t preview_offset(const struct preview *preview, struct lookahead ahead)
{
    return ahead.offset + ahead.text.length - preview->rest.length;
}

#endif
